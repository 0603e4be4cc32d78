package model

import (
	"context"
	"math"
	"math/rand/v2"
	"sort"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// Connect joins each top and bottom node independently, with the probability of Eq. 4.
func (r *Ring) Connect(ctx context.Context, options Options) (*bigraph.Graph, error) {
	if err := r.check(); err != nil {
		return nil, err
	}
	if err := checkEdges(r.edgesByMu()(r.Mu)); err != nil {
		return nil, err
	}
	var tasks []task
	bottoms := bands(r.Bottom)
	for _, top := range bands(r.Top) {
		for _, bottom := range bottoms {
			t := task{from: top.sites, to: bottom}
			if len(bottom.sites) < len(top.sites) {
				t = task{from: bottom.sites, to: top, fromBottom: true}
			}
			tasks = append(tasks, t)
		}
	}
	curve := newCurve(r.Beta)
	scale := r.Radius() * 2 * math.Pi * 0x1p-64 / r.Mu
	lists := make([]bigraph.EdgeList, len(tasks))
	err := parallel.For(ctx, len(tasks), 1, func(_, i, _ int) {
		source := stream(options.Seed, connecting, i)
		w := walker{curve: curve, source: source, rng: rand.New(source)}
		t := tasks[i]
		var owners []int32
		for _, s := range t.from {
			start := sort.Search(len(t.to.sites), func(j int) bool { return t.to.sites[j].angle >= s.angle })
			w.walk(t.to, s.angle, scale*s.inverse, start, 1)
			w.walk(t.to, s.angle, scale*s.inverse, start-1, -1)
			for len(owners) < len(w.found) {
				owners = append(owners, s.node)
			}
		}
		lists[i] = bigraph.EdgeList{Top: owners, Bottom: w.found}
		if t.fromBottom {
			lists[i] = bigraph.EdgeList{Top: w.found, Bottom: owners}
		}
	})
	if err != nil {
		return nil, err
	}
	return bigraph.FromEdges(bigraph.Numbered("t", len(r.Top.Kappa)), bigraph.Numbered("b", len(r.Bottom.Kappa)), lists...)
}

type task struct {
	from       []site
	to         band
	fromBottom bool
}
