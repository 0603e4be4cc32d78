package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	groups["sparse"] = func(s isa) {
		zeros := s.table("zeros"+s.name, 1, func(int) Constant { return String(make([]byte, laneBytes)) })
		for _, width := range []int{panel, 4 * panel} {
			s.gather(fmt.Sprint("gather", width), width, false, zeros)
			s.gather(fmt.Sprint("gather", width, "Weighted"), width, true, zeros)
		}
	}
}

func (s isa) gather(name string, width int, weighted bool, zeros Mem) {
	s.function(name, `(dst, src []float32, stride int, offsets []int64, columns []int32,
		weights, scales []float32, ahead int)`)
	dst, src, apart := s.base("dst"), s.base("src"), s.stride("stride")
	offsets, rows, columns := s.base("offsets"), s.length("offsets"), s.base("columns")
	coming := s.stride("ahead")
	s.gp.add(columns, coming)
	var weights reg.Register
	if weighted {
		weights = s.base("weights")
	}
	s.gp.decrement(rows)

	// A narrow row sums several edges side by side.
	across, chains := width/s.lanes, max(1, s.chains*panel/width)
	row := s.counter()
	s.loop("rows", row, rows, 1, func() {
		sums := s.vectors(across * chains)
		s.zero(sums...)
		edge, end := s.integer(), s.integer()
		s.gp.move(Mem{Base: offsets, Index: row, Scale: 8}, edge)
		s.gp.move(Mem{Base: offsets, Index: row, Scale: 8, Disp: 8}, end)
		source := func(columns, edge reg.Register, chain int) Mem {
			at := s.integer()
			s.gp.loadInt32(element(columns, edge).Offset(4*chain), at)
			s.gp.mul(apart, at)
			return Mem{Base: src, Index: at, Scale: 1}
		}
		weight := s.vector()
		add := func(from Mem, chain int) {
			for j, sum := range sums[chain*across:][:across] {
				if weighted {
					s.mulAdd(from.Offset(j*s.bytes()), weight, sum)
				} else {
					s.add(from.Offset(j*s.bytes()), sum, sum)
				}
			}
		}
		s.loop("edges", edge, end, chains, func() {
			for chain := range chains {
				next := source(coming, edge, chain)
				for line := range width / panel {
					s.prefetch(1, next.Offset(64*line))
				}
				if weighted {
					s.broadcast(element(weights, edge).Offset(4*chain), weight)
				}
				add(source(columns, edge, chain), chain)
			}
		})
		// A second loop for the last few edges would be mispredicted as often as the first.
		// So as many as can be left are always added, and those past the row's end come from a line of zeros.
		for chain := range chains - 1 {
			index, at, nothing := s.integer(), s.integer(), s.integer()
			s.gp.address(Mem{Base: edge, Disp: chain}, index)
			s.gp.clear(nothing)
			s.gp.compare(index, end)
			s.moveIf(atLeast, nothing, index)
			s.prefetch(1, source(coming, index, 0))
			s.gp.address(source(columns, index, 0), at)
			s.gp.address(zeros, nothing)
			if weighted {
				s.broadcast(element(weights, index), weight)
			}
			s.gp.address(Mem{Base: edge, Disp: chain}, index)
			s.gp.compare(index, end)
			s.moveIf(atLeast, nothing, at)
			add(Mem{Base: at}, chain)
		}
		for ; len(sums) > across; sums = sums[:len(sums)/2] {
			for j, sum := range sums[len(sums)/2:] {
				s.add(sum, sums[j], sums[j])
			}
		}

		scales, factor := s.base("scales"), s.vector()
		s.jumpIfNil(scales, "store")
		s.broadcast(element(scales, row), factor)
		for _, sum := range sums {
			s.mul(factor, sum, sum)
		}
		s.label("store")
		for j, sum := range sums {
			s.move(sum, Mem{Base: dst, Disp: j * s.bytes()})
		}
		s.gp.add(apart, dst)
	})
	s.finish()
}
