package main

import (
	"fmt"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// kernel.BitTile, and the layout of a kernel.BitTerm.
const bitTile, termBytes, termMask, termWeight = 64, 16, 4, 8

func init() {
	groups["count"] = func(s isa) {
		lanes := table("lanes"+s.name, s.lanes, func(i int) Constant { return U32(i) })
		var orders Mem
		if s.lanes == 8 {
			orders = table("orders", 256, packingOrder)
		}
		s.tails(lanes, orders)
		s.harvest(lanes, orders)
		var nibbles Mem
		if s.lanes == 8 {
			nibbles = table("nibbles", 32, func(i int) Constant { return U8(bits.OnesCount(uint(i % 16))) })
		}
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

// bitCounter returns a function that replaces each lane with the number of its bits.
// AVX2 looks up each half of a byte.
func (s isa) bitCounter(nibbles Mem) func(v reg.VecVirtual) {
	if s.lanes == 16 {
		return func(v reg.VecVirtual) { VPOPCNTD(v, v) }
	}
	lookup, low, bytes, words := s.vector(), s.repeated(0x0f0f0f0f), s.repeated(0x01010101), s.repeated(0x00010001)
	VMOVUPS(nibbles, lookup)
	return func(v reg.VecVirtual) {
		high := s.vector()
		VPSRLD(U8(4), v, high)
		for _, half := range []reg.VecVirtual{v, high} {
			VPAND(low, half, half)
			VPSHUFB(half, lookup, half)
		}
		VPADDB(high, v, v)
		VPMADDUBSW(bytes, v, v)
		VPMADDWD(words, v, v)
	}
}

// bitSums keeps four vectors of sums in registers while it runs through the terms.
func (s isa) bitSums(name string, weighted bool, nibbles Mem) {
	kind, size := "int32", 4
	if weighted {
		kind, size = "float64", 8
	}
	s.function(name, "(sums []"+kind+", matrix []uint32, planes int, terms []struct{Plane, Mask uint32; Weight float64})")
	sums, tile, planes, terms, count := base("sums"), base("matrix"), Load(Param("planes"), GP64()), base("terms"), length("terms")
	const planeShift = 8 // a tile of a plane has 256 bytes
	SHLQ(U8(planeShift), planes)
	countBits, row, rowsAtOnce := s.bitCounter(nibbles), counter(), 4*s.bytes()/size
	loop("tiles", row, length("sums"), bitTile, func() {
		for part := 0; part < bitTile; part += rowsAtOnce {
			totals, at, term := s.vectors(4), Mem{Base: sums, Index: row, Scale: uint8(size), Disp: part * size}, GP64()
			for j, total := range totals {
				VMOVUPS(at.Offset(j*s.bytes()), total)
			}
			MOVQ(terms, term)
			loop(fmt.Sprint("terms", part), counter(), count, 1, func() {
				plane, mask, weight := GP64(), s.vector(), s.vector()
				MOVL(Mem{Base: term}, plane.As32())
				SHLQ(U8(planeShift), plane)
				VPBROADCASTD(Mem{Base: term, Disp: termMask}, mask)
				if weighted {
					VBROADCASTSD(Mem{Base: term, Disp: termWeight}, weight)
				}
				for j := range rowsAtOnce / s.lanes {
					v := s.vector()
					VANDPS(Mem{Base: tile, Index: plane, Scale: 1, Disp: 4*part + j*s.bytes()}, mask, v)
					if countBits(v); weighted {
						s.addWeighted(v, weight, totals[2*j:][:2])
					} else {
						VPADDD(v, totals[j], totals[j])
					}
				}
				ADDQ(U8(termBytes), term)
			})
			for j, total := range totals {
				VMOVUPS(total, at.Offset(j*s.bytes()))
			}
		}
		ADDQ(planes, tile)
	})
	finish()
}

// addWeighted adds a vector of whole numbers, times weight, to two of float64. It rounds
// the product, as Go does, so that every level gives the same sums.
func (s isa) addWeighted(v, weight reg.VecVirtual, totals []reg.VecVirtual) {
	half := v.AsY()
	if s.lanes == 8 {
		half = v.AsX()
	}
	for j, total := range totals {
		if j == 1 && s.lanes == 8 {
			VEXTRACTI128(U8(1), v, half)
		} else if j == 1 {
			VEXTRACTI64X4(U8(1), v, half)
		}
		product := s.vector()
		VCVTDQ2PD(half, product)
		VMULPD(weight, product, product)
		VADDPD(product, total, total)
	}
}
