package graphio

import (
	"cmp"
	"os"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
	"github.com/twomode-go/twomode/pkg/graphio/internal/table"
)

// refine applies the options that concern a finished graph.
func (r *reader) refine(g *bigraph.Graph) (*bigraph.Graph, error) {
	if least := r.options.MinWeight; least > 0 {
		all := g.NumEdges()
		g = withoutLight(g, float32(least))
		if g.NumEdges() == 0 {
			return nil, fault.Errorf("no edge weighs as much as %v", fault.Setting{Option: "MinWeight", Value: least})
		}
		r.summary.Light = all - g.NumEdges()
	}
	if r.options.Unweighted {
		g = g.Unweighted()
	}
	if r.options.TopLabels == "" && r.options.BottomLabels == "" {
		return g, nil
	}
	top, topErr := r.label(g.TopNames(), r.options.TopLabels, bigraph.Top)
	bottom, bottomErr := r.label(g.BottomNames(), r.options.BottomLabels, bigraph.Bottom)
	if err := cmp.Or(topErr, bottomErr); err != nil {
		return nil, err
	}
	return g.Renamed(top, bottom)
}

// withoutLight drops the edges under a weight, and the nodes that lose their last edge.
func withoutLight(g *bigraph.Graph, least float32) *bigraph.Graph {
	heavy := g.FilterEdges(func(_ int, edge bigraph.Edge) bool { return edge.Weight >= least })
	survivors := func(side bigraph.Side) (nodes []int32) {
		before := sync.OnceValue(func() []int { return g.Degrees(side) })
		for node, after := range heavy.Degrees(side) {
			if after > 0 || before()[node] == 0 {
				nodes = append(nodes, int32(node))
			}
		}
		return nodes
	}
	return heavy.Subgraph(survivors(bigraph.Top), survivors(bigraph.Bottom))
}

// label gives names the labels and attributes in the table at path, if there is one.
func (r *reader) label(names *bigraph.Names, path string, side bigraph.Side) (*bigraph.Names, error) {
	if path == "" {
		return names, nil
	}
	err := withFile(path, func(file *os.File) error {
		s, err := source.Open(r.Ctx, file, nil)
		if err != nil {
			return err
		}
		defer s.Close()
		container, err := s.BinaryFormat()
		if err != nil {
			return err
		}
		options := Options{Encoding: r.options.Encoding, Quotes: r.options.Quotes, Comments: r.options.Comments}
		t, err := r.openTable(s, Format(container), options)
		if err == nil {
			names, err = table.ReadLabels(r.Collector, t, names, side)
		}
		return err
	})
	return names, err
}
