package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	groups["sparse"] = func(s isa) {
		zeros := GLOBL("zeros"+s.name, RODATA|NOPTR)
		DATA(0, String(make([]byte, 4*panel)))
		for _, width := range []int{panel, 4 * panel} {
			s.gather(fmt.Sprint("gather", width), width, false, zeros)
			s.gather(fmt.Sprint("gather", width, "Weighted"), width, true, zeros)
		}
	}
}

func (s isa) gather(name string, width int, weighted bool, zeros Mem) {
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
		source := func(columns, edge reg.Register, chain int) Mem {
			at := GP64()
			MOVLQSX(element(columns, edge).Offset(4*chain), at)
			IMULQ(apart, at)
			return Mem{Base: src, Index: at, Scale: 1}
		}
		weight := s.vector()
		add := func(from Mem, chain int) {
			for j, sum := range sums[chain*across:][:across] {
				if weighted {
					VFMADD231PS(from.Offset(j*s.bytes()), weight, sum)
				} else {
					VADDPS(from.Offset(j*s.bytes()), sum, sum)
				}
			}
		}
		loop("edges", edge, end, chains, func() {
			for chain := range chains {
				next := source(coming, edge, chain)
				for line := range width / panel {
					PREFETCHT0(next.Offset(64 * line))
				}
				if weighted {
					VBROADCASTSS(element(weights, edge).Offset(4*chain), weight)
				}
				add(source(columns, edge, chain), chain)
			}
		})
		// A second loop for the last few edges would be mispredicted as often as the first.
		// So all three are always added, and those past the row's end come from a line of zeros.
		for chain := range chains - 1 {
			index, at, nothing := GP64(), GP64(), GP64()
			LEAQ(Mem{Base: edge, Disp: chain}, index)
			XORQ(nothing, nothing)
			CMPQ(index, end)
			CMOVQGE(nothing, index)
			PREFETCHT0(source(coming, index, 0))
			LEAQ(source(columns, index, 0), at)
			LEAQ(zeros, nothing)
			if weighted {
				VBROADCASTSS(element(weights, index), weight)
			}
			LEAQ(Mem{Base: edge, Disp: chain}, index)
			CMPQ(index, end)
			CMOVQGE(nothing, at)
			add(Mem{Base: at}, chain)
		}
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
