package latent

import (
	"context"
	"fmt"
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/metric"
	"github.com/twomode-go/twomode/pkg/model"
)

// Evidence says whether a network has a geometry to map. The fit cannot say: with
// two free coordinates a node, it finds some order in anything. A geometry shows in
// more clustering than the degrees explain, so the network is set against one
// randomized copy. Package metric/geometry makes a slower test against many, which
// can tell a smaller excess from chance.
type Evidence struct {
	Found bool `json:"found"`

	// The mean bipartite clustering (Eq. 35) of the side on which the excess is clearer.
	Side       bigraph.Side `json:"side"`
	Clustering float64      `json:"clustering"`
	Randomized float64      `json:"randomized"`
}

const (
	leastRatio  = 1.1 // on a large network, a smaller excess is significant and still trivial
	strongRatio = 2
	leastSigmas = 4.5 // wide, as the standard error comes from one randomized copy
	wedgeBudget = 1e9 // beyond it, clustering is estimated from a sample of nodes
)

// String gives the verdict in words.
func (e Evidence) String() string {
	verdict := "No sign of a latent geometry, so do not trust the angles"
	if e.Found && e.Clustering >= strongRatio*e.Randomized {
		verdict = "Consistent with a latent geometry"
	} else if e.Found {
		verdict = "A weak sign of a latent geometry"
	}
	return fmt.Sprintf("%s: the clustering of %v nodes is %.2g, against %.2g when randomized.",
		verdict, e.Side, e.Clustering, e.Randomized)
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
	for _, side := range []bigraph.Side{bigraph.Top, bigraph.Bottom} {
		observed, randomized := cycles[0].Of(side), cycles[1].Of(side)
		e := Evidence{Side: side, Clustering: observed.Mean, Randomized: randomized.Mean}
		significant := e.Clustering-e.Randomized > leastSigmas*standardError(observed, randomized)
		e.Found = significant && e.Clustering > leastRatio*e.Randomized
		higher := e.Clustering*best.Randomized > best.Clustering*e.Randomized
		if side == bigraph.Top || e.Found && !best.Found || e.Found == best.Found && higher {
			best = e
		}
	}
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
