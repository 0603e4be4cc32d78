package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { groups["pairs"] = isa.sumPairs }

// laneBytes is the size of an array that has a value for each of the 16 lanes.
const laneBytes = 64

// pairs is the state of sumPairs for one register's worth of trials.
type pairs struct {
	isa
	table Mem            // of constants
	rows  map[uint32]int // each one's offset there

	source                                    Mem
	position, logScale, beta, logit, softplus reg.VecVirtual
}

func (s isa) sumPairs() {
	p := pairs{isa: s, table: GLOBL("constants"+s.name, attr.RODATA|attr.NOPTR), rows: map[uint32]int{}}
	s.function("sumPairs", `(sums *struct{ Logit, Softplus [16]float32 },
		trials *struct{ Position [16]uint32; LogScale, Beta [16]float32 },
		sources []struct{ Position uint32; LogScale, Weight float32 })`)
	sums, trials := Mem{Base: Load(Param("sums"), GP64())}, Mem{Base: Load(Param("trials"), GP64())}
	for part := 0; part < laneBytes; part += s.bytes() {
		p.position, p.logScale, p.beta, p.logit, p.softplus = s.vector(), s.vector(), s.vector(), s.vector(), s.vector()
		VMOVUPS(trials.Offset(part), p.position)
		VADDPS(trials.Offset(laneBytes+part), p.float(127), p.logScale)
		VMOVUPS(trials.Offset(2*laneBytes+part), p.beta)
		zero(p.logit, p.softplus)
		p.source = Mem{Base: base("sources")}
		i, n := counter(), length("sources")
		for _, count := range []int{s.lanes / 4, 1} {
			loop(fmt.Sprintf("part%d_by%d", part, count), i, n, count, func() { p.add(count) })
		}
		VMOVUPS(p.logit, sums.Offset(part))
		VMOVUPS(p.softplus, sums.Offset(laneBytes+part))
	}
	finish()
}

// add takes count sources in lockstep, which hides the long chain of latencies and
// loads each constant once. The polynomials are within 1e-4 of log₂x on [1, 2], of
// 2^x on [−½, ½] and of log₂(1+x)/x on [0, 1], and the softplus is max(t, 0) + log₂(1 + 2^−|t|).
func (p *pairs) add(count int) {
	const sourceBytes, rounder = 12, 3 << 22 // adding the latter leaves the nearest integer in the low bits
	same := func(v reg.VecVirtual) []reg.VecVirtual {
		vectors := make([]reg.VecVirtual, count)
		for i := range vectors {
			vectors[i] = v
		}
		return vectors
	}
	bits := func(value uint32) []reg.VecVirtual { return same(p.bits(value)) }
	float := func(value float32) []reg.VecVirtual { return same(p.float(value)) }
	each := func(instruction func(...Op), operands ...[]reg.VecVirtual) {
		for i := range count {
			var ops []Op
			for _, operand := range operands {
				ops = append(ops, operand[i])
			}
			instruction(ops...)
		}
	}
	by23 := func(shift func(...Op)) func(...Op) { return func(ops ...Op) { shift(U8(23), ops[0], ops[1]) } }
	field := func(offset int) []reg.VecVirtual {
		vectors := p.vectors(count)
		for i, v := range vectors {
			VBROADCASTSS(p.source.Offset(i*sourceBytes+offset), v)
		}
		return vectors
	}
	polynomial := func(x []reg.VecVirtual, coefficients ...float32) []reg.VecVirtual {
		sum := p.vectors(count)
		each(VMOVAPS, float(coefficients[0]), sum)
		for _, c := range coefficients[1:] {
			each(VFMADD213PS, float(c), x, sum)
		}
		return sum
	}

	d, t, exponent := field(0), field(4), p.vectors(count)
	each(VPSUBD, d, same(p.position), d)
	each(VORPS, bits(1), d, d)
	each(VCVTDQ2PS, d, d)
	each(VANDPS, bits(1<<31-1), d, d)
	each(by23(VPSRLD), d, exponent)
	each(VCVTDQ2PS, exponent, exponent)
	each(VANDPS, bits(1<<23-1), d, d)
	each(VORPS, float(1), d, d)
	each(VADDPS, same(p.logScale), t, t)
	each(VSUBPS, exponent, t, t)
	each(VSUBPS, polynomial(d, -0.0800043286, 0.635472588, -2.09931853, 4.04953721, -2.50558667), t, t)
	each(VMULPS, same(p.beta), t, t)

	f, rounded, whole := p.vectors(count), p.vectors(count), p.vectors(count)
	each(VORPS, bits(1<<31), t, f)
	each(VPMINUD, float(-60), f, f)
	each(VADDPS, float(rounder), f, rounded)
	each(VSUBPS, float(rounder), rounded, whole)
	each(VSUBPS, whole, f, f)
	u := polynomial(f, 0.0550902353, 0.242604416, 0.693276073, 0.999928919)
	each(by23(VPSLLD), rounded, rounded)
	each(VPADDD, rounded, u, u)
	quotient := polynomial(u, 0.0599404391, -0.227702941, 0.442268312, -0.717062694, 1.44261562)
	positive := p.vectors(count)
	each(VPMAXSD, bits(0), t, positive)
	each(VFMADD231PS, quotient, u, positive)

	weight := field(8)
	each(VFMADD231PS, weight, t, same(p.logit))
	each(VFMADD231PS, weight, positive, same(p.softplus))
	ADDQ(U8(count*sourceBytes), p.source.Base)
}

// bits loads a constant into every lane.
func (p *pairs) bits(value uint32) reg.VecVirtual {
	if _, found := p.rows[value]; !found {
		p.rows[value] = 4 * len(p.rows)
		DATA(p.rows[value], U32(value))
	}
	v := p.vector()
	VBROADCASTSS(p.table.Offset(p.rows[value]), v)
	return v
}

func (p *pairs) float(value float32) reg.VecVirtual { return p.bits(math.Float32bits(value)) }
