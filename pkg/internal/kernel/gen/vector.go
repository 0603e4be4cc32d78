package main

import (
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	groups["vector"] = func(s isa) {
		s.dot()
		s.axpy()
		s.scale()
		s.scaleRows()
		s.firstAbove()
		s.countAtLeast()
	}
}

const unroll = 4

// A span is a vector's or a single value's worth of two slices, x and y.
type span struct {
	x, y Mem
	move instruction
	as   func(reg.VecVirtual) Op // the part of a register that the span fills
}

// elementwise emits a function's whole loop: body over all of x and y.
func (s isa) elementwise(body func(at span)) {
	s.spans(s.base("x"), s.base("y"), s.counter(), s.length("x"), body)
	s.finish()
}

// spans emits body over x and y from i up to n: unrolled, then by vector, then by value.
func (s isa) spans(x, y, i, n reg.Register, body func(at span)) {
	vectors := func(count int) func() {
		return func() {
			for j := range count {
				body(span{element(x, i).Offset(j * s.bytes()), element(y, i).Offset(j * s.bytes()),
					s.move, func(v reg.VecVirtual) Op { return v }})
			}
		}
	}
	s.loop("unrolled", i, n, unroll*s.lanes, vectors(unroll))
	s.loop("vectors", i, n, s.lanes, vectors(1))
	s.loop("values", i, n, 1, func() {
		body(span{element(x, i), element(y, i),
			s.moveOne, func(v reg.VecVirtual) Op { return v.AsX() }})
	})
}

func (s isa) load(at span, from Mem) Op {
	v := at.as(s.vector())
	at.move(from, v)
	return v
}

func (s isa) axpy() {
	s.function("axpy", "(a float32, x, y []float32)")
	a := s.floatArgument("a")
	s.elementwise(func(at span) {
		x, y := s.load(at, at.x), s.load(at, at.y)
		s.mulAdd(x, at.as(a), y)
		at.move(y, at.y)
	})
}

func (s isa) scale() {
	s.function("scale", "(a float32, x, y []float32)")
	s.elementwise(s.scaleBy(s.floatArgument("a")))
}

func (s isa) scaleBy(a reg.VecVirtual) func(at span) {
	return func(at span) {
		x := s.load(at, at.x)
		s.mul(x, at.as(a), x)
		at.move(x, at.y)
	}
}

func (s isa) scaleRows() {
	s.function("scaleRows", "(y, x, scales []float32, cols int)")
	x, y, scales, cols := s.base("x"), s.base("y"), s.base("scales"), s.argument("cols")
	row, i, end := s.counter(), s.counter(), s.counter()
	s.loop("rows", row, s.length("scales"), 1, func() {
		a := s.vector()
		s.broadcast(element(scales, row), a)
		s.gp.add(cols, end)
		s.spans(x, y, i, end, s.scaleBy(a))
	})
	s.finish()
}

func (s isa) dot() {
	s.function("dot", "(x, y []float32) float32")
	x, y, n, i := s.base("x"), s.base("y"), s.length("x"), s.counter()
	sums := s.vectors(unroll)
	s.zero(sums...)
	accumulate := func(sums []reg.VecVirtual) func() {
		return func() {
			for j, sum := range sums {
				v := s.vector()
				s.move(element(x, i).Offset(j*s.bytes()), v)
				s.mulAdd(element(y, i).Offset(j*s.bytes()), v, sum)
			}
		}
	}
	s.loop("unrolled", i, n, unroll*s.lanes, accumulate(sums))
	s.loop("vectors", i, n, s.lanes, accumulate(sums[:1]))
	s.add(sums[1], sums[0], sums[0])
	s.add(sums[3], sums[2], sums[2])
	s.add(sums[2], sums[0], sums[0])
	sum := s.sumLanes(sums[0])
	s.loop("values", i, n, 1, func() {
		v := s.file.XMM()
		s.moveOne(element(x, i), v)
		s.mulAddOne(element(y, i), v, sum)
	})
	s.leaveVectors()
	s.storeResult(sum)
	s.ret()
}

func (s isa) countAtLeast() {
	s.function("countAtLeast", "(bar float32, x []float32) int")
	bar, x, n, i := s.floatArgument("bar"), s.base("x"), s.length("x"), s.counter()
	hits, count := s.integer(), s.counter()
	s.loop("vectors", i, n, s.compared, func() {
		s.findHits(atLeast, bar, element(x, i), hits)
		s.countHits(hits)
		s.gp.add(hits, count)
	})
	s.loop("values", i, n, 1, func() {
		v := s.file.XMM()
		s.moveOne(element(x, i), v)
		s.compareOne(bar.AsX(), v)
		s.countIfAtLeast(count)
	})
	s.storeResult(count)
	s.finish()
}

func (s isa) firstAbove() {
	s.function("firstAbove", "(bar float32, x []float32) int")
	bar, x, n, i := s.floatArgument("bar"), s.base("x"), s.length("x"), s.counter()
	hits := s.integer()
	s.loop("vectors", i, n, s.compared, func() {
		s.findHits(greater, bar, element(x, i), hits)
		s.jumpIfHits(hits, "hit")
	})
	s.loop("values", i, n, 1, func() {
		v := s.file.XMM()
		s.moveOne(element(x, i), v)
		s.compareOne(bar.AsX(), v)
		s.jumpIf(floatAbove, "found")
	})
	s.jumpIf(always, "found")
	s.label("hit")
	s.firstHit(hits)
	s.gp.add(hits, i)
	s.label("found")
	s.storeResult(i)
	s.finish()
}
