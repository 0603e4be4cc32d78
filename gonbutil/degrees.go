package gonbutil

import (
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/metric"
)

// Degrees draws the degree distributions of both sides, in logarithmic bins.
func Degrees(title string, g *bigraph.Graph) *Chart {
	c := LogLog(title, "degree k", "share of nodes P(k)")
	for _, side := range sides {
		c.Points(noun(g, side), metric.Degrees(g.From(side)).LogBinned())
	}
	return c
}
