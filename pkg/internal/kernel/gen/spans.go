package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A span's edges are asked of memory edgesAhead spans early, which is kernel.SpansAhead,
// and the lines of the panel that they name linesAhead spans early.
const edgesAhead, linesAhead = 8, 3

// The layout of a kernel.Span.
const spanBytes, spanCount, spanRow = 16, 8, 12

func init() {
	groups["spans"] = func(s isa) {
		for _, scatter := range []bool{false, true} {
			for _, weighted := range []bool{false, true} {
				name := map[bool]string{false: "gatherSpans", true: "scatterSpans"}[scatter] + map[bool]string{true: "Weighted"}[weighted]
				s.spanProduct(name, scatter, weighted)
			}
		}
	}
}

// edgesOf loads the first edge of the span that lies ahead places on, and the end of its edges.
func edgesOf(span reg.Register, ahead int) (edge, end reg.Register) {
	edge, end = GP64(), GP64()
	MOVQ(Mem{Base: span, Disp: ahead * spanBytes}, edge)
	MOVLQSX(Mem{Base: span, Disp: ahead*spanBytes + spanCount}, end)
	ADDQ(edge, end)
	return edge, end
}

// lineAt addresses the line of a panel whose number is stored at index.
func lineAt(base reg.Register, index Mem) Mem {
	at := GP64()
	MOVLQSX(index, at)
	SHLQ(U8(6), at)
	return Mem{Base: base, Index: at, Scale: 1}
}

func (s isa) spanProduct(name string, scatter, weighted bool) {
	s.function(name, "(byRow, byColumn []float32, spans []struct{Start int64; Count, Row int32}, columns []int32, weights []float32)")
	byRow, byColumn, span, count, columns := base("byRow"), base("byColumn"), base("spans"), length("spans"), base("columns")
	var weights reg.Register
	if weighted {
		weights = base("weights")
	}
	across := panel / s.lanes
	const chains = 4
	loop("spans", counter(), count, 1, func() {
		edge, end := edgesOf(span, edgesAhead)
		fetch := func(edge reg.Register) {
			PREFETCHT0(element(columns, edge))
			if weighted {
				PREFETCHT0(element(weights, edge))
			}
		}
		loop("fetch", edge, end, panel, func() { fetch(edge) })
		fetch(edge)
		fetch(end)
		PREFETCHT0(lineAt(byRow, Mem{Base: span, Disp: edgesAhead*spanBytes + spanRow}))

		lines, row := s.vectors(across*chains), lineAt(byRow, Mem{Base: span, Disp: spanRow})
		if scatter {
			for j, x := range lines[:across] {
				VMOVUPS(row.Offset(j*s.bytes()), x)
			}
		} else {
			zero(lines...)
		}
		edge, end = edgesOf(span, 0)
		add := func(chain int) {
			column, weight := lineAt(byColumn, element(columns, edge).Offset(4*chain)), s.vector()
			if weighted {
				VBROADCASTSS(element(weights, edge).Offset(4*chain), weight)
			}
			for j := range across {
				var term Op = column.Offset(j * s.bytes())
				sum := lines[chain*across+j]
				if scatter {
					sum = s.vector()
					VMOVUPS(term, sum)
					term = lines[j]
				}
				if weighted {
					VFMADD231PS(term, weight, sum)
				} else {
					VADDPS(term, sum, sum)
				}
				if scatter {
					VMOVUPS(sum, column.Offset(j*s.bytes()))
				}
			}
		}

		// The span ahead is fetched in step with this one, as far as both reach.
		next, nextEnd := edgesOf(span, linesAhead)
		both := GP64()
		LEAQ(Mem{Base: edge, Index: nextEnd, Scale: 1}, both)
		SUBQ(next, both)
		CMPQ(both, end)
		CMOVQGT(end, both)
		loop("both", edge, both, chains, func() {
			for chain := range chains {
				PREFETCHT0(lineAt(byColumn, element(columns, next).Offset(4*chain)))
				add(chain)
			}
			ADDQ(U8(chains), next)
		})
		loop("lines", next, nextEnd, 1, func() { PREFETCHT0(lineAt(byColumn, element(columns, next))) })
		loop("edges", edge, end, chains, func() {
			for chain := range chains {
				add(chain)
			}
		})
		loop("rest", edge, end, 1, func() { add(0) })
		if !scatter {
			for ; len(lines) > across; lines = lines[:len(lines)/2] {
				for j, sum := range lines[len(lines)/2:] {
					VADDPS(sum, lines[j], lines[j])
				}
			}
			for j, sum := range lines {
				VADDPS(row.Offset(j*s.bytes()), sum, sum)
				VMOVUPS(sum, row.Offset(j*s.bytes()))
			}
		}
		ADDQ(U8(spanBytes), span)
	})
	finish()
}
