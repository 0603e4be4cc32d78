package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/operand"
)

func init() { groups["repel"] = isa.repel }

func (s isa) repel() {
	s.function("repel", `(pushes *struct{ X, Y, Total [16]float32 }, at *struct{ X, Y [16]float32 },
		others []struct{ X, Y float32 })`)
	pushes, at, one := Mem{Base: s.argument("pushes")}, Mem{Base: s.argument("at")}, s.constant(1)
	for part := 0; part < laneBytes; part += s.bytes() {
		own, sums, i := s.vectors(2), s.vectors(3), s.counter()
		for axis, v := range own {
			s.move(at.Offset(axis*laneBytes+part), v)
		}
		s.zero(sums...)
		other := Mem{Base: s.base("others"), Index: i, Scale: 8}
		s.loop(fmt.Sprint("part", part), i, s.length("others"), 1, func() {
			way, q := s.vectors(2), s.vector()
			s.copy(one, q)
			for axis, d := range way {
				s.broadcast(other.Offset(4*axis), d)
				s.sub(d, own[axis], d)
				s.mulAdd(d, d, q)
			}
			s.div(q, one, q)
			s.add(q, sums[2], sums[2])
			s.mul(q, q, q)
			for axis, d := range way {
				s.mulAdd(q, d, sums[axis])
			}
		})
		for field, sum := range sums {
			s.move(sum, pushes.Offset(field*laneBytes+part))
		}
	}
	s.finish()
}
