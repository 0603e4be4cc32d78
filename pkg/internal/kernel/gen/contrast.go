package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { groups["contrast"] = isa.contrast }

// address is where an argument lies on the stack.
func address(c gotypes.Component) Mem {
	resolved, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

func (s isa) contrast() {
	s.function("contrast", "(in, out []float32, cols int, inputs [12]int32, count int, targets [6]int32, rates [8]float32, keep float32)")
	// Each input has a record on the stack: eight scores, later gradients, and its row's address.
	const record, rowAt = 40, 32
	first, end, at := GP64(), Load(Param("count"), GP64()), GP64()
	LEAQ(AllocLocal(12*record), first)
	IMUL3Q(U8(record), end, end)
	ADDQ(first, end)
	eachInput := func(name string, body func(scores, row Mem)) {
		MOVQ(first, at)
		Label(name)
		body(Mem{Base: at}, Mem{Base: at, Disp: rowAt})
		ADDQ(U8(record), at)
		CMPQ(at, end)
		JB(LabelRef(name))
	}
	rowBytes, targets := stride("cols"), make([]reg.Register, 6)
	locate := func(table string, row Mem) reg.Register {
		r := GP64()
		MOVLQSX(row, r)
		IMULQ(rowBytes, r)
		ADDQ(address(Param(table).Base()), r)
		return r
	}
	for j := range targets {
		targets[j] = locate("out", address(Param("targets").Index(j)))
	}
	column := GP64()
	eachColumn := func(name string, body func()) {
		XORQ(column, column)
		Label(name)
		body()
		ADDQ(U8(s.bytes()), column)
		CMPQ(column, rowBytes)
		JB(LabelRef(name))
	}
	in := func(row reg.Register) Mem { return Mem{Base: row, Index: column, Scale: 1} }

	input := GP64()
	LEAQ(address(Param("inputs").Index(0)), input)
	eachInput("score", func(scores, saved Mem) {
		row, sums, x := locate("in", Mem{Base: input}), s.vectors(len(targets)), s.vector()
		MOVQ(row, saved)
		ADDQ(U8(4), input)
		zero(sums...)
		eachColumn("dots", func() {
			VMOVUPS(in(row), x)
			for j, sum := range sums {
				VFMADD231PS(in(targets[j]), x, sum)
			}
		})
		VMOVUPS(s.sumSix(sums), scores)
	})

	sigmoid := isa{lanes: 8, vector: YMM}.exponential(true)
	rates := Mem{Base: GP64()}
	LEAQ(address(Param("rates").Index(0)), rates.Base)
	eachInput("gradient", func(scores, _ Mem) {
		x, g, seen := YMM(), YMM(), YMM()
		VMOVUPS(scores, x)
		sigmoid(g, x)
		VMOVSS(rates, seen.AsX()) // clears the other lanes
		VFNMADD231PS(rates, g, seen)
		VMOVUPS(seen, scores)
	})

	keep := address(Param("keep"))
	eachColumn("update", func() {
		old, gains := s.vectors(len(targets)), s.vectors(len(targets))
		for j, target := range targets {
			VMOVUPS(in(target), old[j])
		}
		zero(gains...)
		x, sum, g := s.vector(), s.vector(), s.vector()
		eachInput("inputs", func(gradients, saved Mem) {
			row := GP64()
			MOVQ(saved, row)
			VMOVUPS(in(row), x)
			VBROADCASTSS(keep, sum)
			VMULPS(x, sum, sum)
			for j := range targets {
				VBROADCASTSS(gradients.Offset(4*j), g)
				VFMADD231PS(g, old[j], sum)
				VFMADD231PS(g, x, gains[j])
			}
			VMOVUPS(sum, in(row))
		})
		VBROADCASTSS(keep, g)
		for j, target := range targets {
			VFMADD231PS(in(target), g, gains[j])
			VMOVUPS(gains[j], in(target))
		}
	})
	finish()
}

// sumSix adds up each of six vectors, which it overwrites, into the first lanes of a YMM register.
func (s isa) sumSix(v []reg.VecVirtual) reg.Register {
	half := YMM()
	for j := 0; s.lanes == 16 && j < len(v); j++ {
		VEXTRACTF64X4(U8(1), v[j], half)
		VADDPS(half, v[j].AsY(), v[j].AsY())
	}
	for _, pair := range [][2]int{{0, 1}, {2, 3}, {4, 5}, {0, 2}, {4, 4}} {
		VHADDPS(v[pair[1]].AsY(), v[pair[0]].AsY(), v[pair[0]].AsY())
	}
	low, high := v[0].AsY(), v[4].AsY()
	VPERM2F128(U8(0x31), high, low, half)
	VPERM2F128(U8(0x20), high, low, low)
	VADDPS(half, low, low)
	return low
}
