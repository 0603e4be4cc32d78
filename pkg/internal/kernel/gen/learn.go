package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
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
	n, i, slices := length("dst"), counter(), []reg.Register{base("dst")}
	for _, name := range operands {
		slices = append(slices, base(name))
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
	loop("vectors", i, n, s.lanes, pass(
		func(m Mem, v reg.VecVirtual) { VMOVUPS(m, v) }, func(m Mem, v reg.VecVirtual) { VMOVUPS(v, m) }))
	loop("values", i, n, 1, pass(
		func(m Mem, v reg.VecVirtual) { VBROADCASTSS(m, v) }, func(m Mem, v reg.VecVirtual) { VMOVSS(v.AsX(), m) }))
	finish()
}

func (s isa) constant(value float64) reg.VecVirtual {
	bits, v := GP32(), s.vector()
	MOVL(U32(math.Float32bits(float32(value))), bits)
	VMOVD(bits, v.AsX())
	VBROADCASTSS(v.AsX(), v)
	return v
}

func (s isa) blend() {
	s.function("blend", "(dst, x, y []float32, a, b float32)")
	a, b := s.broadcast("a"), s.broadcast("b")
	s.rewrite(1, []string{"x", "y"}, func(v []reg.VecVirtual) {
		VMULPS(v[1], a, v[0])
		VFMADD231PS(v[2], b, v[0])
	})
}

func (s isa) times() {
	s.function("times", "(dst, x, y []float32)")
	s.rewrite(1, []string{"x", "y"}, func(v []reg.VecVirtual) { VMULPS(v[1], v[2], v[0]) })
}

func (s isa) gate() {
	const lessThan = 0x11
	s.function("gate", "(dst, x, y []float32, leak float32)")
	leak, nought := s.broadcast("leak"), s.constant(0)
	s.rewrite(1, []string{"x", "y"}, func(v []reg.VecVirtual) {
		VMULPS(v[1], leak, v[0])
		if s.lanes == 16 {
			open := K()
			VCMPPS(U8(lessThan), v[2], nought, open)
			VMOVAPS(v[1], open, v[0])
		} else {
			VCMPPS(U8(lessThan), v[2], nought, v[2])
			VBLENDVPS(v[2], v[1], v[0], v[0])
		}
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
		VMAXPS(x, least, x)
		VMINPS(x, most, x)
		VMULPS(x, toBase2, x)
		VADDPS(x, rounder, whole)
		VSUBPS(rounder, whole, dst)
		VSUBPS(dst, x, x)
		VMOVAPS(taylor[5], dst)
		for k := 4; k >= 0; k-- {
			VFMADD213PS(taylor[k], x, dst)
		}
		VPSLLD(U8(23), whole, whole)
		VPADDD(whole, dst, dst)
		if one := taylor[0]; logistic {
			VADDPS(one, dst, dst)
			VDIVPS(dst, one, dst)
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
		VFNMADD213PS(v[2], v[2], v[2])
		VMULPS(v[1], v[2], v[0])
	})
}

func (s isa) adam() {
	s.function("adam", "(dst, grad, mean, square []float32, rate float32)")
	rate, tiny := s.broadcast("rate"), s.constant(1e-22)
	oldMean, newMean, oldSquare, newSquare := s.constant(0.9), s.constant(0.1), s.constant(0.999), s.constant(0.001)
	s.rewrite(4, []string{"grad", "mean", "square"}, func(v []reg.VecVirtual) {
		dst, grad, mean, square := v[0], v[1], v[2], v[3]
		VFMADD213PS(tiny, oldMean, mean)
		VFMADD231PS(grad, newMean, mean)
		VSUBPS(tiny, mean, mean)
		VMULPS(grad, grad, grad)
		VFMADD213PS(tiny, oldSquare, square)
		VFMADD231PS(grad, newSquare, square)
		VSQRTPS(square, grad)
		VDIVPS(grad, mean, grad)
		VFNMADD231PS(grad, rate, dst)
		zero(grad)
	})
}
