package main

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	groups["count"] = func(s isa) {
		lanes := table("lanes"+s.name, s.lanes, func(i int) Constant { return U32(i) })
		var orders, nibbles Mem
		if s.lanes == 8 {
			orders = table("orders", 256, packingOrder)
			nibbles = table("nibbles", 32, func(i int) Constant { return U8(bits.OnesCount(uint(i % 16))) })
			s.fetches()
		}
		s.tails(lanes, orders)
		s.harvest(lanes, orders)
		s.bitSums("countBits", false, nibbles)
		s.bitSums("weighBits", true, nibbles)
	}
}

func table(name string, n int, value func(i int) Constant) Mem {
	start := GLOBL(name, RODATA|NOPTR)
	for i := range n {
		DATA(i*value(i).Bytes(), value(i))
	}
	return start
}

// packingOrder lists the bits of a mask, a byte each.
func packingOrder(mask int) Constant {
	var order uint64
	for bit := 7; bit >= 0; bit-- {
		if mask>>bit&1 == 1 {
			order = order<<8 | uint64(bit)
		}
	}
	return U64(order)
}

// spread copies the low half of a register to every lane.
func (s isa) spread(r reg.Register) reg.VecVirtual {
	v := s.vector()
	VMOVD(r.(reg.GP).As32(), v.AsX())
	VPBROADCASTD(v.AsX(), v)
	return v
}

func (s isa) repeated(value uint32) reg.VecVirtual {
	r := GP32()
	MOVL(U32(value), r)
	return s.spread(r)
}

// above marks the lanes in which x exceeds bar.
func (s isa) above(x Op, bar reg.Register) reg.Register {
	var mask reg.Register = K()
	if s.lanes == 8 {
		mask = s.vector()
	}
	VPCMPGTD(bar, x, mask)
	return mask
}

// packer returns a function that stores the marked lanes of each vector at its address,
// and returns their number. AVX2 looks their order up in a table.
func (s isa) packer(orders Mem) func(mask reg.Register, vectors []reg.VecVirtual, to ...Mem) reg.Register {
	lookup := GP64()
	if s.lanes == 8 {
		LEAQ(orders, lookup)
	}
	return func(mask reg.Register, vectors []reg.VecVirtual, to ...Mem) reg.Register {
		marks, order := GP64(), s.vector()
		if s.lanes == 8 {
			VMOVMSKPS(mask, marks.As32())
			VPMOVZXBD(Mem{Base: lookup, Index: marks, Scale: 8}, order)
		} else {
			KMOVW(mask, marks.As32())
		}
		for i, v := range vectors {
			packed := s.vector()
			if s.lanes == 8 {
				VPERMD(v, order, packed)
			} else {
				VMOVUPS(v, packed) // merging into a copy spares some processors a false dependency
				VPCOMPRESSD(v, mask, packed)
			}
			VMOVUPS(packed, to[i])
		}
		POPCNTQ(marks, marks)
		return marks
	}
}

// tails reads each row from its end, a vector at a time, for as long as whole vectors pass.
func (s isa) tails(lanes, orders Mem) {
	s.function("tails", "(dst []int32, ends []int, offsets []int64, columns, rows []int32, floor int32)")
	dst, ends, offsets, columns, rows := base("dst"), base("ends"), base("offsets"), base("columns"), base("rows")
	floor, pack, numbers := s.spread(Load(Param("floor"), GP32())), s.packer(orders), s.vector()
	VMOVUPS(lanes, numbers)
	i, n := counter(), counter()
	loop("rows", i, length("rows"), 1, func() {
		row, first, end := GP64(), GP64(), GP64()
		MOVLQSX(element(rows, i), row)
		MOVQ(Mem{Base: offsets, Index: row, Scale: 8}, first)
		MOVQ(Mem{Base: offsets, Index: row, Scale: 8, Disp: 8}, end)
		Label("vectors")
		start, v := GP64(), s.vector()
		LEAQ(Mem{Base: end, Disp: -s.lanes}, start)
		CMPQ(start, first)
		CMOVQLT(first, start)
		SUBQ(start, end)
		inside := s.above(s.spread(end), numbers)
		var passed reg.Register
		if s.lanes == 8 {
			VPMASKMOVD(element(columns, start), inside, v)
			passed = s.above(v, floor)
			VPAND(inside, passed, passed)
		} else {
			VMOVDQU32_Z(element(columns, start), inside, v)
			passed = s.above(v, floor)
			KANDW(inside, passed, passed)
		}
		kept := pack(passed, []reg.VecVirtual{v}, element(dst, n))
		ADDQ(kept, n)
		MOVQ(start, end)
		CMPQ(kept, U8(s.lanes))
		JE(LabelRef("vectors"))
		MOVQ(n, Mem{Base: ends, Index: i, Scale: 8})
	})
	finish()
}

func (s isa) fetches() {
	each := func(list string, fetch func(item reg.Register)) {
		items, i, item := base(list), counter(), GP64()
		loop("items", i, length(list), 1, func() {
			MOVLQSX(element(items, i), item)
			fetch(item)
		})
		RET()
	}
	s.function("fetch", "(values, places []int32)")
	values := base("values")
	each("places", func(place reg.Register) { PREFETCHT0(element(values, place)) })

	s.function("fetchRows", "(offsets []int64, columns, rows []int32)")
	offsets, columns := base("offsets"), base("columns")
	each("rows", func(row reg.Register) {
		for end := range 2 {
			at := GP64()
			MOVQ(Mem{Base: offsets, Index: row, Scale: 8, Disp: 8 * end}, at)
			PREFETCHT0(element(columns, at).Offset(-4 * end))
		}
	})
}

func (s isa) harvest(lanes, orders Mem) {
	s.function("harvest", "(places, values, counts []int32, first, least int32) int")
	places, values, counts := base("places"), base("values"), base("counts")
	bar := Load(Param("least"), GP32())
	DECL(bar)
	below, here, step := s.spread(bar), s.spread(Load(Param("first"), GP32())), s.repeated(uint32(s.lanes))
	VPADDD(lanes, here, here)
	pack, zeros, i, n := s.packer(orders), s.vector(), counter(), counter()
	zero(zeros)
	loop("vectors", i, length("counts"), s.lanes, func() {
		v := s.vector()
		VMOVUPS(element(counts, i), v)
		VMOVUPS(zeros, element(counts, i))
		ADDQ(pack(s.above(v, below), []reg.VecVirtual{here, v}, element(places, n), element(values, n)), n)
		VPADDD(step, here, here)
	})
	Store(n, ReturnIndex(0))
	finish()
}
