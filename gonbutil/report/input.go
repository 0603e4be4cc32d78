package report

import (
	"context"

	"github.com/twomode-go/twomode/gonbutil"
)

func (a *analysis) overview() string {
	g, edges := a.g, "edges"
	if g.Weighted() {
		edges = "weighted edges"
	}
	text := gonbutil.Text("%d %s and %d %s, joined by %d %s.",
		g.NumTop(), a.nouns[0], g.NumBottom(), a.nouns[1], g.NumEdges(), edges)
	components := g.Components()
	if components.Len() == 1 {
		return text + " All are connected."
	}
	share := float64(components.Edges[0]) / float64(g.NumEdges())
	return text + gonbutil.Text(" They form %d separate parts, of which the largest has %s of the edges.",
		components.Len(), percent(share))
}

// input lets the reader check that the file was understood.
func (a *analysis) input(_ context.Context, s *Section) error {
	const shown = 5
	if a.Read != "" {
		s.say("Read %s.", a.Read)
	}
	s.say("Check that the sides and the weights are those that were meant.")
	rows := [][]any{{a.nouns[0], a.nouns[1], "weight"}}
	for i, edge := range a.g.Edges() {
		if taken := len(rows) - 1; taken < shown && i*shown >= taken*a.g.NumEdges() {
			top, bottom := a.g.TopNames().Label(edge.Top), a.g.BottomNames().Label(edge.Bottom)
			rows = append(rows, []any{top, bottom, edge.Weight})
		}
	}
	s.table("Some of the edges", rows)
	return nil
}
