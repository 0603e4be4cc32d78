package metric

import (
	"context"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// A Summary holds a network's headline numbers.
type Summary struct {
	Edges            int
	TotalWeight      float64
	Components       int // a node with no edge is one
	LargestComponent int // its nodes, on both sides

	FourCycles, FourCyclesStdErr float64

	Top, Bottom SideSummary

	// Estimated says that a count came from a sample. The largest number of common
	// neighbors is then the largest seen.
	Estimated bool
}

// A SideSummary describes one side of a network.
type SideSummary struct {
	Nodes           int
	Degrees         Distribution
	DegreeTail      *Tail // nil if there is none to fit
	CommonNeighbors Distribution
	Clustering      Coefficients
}

// Summarize measures both sides of a network.
func Summarize(ctx context.Context, g *bigraph.Graph, options Options) (*Summary, error) {
	s := &Summary{Edges: g.NumEdges()}
	var rest sync.WaitGroup // the serial measures run beside the parallel ones
	rest.Go(func() {
		components := g.Components()
		s.TotalWeight, s.Components = g.TotalWeight(), components.Len()
		if s.Components > 0 {
			tops, bottoms := components.Members(0)
			s.LargestComponent = len(tops) + len(bottoms)
		}
	})
	cycles, err := Clustering(ctx, g, options)
	if err != nil {
		return nil, err
	}
	s.FourCycles, s.FourCyclesStdErr = cycles.Count, cycles.StdErr
	if s.Top, err = summarizeSide(ctx, g, cycles.Top, options); err != nil {
		return nil, err
	}
	if s.Bottom, err = summarizeSide(ctx, g.Transpose(), cycles.Bottom, options); err != nil {
		return nil, err
	}
	s.Estimated = s.Top.estimated() || s.Bottom.estimated()
	rest.Wait()
	return s, nil
}

func summarizeSide(ctx context.Context, g *bigraph.Graph, clustering Coefficients,
	options Options,
) (s SideSummary, err error) {
	s = SideSummary{Nodes: g.NumTop(), Degrees: Degrees(g), Clustering: clustering}
	if tail, err := FitTail(s.Degrees); err == nil {
		s.DegreeTail = &tail
	}
	s.CommonNeighbors, err = CommonNeighbors(ctx, g, options)
	return s, err
}

func (s SideSummary) estimated() bool {
	return s.Clustering.Estimated || s.CommonNeighbors.Estimated()
}

// A Measure is one row of a summary.
type Measure struct {
	Name   string
	Value  float64
	StdErr float64 // 0 when Value is exact
}

// Measures lists the summary's single numbers, under the names that `twomode stats` prints.
func (s *Summary) Measures() []Measure {
	measures := []Measure{
		{Name: "top", Value: float64(s.Top.Nodes)},
		{Name: "bottom", Value: float64(s.Bottom.Nodes)},
		{Name: "edges", Value: float64(s.Edges)},
		{Name: "total_weight", Value: s.TotalWeight},
		{Name: "density", Value: float64(s.Edges) / max(1, float64(s.Top.Nodes)*float64(s.Bottom.Nodes))},
		{Name: "components", Value: float64(s.Components)},
		{Name: "largest_component", Value: float64(s.LargestComponent)},
		{"four_cycles", s.FourCycles, s.FourCyclesStdErr},
	}
	return append(append(measures, s.Top.measures("_top")...), s.Bottom.measures("_bottom")...)
}

func (s SideSummary) measures(suffix string) []Measure {
	common := s.CommonNeighbors
	measures := []Measure{
		{"clustering", s.Clustering.Mean, s.Clustering.StdErr},
		{Name: "mean_degree", Value: s.Degrees.Mean()},
		{Name: "max_degree", Value: float64(s.Degrees.Max())},
		{"linked_pairs", float64(common.AtLeast(1).Total()), common.At(0).StdErr},
		{Name: "max_common", Value: float64(common.Max())},
	}
	if t := s.DegreeTail; t != nil {
		measures = append(measures, Measure{"tail_exponent", t.Exponent, t.StdErr})
		measures = append(measures, Measure{Name: "tail_start", Value: float64(t.Min)})
	}
	for i := range measures {
		measures[i].Name += suffix
	}
	return measures
}
