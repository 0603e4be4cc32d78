package main

import (
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/metric"
)

func summaryTable(summary *metric.Summary) resultTable {
	measures := summary.Measures()
	table := tableOf(measures, "measure value std_error", func(_ int, m metric.Measure) []any {
		return []any{m.Name, m.Value, m.StdErr}
	})
	table.estimated = summary.Estimated
	for _, m := range measures {
		table.object = append(table.object, jsonField{m.Name, m.Value})
		if m.StdErr > 0 {
			table.object = append(table.object, jsonField{m.Name + "_std_error", m.StdErr})
		}
	}
	return table
}

func nodeTable(g *bigraph.Graph, side bigraph.Side, clustering []float64) resultTable {
	components := g.Components() // of g itself, so that both sides' tables number them alike
	component := [][]int32{bigraph.Top: components.Top, bigraph.Bottom: components.Bottom}[side]
	g = g.From(side)
	names := g.TopNames()
	columns := "name degree clustering component"
	if names.Labeled() {
		columns += " label"
	}
	return tableOf(clustering, columns, func(node int, c float64) []any {
		return []any{names.Name(node), g.Degree(node), c, int(component[node]), names.Label(node)}
	})
}

func (c *statsCommand) distribution(d metric.Distribution, value, count string) resultTable {
	table := tableOf(d, value+" share "+count+" std_error", func(_ int, f metric.Frequency) []any {
		return []any{f.Value, f.Share, int(f.Count), f.StdErr}
	})
	if c.LogBins {
		table = tableOf(d.LogBinned(), value+" share "+count, pointCells)
	}
	table.estimated = d.Estimated()
	return table
}

func (c *statsCommand) curve(curve metric.Curve, mean string) resultTable {
	if c.LogBins {
		curve = curve.LogBinned()
	}
	return tableOf(curve, "degree "+mean+" nodes", pointCells)
}

func pointCells(_ int, p metric.Point) []any { return []any{p.X, p.Y, int(p.Count)} }
