package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func init() { groups["repel"] = isa.repel }

func (s isa) repel() {
	s.function("repel", `(pushes *struct{ X, Y, Total [16]float32 }, at *struct{ X, Y [16]float32 }, others []struct{ X, Y float32 })`)
	pushes, at, one := Mem{Base: Load(Param("pushes"), GP64())}, Mem{Base: Load(Param("at"), GP64())}, s.constant(1)
	for part := 0; part < laneBytes; part += s.bytes() {
		own, sums, i := s.vectors(2), s.vectors(3), counter()
		for axis, v := range own {
			VMOVUPS(at.Offset(axis*laneBytes+part), v)
		}
		zero(sums...)
		other := Mem{Base: base("others"), Index: i, Scale: 8}
		loop(fmt.Sprint("part", part), i, length("others"), 1, func() {
			way, q := s.vectors(2), s.vector()
			VMOVAPS(one, q)
			for axis, d := range way {
				VBROADCASTSS(other.Offset(4*axis), d)
				VSUBPS(d, own[axis], d)
				VFMADD231PS(d, d, q)
			}
			VDIVPS(q, one, q)
			VADDPS(q, sums[2], sums[2])
			VMULPS(q, q, q)
			for axis, d := range way {
				VFMADD231PS(q, d, sums[axis])
			}
		})
		for field, sum := range sums {
			VMOVUPS(sum, pushes.Offset(field*laneBytes+part))
		}
	}
	finish()
}
