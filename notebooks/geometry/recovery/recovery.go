// Package recovery measures how well a latent map recovers what is known of a
// network: the coordinates that a synthetic one was drawn from, or the groups of a
// real one. It also has the usual rival, a map of the one-mode projection.
//
// Its functions consider only the nodes of the largest component.
package recovery

import (
	"cmp"
	"context"
	"math"
	"math/cmplx"
	"slices"

	"github.com/twomode-go/twomode/notebooks/geometry/experiment"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding/latent"
	"github.com/twomode-go/twomode/pkg/metric"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/model/theory"
)

// Angles are a series of inferred against true angles.
type Angles struct {
	True, Inferred []float64
	Error          float64 // the mean absolute difference, in radians; π/2 for a guess
}

// Len is the number of nodes.
func (a Angles) Len() int { return len(a.True) }

// XY returns a node's true and inferred angle.
func (a Angles) XY(i int) (x, y float64) { return a.True[i], a.Inferred[i] }

// Align turns the inferred angles, and mirrors them if that helps, until their mean
// difference from the true ones is 0. No network tells a map from its turned or mirrored copy.
func Align(inferred, truth []float64) Angles {
	best := Angles{Error: math.Inf(1)}
	for _, mirror := range []float64{1, -1} {
		var resultant complex128
		for i, angle := range inferred {
			resultant += cmplx.Rect(1, truth[i]-mirror*angle)
		}
		aligned := Angles{True: truth}
		for i, angle := range inferred {
			angle = math.Pi + math.Remainder(mirror*angle+cmplx.Phase(resultant)-math.Pi, 2*math.Pi)
			aligned.Inferred = append(aligned.Inferred, angle)
			aligned.Error += model.AngularDistance(angle, truth[i]) / float64(len(truth))
		}
		if aligned.Error < best.Error {
			best = aligned
		}
	}
	return best
}

// TopAngles aligns the top nodes of a map with the ring that its graph was drawn from.
func TopAngles(m *latent.Map, truth *model.Ring) Angles {
	var inferred, planted []float64
	for top, component := range m.Top.Component {
		if component == 0 {
			inferred, planted = append(inferred, m.Top.Theta[top]), append(planted, truth.Top.Theta[top])
		}
	}
	return Align(inferred, planted)
}

// LogLikelihood sums ln p over the edges and ln(1 − p) over all other pairs, in time N·M.
// A pair that is certain and wrong counts as having a chance of 1e-15.
func LogLikelihood(g *bigraph.Graph, probability func(top, bottom int) float64) (sum float64) {
	for top := range g.NumTop() {
		neighbors := g.Neighbors(top)
		for bottom := range g.NumBottom() {
			p := probability(top, bottom)
			if len(neighbors) > 0 && int(neighbors[0]) == bottom {
				neighbors = neighbors[1:]
			} else {
				p = 1 - p
			}
			sum += math.Log(max(p, 1e-15))
		}
	}
	return sum
}

// InferProjected maps the top nodes from their projection alone, in which two are
// linked if they have a common neighbor. The inference is the same as for the
// network itself: it runs on a graph that has the top nodes on both sides.
func InferProjected(ctx context.Context, g *bigraph.Graph, options latent.Options) (*latent.Map, error) {
	var links bigraph.EdgeList
	for top := range int32(g.NumTop()) {
		links.Top, links.Bottom = append(links.Top, top), append(links.Bottom, top)
	}
	err := metric.Pairs(ctx, g, 1, func(p metric.Pair) {
		links.Top = append(links.Top, int32(p.A), int32(p.B))
		links.Bottom = append(links.Bottom, int32(p.B), int32(p.A))
	})
	if err != nil {
		return nil, err
	}
	projection, err := bigraph.FromEdges(g.TopNames(), g.TopNames(), links)
	if err != nil {
		return nil, err
	}
	return latent.Infer(ctx, projection, options)
}

// PairsByCount sets [latent.Distances] against the true angles between pairs of top nodes.
func PairsByCount(ctx context.Context, network *model.Network, minCommon int) (all experiment.Inferences, err error) {
	options := latent.DistanceOptions{Beta: network.Beta, MinCommon: minCommon}
	err = latent.Distances(ctx, network.Graph, options, func(d latent.Distance) {
		all = append(all, inference(network, d.Pair, d.Estimate))
	})
	return all, err
}

// PairsByMap does the same for the angles that a map puts between those pairs.
func PairsByMap(
	ctx context.Context, network *model.Network, m *latent.Map, minCommon int,
) (all experiment.Inferences, err error) {
	err = metric.Pairs(ctx, network.Graph, minCommon, func(p metric.Pair) {
		angle := model.AngularDistance(m.Top.Theta[p.A], m.Top.Theta[p.B])
		all = append(all, inference(network, p, theory.Estimate{Angle: angle}))
	})
	return all, err
}

func inference(network *model.Network, p metric.Pair, estimate theory.Estimate) experiment.Inference {
	angle := model.AngularDistance(network.Top.Theta[p.A], network.Top.Theta[p.B])
	return experiment.Inference{Estimate: estimate, True: angle, Common: p.Common}
}

// Agreement returns the share of nodes whose next node around the circle is of the
// same group, and that share for a random order. It passes over nodes whose group is "".
func Agreement(c latent.Coordinates, groups []string) (share, chance float64) {
	var nodes []int
	counts := map[string]float64{}
	for node, component := range c.Component {
		if component == 0 && groups[node] != "" {
			nodes = append(nodes, node)
			counts[groups[node]]++
		}
	}
	slices.SortStableFunc(nodes, func(a, b int) int { return cmp.Compare(c.Theta[a], c.Theta[b]) })
	n := float64(len(nodes))
	for i, node := range nodes {
		if groups[node] == groups[nodes[(i+1)%len(nodes)]] {
			share++
		}
		chance += (counts[groups[node]] - 1) / (n - 1)
	}
	return share / n, chance / n
}
