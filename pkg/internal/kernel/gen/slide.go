package main

import (
	. "github.com/mmcloughlin/avo/operand"
)

func init() { groups["slide"] = isa.slide }

func (s isa) slide() {
	const block = 32 // kernel.SlideBlock
	s.function("slide", "(dst, x, weights []float64)")
	dst, x, weights, count, i := s.base("dst"), s.base("x"), s.base("weights"), s.length("weights"), s.counter()
	s.loop("blocks", i, s.length("dst"), block, func() {
		sums, j := s.vectors(8*block/s.bytes()), s.counter()
		s.zero(sums...)
		s.loop("weights", j, count, 1, func() {
			weight := s.vector()
			s.broadcast64(Mem{Base: weights, Index: j, Scale: 8}, weight)
			for v, sum := range sums {
				s.mulAdd64(Mem{Base: x, Index: j, Scale: 8, Disp: v * s.bytes()}, weight, sum)
			}
		})
		for v, sum := range sums {
			s.move(sum, Mem{Base: dst, Index: i, Scale: 8, Disp: v * s.bytes()})
		}
		s.gp.add(U32(8*block), x)
	})
	s.finish()
}
