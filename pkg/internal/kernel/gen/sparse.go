package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	groups["sparse"] = func(s isa) {
		for _, width := range []int{panel, 4 * panel} {
			s.gather(fmt.Sprint("gather", width), width, false)
			s.gather(fmt.Sprint("gather", width, "Weighted"), width, true)
		}
	}
}

func (s isa) gather(name string, width int, weighted bool) {
	s.function(name, "(dst, src []float32, stride int, offsets []int64, columns []int32, weights, scales []float32, ahead int)")
	dst, src, apart := base("dst"), base("src"), stride("stride")
	offsets, rows, columns := base("offsets"), length("offsets"), base("columns")
	coming := stride("ahead")
	ADDQ(columns, coming)
	var weights reg.Register
	if weighted {
		weights = base("weights")
	}
	DECQ(rows)

	// A narrow row sums four edges side by side, to hide the latency of an addition.
	across, chains := width/s.lanes, 4*panel/width
	row := counter()
	loop("rows", row, rows, 1, func() {
		sums := s.vectors(across * chains)
		zero(sums...)
		edge, end := GP64(), GP64()
		MOVQ(Mem{Base: offsets, Index: row, Scale: 8}, edge)
		MOVQ(Mem{Base: offsets, Index: row, Scale: 8, Disp: 8}, end)
		source := func(columns reg.Register, chain int) Mem {
			at := GP64()
			MOVLQSX(element(columns, edge).Offset(4*chain), at)
			IMULQ(apart, at)
			return Mem{Base: src, Index: at, Scale: 1}
		}
		edges := func(count int) func() {
			return func() {
				for chain := range count {
					next := source(coming, chain)
					for line := range width / panel {
						PREFETCHT0(next.Offset(64 * line))
					}
					from, weight := source(columns, chain), s.vector()
					if weighted {
						VBROADCASTSS(element(weights, edge).Offset(4*chain), weight)
					}
					for j, sum := range sums[chain*across:][:across] {
						if weighted {
							VFMADD231PS(from.Offset(j*s.bytes()), weight, sum)
						} else {
							VADDPS(from.Offset(j*s.bytes()), sum, sum)
						}
					}
				}
			}
		}
		if chains > 1 {
			loop("fours", edge, end, chains, edges(chains))
		}
		loop("edges", edge, end, 1, edges(1))
		for ; len(sums) > across; sums = sums[:len(sums)/2] {
			for j, sum := range sums[len(sums)/2:] {
				VADDPS(sum, sums[j], sums[j])
			}
		}

		scales, factor := base("scales"), s.vector()
		TESTQ(scales, scales)
		JZ(LabelRef("store"))
		VBROADCASTSS(element(scales, row), factor)
		for _, sum := range sums {
			VMULPS(factor, sum, sum)
		}
		Label("store")
		for j, sum := range sums {
			VMOVUPS(sum, Mem{Base: dst, Disp: j * s.bytes()})
		}
		ADDQ(apart, dst)
	})
	finish()
}
