package model

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/model/internal/fermi"
)

// Connect joins each top and bottom node independently, with the probability of Eq. 4.
func (r *Ring) Connect(ctx context.Context, options Options) (*bigraph.Graph, error) {
	if err := r.checkConnectable(); err != nil {
		return nil, err
	}
	var tops, bottoms []*band
	var sides errgroup.Group
	sides.Go(func() (err error) {
		tops, err = newBands(ctx, r.Top)
		return err
	})
	sides.Go(func() (err error) {
		bottoms, err = newBands(ctx, r.Bottom)
		return err
	})
	if err := sides.Wait(); err != nil {
		return nil, err
	}

	tasks, table := r.plan(tops, bottoms), newBoundTable(r.Beta)
	samplers := parallel.PerWorker[*edgeSampler]()
	edges := newEdgeSet(len(r.Top.Kappa), len(r.Bottom.Kappa), len(tasks))
	done := options.Progress.Counter("connecting", len(tasks))
	err := parallel.For(ctx, len(tasks), 1, func(worker, i, _ int) {
		if samplers[worker] == nil {
			samplers[worker] = newEdgeSampler(table)
		}
		sampler, t := samplers[worker], tasks[i]
		sampler.random = *stream(options.Seed, connecting, i)
		found := sampler.join(t.from, t.to, t.scale)
		if t.fromBottom {
			for j, edge := range found {
				found[j] = bits.RotateLeft64(edge, 32) // swaps the two nodes
			}
		}
		edges.put(worker, i, found)
		done.Add(1)
	})
	if err != nil {
		return nil, err
	}
	return edges.graph(ctx)
}

// A task is to join some sites of one band to the whole of a band on the other side.
type task struct {
	from       []site
	to         *band
	scale      float64 // x for the heaviest nodes of both bands, one unit of angle apart
	fromBottom bool
}

// plan cuts the work into tasks of about the same size. Each pair of bands is
// walked from the one with fewer nodes, which keeps the number of walks linear.
func (r *Ring) plan(tops, bottoms []*band) []task {
	const edgesPerTask = 1 << 16
	var tasks []task
	for _, top := range tops {
		for _, bottom := range bottoms {
			from, to := top, bottom
			if len(bottom.sites) < len(top.sites) {
				from, to = bottom, top
			}
			farthest := math.Pi * r.radius() / (r.Mu * top.ceiling * bottom.ceiling)
			edgesPerSite := 2 + float64(len(to.sites))*fermi.Mean(farthest, r.Beta)
			for sites := range slices.Chunk(from.sites, 1+int(edgesPerTask/edgesPerSite)) {
				tasks = append(tasks, task{sites, to, farthest * 0x1p-63, from == bottom})
			}
		}
	}
	return tasks
}

func (r *Ring) checkConnectable() error {
	if err := r.check(); err != nil {
		return err
	}
	return checkEdgesFit(len(r.Top.Kappa), len(r.Bottom.Kappa), 1, r.Mu, r.edgesByMu)
}

// checkEdgesFit refuses to join nodes whose expected edges would not fit in memory.
func checkEdgesFit(tops, bottoms, dim int, mu float64, edgesByMu func() func(mu float64) float64) error {
	edges := float64(tops) * float64(bottoms)
	const smallPairs = 1e7 // a complete graph of this size fits anywhere
	if edges > smallPairs {
		edges = edgesByMu()(mu)
	}
	return checkMemory(tops, bottoms, dim, edges)
}
