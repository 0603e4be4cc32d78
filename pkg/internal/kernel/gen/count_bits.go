package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/operand"
)

// kernel.BitTile, and the layout of a kernel.BitTerm.
const bitTile, termBytes, termMask, termWeight = 64, 16, 4, 8

// bitSums keeps four vectors of sums in registers while it runs through the terms.
func (s isa) bitSums(name string, weighted bool) {
	kind, size := "int32", 4
	if weighted {
		kind, size = "float64", 8
	}
	s.function(name, "(sums []"+kind+`, matrix []uint32, planes int,
		terms []struct{Plane, Mask uint32; Weight float64})`)
	sums, tile, planes := s.base("sums"), s.base("matrix"), s.argument("planes")
	terms, count := s.base("terms"), s.length("terms")
	const planeShift = 8 // a tile of a plane has 256 bytes
	s.gp.shiftLeft(U8(planeShift), planes)
	countBits, row, rowsAtOnce := s.newBitCounter(), s.counter(), 4*s.bytes()/size
	s.loop("tiles", row, s.length("sums"), bitTile, func() {
		for part := 0; part < bitTile; part += rowsAtOnce {
			totals, term := s.vectors(4), s.integer()
			at := Mem{Base: sums, Index: row, Scale: uint8(size), Disp: part * size}
			for j, total := range totals {
				s.move(at.Offset(j*s.bytes()), total)
			}
			s.gp.move(terms, term)
			s.loop(fmt.Sprint("terms", part), s.counter(), count, 1, func() {
				plane, mask, weight := s.integer(), s.vector(), s.vector()
				s.gp.loadUint32(Mem{Base: term}, plane)
				s.gp.shiftLeft(U8(planeShift), plane)
				s.broadcastInt(Mem{Base: term, Disp: termMask}, mask)
				if weighted {
					s.broadcast64(Mem{Base: term, Disp: termWeight}, weight)
				}
				for j := range rowsAtOnce / s.lanes {
					v := s.vector()
					s.and(Mem{Base: tile, Index: plane, Scale: 1, Disp: 4*part + j*s.bytes()}, mask, v)
					countBits(v)
					if weighted {
						s.addWeighted(v, weight, totals[2*j:][:2])
					} else {
						s.addInt(v, totals[j], totals[j])
					}
				}
				s.gp.add(U8(termBytes), term)
			})
			for j, total := range totals {
				s.move(total, at.Offset(j*s.bytes()))
			}
		}
		s.gp.add(planes, tile)
	})
	s.finish()
}
