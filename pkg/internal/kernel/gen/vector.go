package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	groups["vector"] = func(s isa) {
		s.dot()
		s.axpy()
		s.scale()
		s.scaleRows()
		s.rotate()
		s.firstAbove()
		s.countAtLeast()
	}
}

const unroll = 4

// A span is a vector's or a single value's worth of two slices, x and y.
type span struct {
	x, y Mem
	move func(from, to Op)
	as   func(reg.VecVirtual) Op // the part of a register that the span fills
}

// elementwise emits a function's whole loop: body over all of x and y.
func (s isa) elementwise(body func(at span)) {
	s.spans(base("x"), base("y"), counter(), length("x"), body)
	finish()
}

// spans emits body over x and y from i up to n: unrolled, then by vector, then by value.
func (s isa) spans(x, y, i, n reg.Register, body func(at span)) {
	vectors := func(count int) func() {
		return func() {
			for j := range count {
				body(span{element(x, i).Offset(j * s.bytes()), element(y, i).Offset(j * s.bytes()),
					func(from, to Op) { VMOVUPS(from, to) }, func(v reg.VecVirtual) Op { return v }})
			}
		}
	}
	loop("unrolled", i, n, unroll*s.lanes, vectors(unroll))
	loop("vectors", i, n, s.lanes, vectors(1))
	loop("values", i, n, 1, func() {
		body(span{element(x, i), element(y, i),
			func(from, to Op) { VMOVSS(from, to) }, func(v reg.VecVirtual) Op { return v.AsX() }})
	})
}

func (s isa) load(at span, from Mem) Op {
	v := at.as(s.vector())
	at.move(from, v)
	return v
}

func (s isa) axpy() {
	s.function("axpy", "(a float32, x, y []float32)")
	a := s.broadcast("a")
	s.elementwise(func(at span) {
		x, y := s.load(at, at.x), s.load(at, at.y)
		VFMADD231PS(x, at.as(a), y)
		at.move(y, at.y)
	})
}

func (s isa) scale() {
	s.function("scale", "(a float32, x, y []float32)")
	s.elementwise(s.scaleBy(s.broadcast("a")))
}

func (s isa) scaleBy(a reg.VecVirtual) func(at span) {
	return func(at span) {
		x := s.load(at, at.x)
		VMULPS(x, at.as(a), x)
		at.move(x, at.y)
	}
}

func (s isa) scaleRows() {
	s.function("scaleRows", "(y, x, scales []float32, cols int)")
	x, y, scales, cols := base("x"), base("y"), base("scales"), Load(Param("cols"), GP64())
	row, i, end := counter(), counter(), counter()
	loop("rows", row, length("scales"), 1, func() {
		a := s.vector()
		VBROADCASTSS(element(scales, row), a)
		ADDQ(cols, end)
		s.spans(x, y, i, end, s.scaleBy(a))
	})
	finish()
}

func (s isa) rotate() {
	s.function("rotate", "(c, s float32, x, y []float32)")
	cos, sin := s.broadcast("c"), s.broadcast("s")
	s.elementwise(func(at span) {
		x, y, newX := s.load(at, at.x), s.load(at, at.y), at.as(s.vector())
		VMULPS(x, at.as(cos), newX)
		VFNMADD231PS(y, at.as(sin), newX)
		VMULPS(y, at.as(cos), y)
		VFMADD231PS(x, at.as(sin), y)
		at.move(newX, at.x)
		at.move(y, at.y)
	})
}

func (s isa) dot() {
	s.function("dot", "(x, y []float32) float32")
	x, y, n, i := base("x"), base("y"), length("x"), counter()
	sums := s.vectors(unroll)
	zero(sums...)
	accumulate := func(sums []reg.VecVirtual) func() {
		return func() {
			for j, sum := range sums {
				v := s.vector()
				VMOVUPS(element(x, i).Offset(j*s.bytes()), v)
				VFMADD231PS(element(y, i).Offset(j*s.bytes()), v, sum)
			}
		}
	}
	loop("unrolled", i, n, unroll*s.lanes, accumulate(sums))
	loop("vectors", i, n, s.lanes, accumulate(sums[:1]))
	VADDPS(sums[1], sums[0], sums[0])
	VADDPS(sums[3], sums[2], sums[2])
	VADDPS(sums[2], sums[0], sums[0])
	sum := s.sumLanes(sums[0])
	loop("values", i, n, 1, func() {
		v := XMM()
		VMOVSS(element(x, i), v)
		VFMADD231SS(element(y, i), v, sum)
	})
	VZEROUPPER()
	Store(sum, ReturnIndex(0))
	RET()
}

// sumLanes adds up a vector, which it overwrites, and returns the register whose first lane has the sum.
func (s isa) sumLanes(v reg.VecVirtual) reg.Register {
	half := YMM()
	if s.lanes == 16 {
		VEXTRACTF64X4(U8(1), v, half)
		VADDPS(half, v.AsY(), v.AsY())
	}
	VEXTRACTF128(U8(1), v.AsY(), half.AsX())
	VADDPS(half.AsX(), v.AsX(), v.AsX())
	VMOVHLPS(v.AsX(), v.AsX(), half.AsX())
	VADDPS(half.AsX(), v.AsX(), v.AsX())
	VMOVSHDUP(v.AsX(), half.AsX())
	VADDSS(half.AsX(), v.AsX(), v.AsX())
	return v.AsX()
}

// The predicates of a comparison.
const lessThan, atMost = 0x11, 0x12

// compare sets a bit of hits for each lane in which bar stands in that relation to x.
func (s isa) compare(predicate uint8, bar reg.VecVirtual, x Mem, hits reg.GPVirtual) {
	if s.lanes == 16 {
		mask := K()
		VCMPPS(U8(predicate), x, bar, mask)
		KMOVW(mask, hits.As32())
	} else {
		mask := s.vector()
		VCMPPS(U8(predicate), x, bar, mask)
		VMOVMSKPS(mask, hits.As32())
	}
}

func (s isa) countAtLeast() {
	s.function("countAtLeast", "(bar float32, x []float32) int")
	bar, x, n, i := s.broadcast("bar"), base("x"), length("x"), counter()
	hits, count := GP64(), counter()
	loop("vectors", i, n, s.lanes, func() {
		s.compare(atMost, bar, element(x, i), hits)
		POPCNTL(hits.As32(), hits.As32())
		ADDQ(hits, count)
	})
	loop("values", i, n, 1, func() {
		v := XMM()
		VMOVSS(element(x, i), v)
		VUCOMISS(bar.AsX(), v)
		SBBQ(I8(-1), count) // adds 1, less the carry that marks a lower value
	})
	Store(count, ReturnIndex(0))
	finish()
}

func (s isa) firstAbove() {
	s.function("firstAbove", "(bar float32, x []float32) int")
	bar, x, n, i := s.broadcast("bar"), base("x"), length("x"), counter()
	hits := GP64()
	loop("vectors", i, n, s.lanes, func() {
		s.compare(lessThan, bar, element(x, i), hits)
		TESTL(hits.As32(), hits.As32())
		JNZ(LabelRef("hit"))
	})
	loop("values", i, n, 1, func() {
		v := XMM()
		VMOVSS(element(x, i), v)
		VUCOMISS(bar.AsX(), v)
		JA(LabelRef("found"))
	})
	JMP(LabelRef("found"))
	Label("hit")
	BSFL(hits.As32(), hits.As32())
	ADDQ(hits, i)
	Label("found")
	Store(i, ReturnIndex(0))
	finish()
}
