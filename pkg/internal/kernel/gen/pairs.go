package main

import (
	"fmt"
	"math"
	"slices"

	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { groups["pairs"] = isa.sumPairs }

// pairs is the state of sumPairs for one register's worth of trials.
type pairs struct {
	isa
	constants pool

	source                                    Mem
	position, logScale, beta, logit, softplus reg.VecVirtual
}

func (s isa) sumPairs() {
	p := pairs{isa: s, constants: s.newPool("constants", !s.cheapBroadcast)}
	s.function("sumPairs", `(sums *struct{ Logit, Softplus [16]float32 },
		trials *struct{ Position [16]uint32; LogScale, Beta [16]float32 },
		sources []struct{ Position uint32; LogScale, Weight float32 })`)
	sums, trials := Mem{Base: s.argument("sums")}, Mem{Base: s.argument("trials")}
	for part := 0; part < laneBytes; part += s.bytes() {
		p.position, p.logScale, p.beta, p.logit, p.softplus = s.vector(), s.vector(), s.vector(), s.vector(), s.vector()
		s.move(trials.Offset(part), p.position)
		s.add(trials.Offset(laneBytes+part), p.float(127), p.logScale)
		s.move(trials.Offset(2*laneBytes+part), p.beta)
		s.zero(p.logit, p.softplus)
		p.source = Mem{Base: s.base("sources")}
		i, n := s.counter(), s.length("sources")
		for _, count := range []int{s.registers / 8, 1} {
			s.loop(fmt.Sprintf("part%d_by%d", part, count), i, n, count, func() { p.addSources(count) })
		}
		s.move(p.logit, sums.Offset(part))
		s.move(p.softplus, sums.Offset(laneBytes+part))
	}
	s.finish()
}

// addSources takes count sources in lockstep, which hides the long chain of latencies and
// loads each constant once. The polynomials are within 1e-4 of log₂x on [1, 2], of
// 2^x on [−½, ½] and of log₂(1+x)/x on [0, 1], and the softplus is max(t, 0) + log₂(1 + 2^−|t|).
func (p *pairs) addSources(count int) {
	const sourceBytes, rounder = 12, 3 << 22 // adding the latter leaves the nearest integer in the low bits
	same := func(operand Op) []Op { return slices.Repeat([]Op{operand}, count) }
	fresh := func() (vectors []Op) {
		for range count {
			vectors = append(vectors, p.vector())
		}
		return vectors
	}
	bits := func(value uint32) []Op { return same(p.constants.operand(value)) }
	float := func(value float32) []Op { return same(p.float(value)) }
	each := func(emit instruction, operands ...[]Op) {
		for i := range count {
			var ops []Op
			for _, operand := range operands {
				ops = append(ops, operand[i])
			}
			emit(ops...)
		}
	}
	by23 := func(shift instruction) instruction { return func(ops ...Op) { shift(U8(23), ops[0], ops[1]) } }
	field := func(offset int) []Op {
		vectors := fresh()
		for i, v := range vectors {
			p.broadcast(p.source.Offset(i*sourceBytes+offset), v)
		}
		return vectors
	}
	polynomial := func(x []Op, coefficients ...float32) []Op {
		sum := fresh()
		each(p.copy, float(coefficients[0]), sum)
		for _, c := range coefficients[1:] {
			each(p.horner, float(c), x, sum)
		}
		return sum
	}

	d, t, exponent := field(0), field(4), fresh()
	each(p.subInt, d, same(p.position), d)
	each(p.or, bits(1), d, d)
	each(p.toFloat, d, d)
	each(p.and, bits(1<<31-1), d, d)
	each(by23(p.shiftRight), d, exponent)
	each(p.toFloat, exponent, exponent)
	each(p.and, bits(1<<23-1), d, d)
	each(p.or, float(1), d, d)
	each(p.add, same(p.logScale), t, t)
	each(p.sub, exponent, t, t)
	each(p.sub, polynomial(d, -0.0800043286, 0.635472588, -2.09931853, 4.04953721, -2.50558667), t, t)
	each(p.mul, same(p.beta), t, t)

	f, rounded, whole := fresh(), fresh(), fresh()
	each(p.or, bits(1<<31), t, f)
	each(p.minUint, float(-60), f, f)
	each(p.add, float(rounder), f, rounded)
	each(p.sub, float(rounder), rounded, whole)
	each(p.sub, whole, f, f)
	u := polynomial(f, 0.0550902353, 0.242604416, 0.693276073, 0.999928919)
	each(by23(p.shiftLeft), rounded, rounded)
	each(p.addInt, rounded, u, u)
	quotient := polynomial(u, 0.0599404391, -0.227702941, 0.442268312, -0.717062694, 1.44261562)
	positive := fresh()
	each(p.maxInt, bits(0), t, positive)
	each(p.mulAdd, quotient, u, positive)

	weight := field(8)
	each(p.mulAdd, weight, t, same(p.logit))
	each(p.mulAdd, weight, positive, same(p.softplus))
	p.gp.add(U8(count*sourceBytes), p.source.Base)
}

func (p *pairs) float(value float32) Op { return p.constants.operand(math.Float32bits(value)) }
