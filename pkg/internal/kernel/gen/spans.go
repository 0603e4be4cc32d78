package main

import (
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
		s.spanProduct("gatherSpans", false, false)
		s.spanProduct("gatherSpansWeighted", false, true)
		s.spanProduct("scatterSpans", true, false)
		s.spanProduct("scatterSpansWeighted", true, true)
	}
}

// edgesOf loads the first edge of the span that lies ahead places on, and the end of its edges.
func (s isa) edgesOf(span reg.Register, ahead int) (edge, end reg.Register) {
	edge, end = s.integer(), s.integer()
	s.gp.move(Mem{Base: span, Disp: ahead * spanBytes}, edge)
	s.gp.loadInt32(Mem{Base: span, Disp: ahead*spanBytes + spanCount}, end)
	s.gp.add(edge, end)
	return edge, end
}

// lineAt addresses the line of a panel whose number is stored at index.
func (s isa) lineAt(base reg.Register, index Mem) Mem {
	at := s.integer()
	s.gp.loadInt32(index, at)
	s.gp.shiftLeft(U8(6), at)
	return Mem{Base: base, Index: at, Scale: 1}
}

func (s isa) spanProduct(name string, scatter, weighted bool) {
	s.function(name, `(byRow, byColumn []float32, spans []struct{Start int64; Count, Row int32},
		columns []int32, weights []float32)`)
	byRow, byColumn := s.base("byRow"), s.base("byColumn")
	span, count, columns := s.base("spans"), s.length("spans"), s.base("columns")
	var weights reg.Register
	if weighted {
		weights = s.base("weights")
	}
	across, chains := panel/s.lanes, s.chains
	s.loop("spans", s.counter(), count, 1, func() {
		edge, end := s.edgesOf(span, edgesAhead)
		fetch := func(edge reg.Register) {
			s.prefetch(1, element(columns, edge))
			if weighted {
				s.prefetch(1, element(weights, edge))
			}
		}
		s.loop("fetch", edge, end, panel, func() { fetch(edge) })
		fetch(edge)
		fetch(end)
		s.prefetch(1, s.lineAt(byRow, Mem{Base: span, Disp: edgesAhead*spanBytes + spanRow}))

		lines, row := s.vectors(across*chains), s.lineAt(byRow, Mem{Base: span, Disp: spanRow})
		if scatter {
			for j, x := range lines[:across] {
				s.move(row.Offset(j*s.bytes()), x)
			}
		} else {
			s.zero(lines...)
		}
		edge, end = s.edgesOf(span, 0)
		add := func(chain int) {
			column, weight := s.lineAt(byColumn, element(columns, edge).Offset(4*chain)), s.vector()
			if weighted {
				s.broadcast(element(weights, edge).Offset(4*chain), weight)
			}
			for j := range across {
				var term Op = column.Offset(j * s.bytes())
				sum := lines[chain*across+j]
				if scatter {
					sum = s.vector()
					s.move(term, sum)
					term = lines[j]
				}
				if weighted {
					s.mulAdd(term, weight, sum)
				} else {
					s.add(term, sum, sum)
				}
				if scatter {
					s.move(sum, column.Offset(j*s.bytes()))
				}
			}
		}

		// The span ahead is fetched in step with this one, as far as both reach.
		next, nextEnd := s.edgesOf(span, linesAhead)
		both := s.integer()
		s.gp.address(Mem{Base: edge, Index: nextEnd, Scale: 1}, both)
		s.gp.sub(next, both)
		s.gp.compare(both, end)
		s.moveIf(greater, end, both)
		s.loop("both", edge, both, chains, func() {
			for chain := range chains {
				s.prefetch(1, s.lineAt(byColumn, element(columns, next).Offset(4*chain)))
				add(chain)
			}
			s.gp.add(U8(chains), next)
		})
		s.loop("lines", next, nextEnd, 1, func() { s.prefetch(1, s.lineAt(byColumn, element(columns, next))) })
		s.loop("edges", edge, end, chains, func() {
			for chain := range chains {
				add(chain)
			}
		})
		s.loop("rest", edge, end, 1, func() { add(0) })
		if !scatter {
			for ; len(lines) > across; lines = lines[:len(lines)/2] {
				for j, sum := range lines[len(lines)/2:] {
					s.add(sum, lines[j], lines[j])
				}
			}
			for j, sum := range lines {
				s.add(row.Offset(j*s.bytes()), sum, sum)
				s.move(sum, row.Offset(j*s.bytes()))
			}
		}
		s.gp.add(U8(spanBytes), span)
	})
	s.finish()
}
