package graphio

import (
	"cmp"
	"fmt"
	"os"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
	"github.com/twomode-go/twomode/pkg/graphio/internal/table"
)

// refine applies the options that concern a finished graph.
func (r *reader) refine(g *bigraph.Graph) (*bigraph.Graph, error) {
	if least := r.options.MinWeight; least > 0 {
		all := g.NumEdges()
		isHeavy := func(_ int, edge bigraph.Edge) bool { return edge.Weight >= float32(least) }
		g = collect.WithoutLone(g.FilterEdges(isHeavy), g)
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
		options := Options{Encoding: r.options.Encoding, Quotes: r.options.Quotes, Comments: r.options.Comments}
		in, err := identify(r.Ctx, s, "", options)
		if err != nil {
			return err
		}
		if in.sheet == nil {
			return fmt.Errorf("labels must be a table, and this file is in the format %s", in.format)
		}
		names, err = table.ReadLabels(r.Collector, in.sheet, names, side)
		return err
	})
	return names, err
}
