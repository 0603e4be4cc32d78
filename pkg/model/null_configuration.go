package model

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/bicm"
	"github.com/twomode-go/twomode/pkg/internal/wedge"
)

// Configuration is the bipartite configuration model (BiCM). Edges are independent and have
// no weight, and their probabilities give every node its degree on average. Of all such
// models it has the largest entropy.
type Configuration struct{}

func (Configuration) String() string { return "bicm" }

// Fit finds the probabilities that give the degrees of g. A draw takes time linear in the nodes and edges.
func (Configuration) Fit(ctx context.Context, g *bigraph.Graph) (Sampler, error) {
	s := &configurationSampler{graph: g, top: wedge.DegreeClasses(g), bottom: wedge.DegreeClasses(g.Transpose())}
	for _, members := range slices.Backward(s.bottom.Members) {
		s.bottoms = append(s.bottoms, members...)
	}
	var err error
	if s.Model, err = bicm.Fit(ctx, s.top, s.bottom); err != nil {
		return nil, err
	}
	return func(seed uint64) Draw {
		rng := rand.New(stream(seed, connecting, 0))
		return func(ctx context.Context) (*bigraph.Graph, error) { return s.draw(ctx, rng) }
	}, nil
}

type configurationSampler struct {
	bicm.Model
	graph       *bigraph.Graph
	top, bottom wedge.Classes
	bottoms     []int32 // those with an edge, by falling degree and so by falling probability
}

func (s *configurationSampler) draw(ctx context.Context, rng *rand.Rand) (*bigraph.Graph, error) {
	g := s.graph
	rows := bigraph.Rows{Offsets: make([]int64, g.NumTop()+1), Neighbors: make([]int32, 0, g.NumEdges())}
	for top := range g.NumTop() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if g.Degree(top) > 0 {
			rows.Neighbors = s.appendRow(rows.Neighbors, int(s.top.Of[top]), rng)
			slices.Sort(rows.Neighbors[rows.Offsets[top]:])
		}
		rows.Offsets[top+1] = int64(len(rows.Neighbors))
	}
	return bigraph.FromRows(g.TopNames(), g.BottomNames(), rows)
}

// appendRow draws the neighbors of a top node of one class. The probability last seen bounds all
// that follow, so it makes a geometric skip under that bound and accepts by the ratio to it.
func (s *configurationSampler) appendRow(neighbors []int32, class int, rng *rand.Rand) []int32 {
	bound, rate := 1.0, math.Inf(1) // the rate is −ln(1 − bound)
	for at := 0; ; at++ {
		skip := rng.ExpFloat64() / rate
		if skip >= float64(len(s.bottoms)-at) {
			return neighbors
		}
		at += int(skip)
		p := s.Probability(class, int(s.bottom.Of[s.bottoms[at]]))
		if rng.Float64()*bound < p {
			neighbors = append(neighbors, s.bottoms[at])
		}
		if p != bound {
			bound, rate = p, -math.Log1p(-p)
		}
	}
}
