// Package experiment measures sampled networks in the ways that the figures of
// Kitsak, Papadopoulos and Krioukov do, for comparison with package theory.
//
// [DegreeByKappa], [SharedNeighbors] and [FarLinkShare] put chosen top nodes, the
// probes, among a model's bottom nodes. Edges are independent, so a probe behaves
// just as it would in the whole network, which need not be drawn.
//
// [InferAngles] sets inferred angles beside the true ones, and [CompareClustering]
// a network beside its randomized twin. [Gap] and [Misplaced] say how far a
// measurement is from a formula.
package experiment

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/metric"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/model/theory"
	"github.com/twomode-go/twomode/pkg/progress"
)

// Options say how often to repeat a measurement.
type Options struct {
	Samples  int    // 0 for 100
	Seed     uint64 // of the first network; later ones count up from it
	Progress progress.Func
}

func (o Options) samples() int {
	if o.Samples <= 0 {
		return 100
	}
	return o.Samples
}

// probe draws networks whose top nodes have the given hidden variables, and whose
// bottom nodes and reach of edges are the model's. arrange may move the top nodes.
func probe(ctx context.Context, m model.Model, kappas []float64, networks int, options Options,
	arrange func(angles []float64), measure func(g *bigraph.Graph, angles []float64) error,
) error {
	mu, err := m.NominalMu()
	if err != nil {
		return err
	}
	m.Mu = mu * float64(len(kappas)) / float64(m.N) // keeps μ/R
	m.N, m.Top, m.MeanDegree = len(kappas), model.Values(kappas), 0
	for i := range networks {
		seed := model.Options{Seed: options.Seed + uint64(i)}
		ring, err := m.Place(ctx, seed)
		if err != nil {
			return err
		}
		if arrange != nil {
			arrange(ring.Top.Theta)
		}
		g, err := ring.Connect(ctx, seed)
		if err != nil {
			return err
		}
		if err := measure(g, ring.Top.Theta); err != nil {
			return err
		}
		options.Progress.Report("sampling networks", i+1, networks)
	}
	return nil
}

// DegreeByKappa is the mean degree of a top node with each of the rising hidden
// variables, over Samples networks, as in Fig. 3.
func DegreeByKappa(ctx context.Context, m model.Model, kappas []float64, options Options) (metric.Curve, error) {
	curve, networks := make(metric.Curve, len(kappas)), float64(options.samples())
	err := probe(ctx, m, kappas, options.samples(), options, nil, func(g *bigraph.Graph, _ []float64) error {
		for top, kappa := range kappas {
			curve[top] = metric.Point{X: kappa, Y: curve[top].Y + float64(g.Degree(top))/networks, Count: networks}
		}
		return nil
	})
	return curve, err
}

// SharedNeighbors is the distribution of the number of common neighbors over
// Samples pairs that lie an angle apart, as in Fig. 4b.
func SharedNeighbors(ctx context.Context, m model.Model, pair theory.Pair, angle float64,
	options Options,
) (metric.Distribution, error) {
	if !(min(pair.Kappa1, pair.Kappa2) > 0) {
		return nil, errors.New("both hidden variables of the pair must be above 0")
	}
	// A network takes as many pairs as fit side by side, so that few see the same bottom nodes.
	samples := options.samples()
	pairs := max(1, int(min(float64(samples), float64(m.M)/max(pair.Kappa1, pair.Kappa2))))
	arrange := func(angles []float64) {
		for i := range pairs {
			angles[2*i] = 2 * math.Pi * float64(i) / float64(pairs)
			angles[2*i+1] = angles[2*i] + angle
		}
	}
	var counts []int
	kappas := slices.Repeat([]float64{pair.Kappa1, pair.Kappa2}, pairs)
	err := probe(ctx, m, kappas, (samples+pairs-1)/pairs, options, arrange, func(g *bigraph.Graph, _ []float64) error {
		lastSeen := make([]int, m.M) // 1 + the last pair whose first node has this neighbor
		for i := range pairs {
			for _, bottom := range g.Neighbors(2 * i) {
				lastSeen[bottom] = i + 1
			}
			common := 0
			for _, bottom := range g.Neighbors(2*i + 1) {
				if lastSeen[bottom] == i+1 {
					common++
				}
			}
			counts = append(counts, common)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return metric.Tally(counts[:samples]), nil
}

// FarLinkShare is r_u for distant nodes in a typical network: among pairs of top
// nodes with one hidden variable that lie over π/2 apart, the share that are linked
// in the projection. It is the median over Samples networks, because the mean
// belongs to the rare ones with a giant hub.
func FarLinkShare(ctx context.Context, m model.Model, kappa float64, options Options) (float64, error) {
	const probes = 3000
	const farPairs = probes * (probes - 1) / 4
	var shares []float64
	kappas := slices.Repeat([]float64{kappa}, probes)
	err := probe(ctx, m, kappas, options.samples(), options, nil, func(g *bigraph.Graph, angles []float64) error {
		links := 0.0
		err := metric.Pairs(ctx, g, 1, func(pair metric.Pair) {
			if gap := math.Abs(angles[pair.A] - angles[pair.B]); gap > math.Pi/2 && gap < 3*math.Pi/2 {
				links++
			}
		})
		shares = append(shares, links/farPairs)
		return err
	})
	if err != nil {
		return 0, err
	}
	return median(shares), nil
}
