package main

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/structure"
)

const (
	nodes, degree = 1000, 10
	poisson       = 0 // as an exponent
	tiny          = "tiny"
)

// A planted network has a known model. The truth is nil unless that is a geometry.
type planted struct {
	name, family string
	kind         structure.Kind
	exact        bool // whether it is one of the models that are fitted
	draw         func(seed uint64) (g *bigraph.Graph, truth *model.Sphere)
}

// networks mixes the families, so that the first rows of a run are a fair sample.
func networks() (all []planted) {
	for _, gamma := range []float64{2.1, 2.4, 2.8, poisson} {
		for dim := 1; dim <= 4; dim++ {
			for _, steepness := range []float64{1.5, 2, 3} {
				all = append(all, geometric(nodes, nodes, dim, steepness*float64(dim), gamma, degree))
			}
		}
		for i, count := range []int{2, 5, 12, 25, 50} {
			all = append(all, blocks(count, []float64{0.1, 0.25, 0.4, 0.15, 0.3}[i], gamma))
		}
		for range 3 {
			all = append(all, blocks(1, 0, gamma))
		}
		all = append(all, nonMetric(1.5, gamma), nonMetric(2, gamma), nonMetric(4, gamma))
		for _, size := range [][2]int{{18, 28}, {40, 60}, {60, 90}} {
			small := geometric(size[0], size[1], 1, 2, gamma, 6)
			small.family = tiny
			all = append(all, small)
		}
	}
	for _, filled := range []float64{1, 0.85, 0.6, 0.4} {
		all = append(all, nested(filled, true), nested(filled, false))
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}

func law(gamma, mean float64) model.Law {
	if gamma == poisson {
		return model.Constant(mean)
	}
	return model.ScaleFree(gamma, mean)
}

func geometric(tops, bottoms, dim int, beta, gamma, mean float64) planted {
	m := model.Spherical{N: tops, M: bottoms, Dim: dim, Beta: beta, MeanDegree: mean}
	m.Top, m.Bottom = law(gamma, mean), law(gamma, mean*float64(tops)/float64(bottoms))
	name := fmt.Sprintf("%d × %d, D %d, β %v, γ %v", tops, bottoms, dim, beta, gamma)
	return planted{name, "geometric", structure.Geometry, true, func(seed uint64) (*bigraph.Graph, *model.Sphere) {
		g, truth, err := m.Sample(context.Background(), model.Options{Seed: seed})
		harness.Check(err)
		return g, truth
	}}
}

func blocks(count int, mixing, gamma float64) planted {
	m := model.BlockModel{N: nodes, M: nodes, Blocks: count, Mixing: mixing, MeanDegree: degree}
	m.Top, m.Bottom = law(gamma, degree), law(gamma, degree)
	p := planted{fmt.Sprintf("%d blocks, mixing %v, γ %v", count, mixing, gamma), "blocks", structure.Blocks, true, nil}
	if count == 1 {
		p.name, p.family, p.kind = fmt.Sprintf("configuration, γ %v", gamma), "configuration", structure.Degrees
	}
	p.draw = func(seed uint64) (*bigraph.Graph, *model.Sphere) {
		return harness.Must(m.Sample(context.Background(), model.Options{Seed: seed})).Graph, nil
	}
	return p
}

func nonMetric(beta, gamma float64) planted {
	m := model.Model{N: nodes, M: nodes, Beta: beta, MeanDegree: degree}
	m.Top, m.Bottom = law(gamma, degree), law(gamma, degree)
	name := fmt.Sprintf("non-metric, β %v, γ %v", beta, gamma)
	return planted{name, "non-metric", structure.Degrees, false, func(seed uint64) (*bigraph.Graph, *model.Sphere) {
		ctx, options := context.Background(), model.Options{Seed: seed}
		return harness.Must(harness.Must(m.Place(ctx, options)).ConnectNonMetric(ctx, options)), nil
	}}
}

// nested fills a share of the cells in a corner of the matrix, whose border is a hyperbola or a
// straight line, and adds one stray edge a node.
func nested(filled float64, curved bool) planted {
	inCorner := func(top, bottom int) bool {
		if curved {
			return (top+2)*(bottom+2) < 2500
		}
		return top+bottom < 160
	}
	name := fmt.Sprintf("nested, %v filled, curved %v", filled, curved)
	return planted{name, "nested", structure.Degrees, false, func(seed uint64) (*bigraph.Graph, *model.Sphere) {
		rng, names := rand.New(rand.NewPCG(seed, 0)), bigraph.Numbered("", nodes)
		var edges bigraph.EdgeList
		for pair := range nodes * nodes {
			top, bottom := pair/nodes, pair%nodes
			if inCorner(top, bottom) && rng.Float64() < filled || rng.IntN(nodes) == 0 {
				edges.Top, edges.Bottom = append(edges.Top, int32(top)), append(edges.Bottom, int32(bottom))
			}
		}
		return harness.Must(bigraph.FromEdges(names, names, edges)), nil
	}}
}
