package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func init() { groups["slide"] = isa.slide }

func (s isa) slide() {
	const block = 32 // kernel.SlideBlock
	s.function("slide", "(dst, x, weights []float64)")
	dst, x, weights, count, i := base("dst"), base("x"), base("weights"), length("weights"), counter()
	loop("blocks", i, length("dst"), block, func() {
		sums, j := s.vectors(8*block/s.bytes()), counter()
		zero(sums...)
		loop("weights", j, count, 1, func() {
			weight := s.vector()
			VBROADCASTSD(Mem{Base: weights, Index: j, Scale: 8}, weight)
			for v, sum := range sums {
				VFMADD231PD(Mem{Base: x, Index: j, Scale: 8, Disp: v * s.bytes()}, weight, sum)
			}
		})
		for v, sum := range sums {
			VMOVUPS(sum, Mem{Base: dst, Index: i, Scale: 8, Disp: v * s.bytes()})
		}
		ADDQ(U32(8*block), x)
	})
	finish()
}
