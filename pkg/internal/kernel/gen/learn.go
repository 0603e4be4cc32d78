package main

import (
	"math"

	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	groups["learn"] = func(s isa) {
		s.blend()
		s.times()
		s.gate()
		s.exp("exp", false)
		s.exp("sigmoid", true)
		s.sigmoidSlope()
		s.adam()
	}
}

// rewrite emits a loop over dst and the named slices, by vector and then by value.
// The body gets a whole register of each slice, and changes the first written of
// them in place. Only a kernel that writes several reads dst.
func (s isa) rewrite(written int, operands []string, body func(v []reg.VecVirtual)) {
	n, i, slices := s.length("dst"), s.counter(), []reg.Register{s.base("dst")}
	for _, name := range operands {
		slices = append(slices, s.base(name))
	}
	pass := func(load, store func(Mem, reg.VecVirtual)) func() {
		return func() {
			v := s.vectors(len(slices))
			for j, slice := range slices {
				if j > 0 || written > 1 {
					load(element(slice, i), v[j])
				}
			}
			body(v)
			for j, slice := range slices[:written] {
				store(element(slice, i), v[j])
			}
		}
	}
	s.loop("vectors", i, n, s.lanes, pass(
		func(m Mem, v reg.VecVirtual) { s.move(m, v) }, func(m Mem, v reg.VecVirtual) { s.move(v, m) }))
	s.loop("values", i, n, 1, pass(
		func(m Mem, v reg.VecVirtual) { s.broadcast(m, v) }, func(m Mem, v reg.VecVirtual) { s.moveOne(v.AsX(), m) }))
	s.finish()
}

func (s isa) blend() {
	s.function("blend", "(dst, x, y []float32, a, b float32)")
	a, b := s.floatArgument("a"), s.floatArgument("b")
	s.rewrite(1, []string{"x", "y"}, func(v []reg.VecVirtual) {
		s.mul(v[1], a, v[0])
		s.mulAdd(v[2], b, v[0])
	})
}

func (s isa) times() {
	s.function("times", "(dst, x, y []float32)")
	s.rewrite(1, []string{"x", "y"}, func(v []reg.VecVirtual) { s.mul(v[1], v[2], v[0]) })
}

func (s isa) gate() {
	s.function("gate", "(dst, x, y []float32, leak float32)")
	leak, nought := s.floatArgument("leak"), s.constant(0)
	s.rewrite(1, []string{"x", "y"}, func(v []reg.VecVirtual) {
		s.mul(v[1], leak, v[0])
		s.copyWhereAbove(nought, v[2], v[1], v[0])
	})
}

// exponential loads some constants, and returns what emits dst = eˣ, or
// dst = 1/(1 + e⁻ˣ) if logistic. That overwrites x.
func (s isa) exponential(logistic bool) func(dst, x reg.VecVirtual) {
	sign := 1.0
	if logistic {
		sign = -1
	}
	least, most, toBase2 := s.constant(-30), s.constant(30), s.constant(sign*math.Log2E)
	rounder := s.constant(3 << 22) // adding it leaves the nearest integer in the low bits
	var taylor []reg.VecVirtual    // of 2ᶠ
	for k := range 6 {
		taylor = append(taylor, s.constant(math.Pow(math.Ln2, float64(k))/math.Gamma(float64(k+1))))
	}
	return func(dst, x reg.VecVirtual) {
		whole := s.vector()
		s.max(x, least, x)
		s.min(x, most, x)
		s.mul(x, toBase2, x)
		s.add(x, rounder, whole)
		s.sub(rounder, whole, dst)
		s.sub(dst, x, x)
		s.copy(taylor[5], dst)
		for k := 4; k >= 0; k-- {
			s.horner(taylor[k], x, dst)
		}
		s.shiftLeft(U8(23), whole, whole)
		s.addInt(whole, dst, dst)
		if one := taylor[0]; logistic {
			s.add(one, dst, dst)
			s.div(dst, one, dst)
		}
	}
}

func (s isa) exp(name string, logistic bool) {
	s.function(name, "(dst, x []float32)")
	exponential := s.exponential(logistic)
	s.rewrite(1, []string{"x"}, func(v []reg.VecVirtual) { exponential(v[0], v[1]) })
}

func (s isa) sigmoidSlope() {
	s.function("sigmoidSlope", "(dst, x, y []float32)")
	s.rewrite(1, []string{"x", "y"}, func(v []reg.VecVirtual) {
		s.hornerSub(v[2], v[2], v[2])
		s.mul(v[1], v[2], v[0])
	})
}

func (s isa) adam() {
	s.function("adam", "(dst, grad, mean, square []float32, rate float32)")
	rate, tiny := s.floatArgument("rate"), s.constant(1e-22)
	oldMean, newMean, oldSquare, newSquare := s.constant(0.9), s.constant(0.1), s.constant(0.999), s.constant(0.001)
	s.rewrite(4, []string{"grad", "mean", "square"}, func(v []reg.VecVirtual) {
		dst, grad, mean, square := v[0], v[1], v[2], v[3]
		s.horner(tiny, oldMean, mean)
		s.mulAdd(grad, newMean, mean)
		s.sub(tiny, mean, mean)
		s.mul(grad, grad, grad)
		s.horner(tiny, oldSquare, square)
		s.mulAdd(grad, newSquare, square)
		s.sqrt(square, grad)
		s.div(grad, mean, grad)
		s.mulSub(grad, rate, dst)
		s.zero(grad)
	})
}
