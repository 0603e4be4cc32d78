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

// sumPairs follows its Go twin step by step. Constants lie in a table, each a vector wide.
func (s isa) sumPairs() {
	table, rows := GLOBL("constants"+s.name, attr.RODATA|attr.NOPTR), map[uint32]int{}
	bits := func(value uint32) Mem {
		if _, found := rows[value]; !found {
			rows[value] = len(rows) * s.bytes()
			for at := 0; at < s.bytes(); at += 8 {
				DATA(rows[value]+at, U64(uint64(value)<<32|uint64(value)))
			}
		}
		return table.Offset(rows[value])
	}
	float := func(value float32) Mem { return bits(math.Float32bits(value)) }
	load := func(from Mem) reg.VecVirtual {
		v := s.vector()
		VMOVUPS(from, v)
		return v
	}
	polynomial := func(x reg.VecVirtual, coefficients ...float32) reg.VecVirtual {
		sum := load(float(coefficients[0]))
		for _, c := range coefficients[1:] {
			VFMADD213PS(float(c), x, sum)
		}
		return sum
	}

	const field, sourceBytes, rounder = 64, 12, 3 << 22
	s.function("sumPairs", `(sums *struct{ Logit, Softplus [16]float32 },
		trials *struct{ Position [16]uint32; LogScale, Beta [16]float32 },
		sources []struct{ Position uint32; LogScale, Weight float32 })`)
	sums, trials := Mem{Base: Load(Param("sums"), GP64())}, Mem{Base: Load(Param("trials"), GP64())}
	n := length("sources")
	for part := 0; part < field; part += s.bytes() {
		position, logScale, beta := load(trials.Offset(part)), load(trials.Offset(field+part)), load(trials.Offset(2*field+part))
		VADDPS(float(127), logScale, logScale)
		logit, softplus, nought := s.vector(), s.vector(), s.vector()
		zero(logit, softplus, nought)
		source := Mem{Base: base("sources")}
		loop(fmt.Sprint("sources", part), counter(), n, 1, func() {
			d, t, weight, exponent, rounded, f := s.vector(), s.vector(), s.vector(), s.vector(), s.vector(), s.vector()
			VBROADCASTSS(source, d)
			VBROADCASTSS(source.Offset(4), t)
			VBROADCASTSS(source.Offset(8), weight)
			ADDQ(U8(sourceBytes), source.Base)

			VPSUBD(d, position, d)
			VORPS(bits(1), d, d)
			VCVTDQ2PS(d, d)
			VANDPS(bits(1<<31-1), d, d)
			VPSRLD(U8(23), d, exponent)
			VCVTDQ2PS(exponent, exponent)
			VANDPS(bits(1<<23-1), d, d)
			VORPS(float(1), d, d)
			VADDPS(logScale, t, t)
			VSUBPS(exponent, t, t)
			VSUBPS(polynomial(d, -0.0800043286, 0.635472588, -2.09931853, 4.04953721, -2.50558667), t, t)
			VMULPS(beta, t, t)
			VFMADD231PS(weight, t, logit)

			VORPS(bits(1<<31), t, f)
			VPMINUD(float(-60), f, f)
			VADDPS(float(rounder), f, rounded)
			VSUBPS(float(rounder), rounded, exponent)
			VSUBPS(exponent, f, f)
			u := polynomial(f, 0.0550902353, 0.242604416, 0.693276073, 0.999928919)
			VPSLLD(U8(23), rounded, rounded)
			VPADDD(rounded, u, u)
			VPMAXSD(nought, t, t)
			VFMADD231PS(polynomial(u, 0.0599404391, -0.227702941, 0.442268312, -0.717062694, 1.44261562), u, t)
			VFMADD231PS(weight, t, softplus)
		})
		VMOVUPS(logit, sums.Offset(part))
		VMOVUPS(softplus, sums.Offset(field+part))
	}
	finish()
}
