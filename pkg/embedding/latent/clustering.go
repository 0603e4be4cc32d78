package latent

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/metric"
	"github.com/twomode-go/twomode/pkg/model"
)

// Evidence says whether a network has more clustering than its degrees explain, by setting it against one
// randomized copy. A geometry makes such an excess, but so do communities: package structure tells them apart.
// Package metric/geometry makes a slower test against many copies, which can tell a smaller excess from chance.
type Evidence struct {
	Excess bool `json:"found"` // false if the network is Fragmented

	// Fragmented is true if no component has half of the edges. Randomizing joins the components,
	// so the comparison then shows nothing.
	Fragmented bool `json:"fragmented"`

	// The mean bipartite clustering (Eq. 35) of the side on which the excess is clearer.
	Side       bigraph.Side `json:"side"`
	Clustering float64      `json:"clustering"`
	Randomized float64      `json:"randomized"`
}

const (
	leastRatio  = 1.1 // on a large network, a smaller excess is significant and still trivial
	leastSigmas = 4.5 // wide, as the standard error comes from one randomized copy
	wedgeBudget = 1e9 // beyond it, clustering is estimated from a sample of nodes
)

// String says what the comparison shows.
func (e Evidence) String() string {
	finding := "No clear excess of clustering over what the degrees explain, so the angles may mean nothing"
	if e.Excess {
		finding = "More clustering than the degrees explain"
	} else if e.Fragmented {
		finding = "Too fragmented to compare, as no component has half of the edges"
	}
	return fmt.Sprintf("%s: the clustering of %v nodes is %.2g, against %.2g when randomized.",
		finding, e.Side, e.Clustering, e.Randomized)
}

func testClustering(ctx context.Context, g *bigraph.Graph, seed uint64) (Evidence, error) {
	null, err := model.Randomize(ctx, g, model.RandomizeOptions{Seed: seed})
	if err != nil {
		return Evidence{}, err
	}
	var cycles [2]metric.Cycles
	for i, network := range []*bigraph.Graph{g, null} {
		cycles[i], err = metric.Clustering(ctx, network, metric.Options{Budget: wedgeBudget, Seed: seed})
		if err != nil {
			return Evidence{}, err
		}
	}
	var best Evidence
	for _, side := range bothSides {
		observed, randomized := cycles[0].Of(side), cycles[1].Of(side)
		e := Evidence{Side: side, Clustering: observed.Mean, Randomized: randomized.Mean}
		significant := e.Clustering-e.Randomized > leastSigmas*standardError(observed, randomized)
		e.Excess = significant && e.Clustering > leastRatio*e.Randomized
		higher := e.Clustering*best.Randomized > best.Clustering*e.Randomized
		if side == bigraph.Top || e.Excess && !best.Excess || e.Excess == best.Excess && higher {
			best = e
		}
	}
	best.Fragmented = 2*slices.Max(g.Components().Edges) < g.NumEdges()
	best.Excess = best.Excess && !best.Fragmented
	return best, nil
}

// standardError is that of the difference in mean clustering, were each node's
// difference as likely to have the other sign. It keeps a few lucky 4-cycles from counting.
func standardError(a, b metric.Coefficients) float64 {
	squares, nodes := 0.0, 0.0
	for node, value := range a.ByNode {
		if difference := value - b.ByNode[node]; !math.IsNaN(difference) {
			squares, nodes = squares+difference*difference, nodes+1
		}
	}
	return math.Sqrt(squares)/nodes + a.StdErr + b.StdErr
}
