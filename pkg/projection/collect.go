package projection

import (
	"context"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/memory"
)

// Rows hold a projection in eight bytes a link, in the order of [Projection.Each].
// The links whose source is node i lie at positions Offsets[i] up to Offsets[i+1]
// of the other slices.
type Rows struct {
	Offsets []int64
	Targets []int32
	Weights []float32
}

// Collect returns all the links. It is an error if they would not fit in memory.
func (p *Projection) Collect(ctx context.Context) (Rows, error) {
	const (
		sampleShare = 0.05 // of the work, to estimate the size to about a tenth
		headroom    = 1.2  // spares a copy; pages that stay unused cost nothing
	)
	size, err := p.estimate(ctx, sampleShare*p.index.TotalWork())
	if err != nil {
		return Rows{}, err
	}
	size *= headroom
	if err := memory.Check("holding the projection's links", 8*size); err != nil {
		return Rows{}, err
	}
	r := Rows{
		Offsets: make([]int64, p.graph.NumTop()+1),
		Targets: memory.Make[int32](int(size))[:0],
		Weights: memory.Make[float32](int(size))[:0],
	}
	err = p.sweep(ctx, func(links []link) error {
		start, end := len(r.Targets), len(r.Targets)+len(links)
		r.Targets, r.Weights = slices.Grow(r.Targets, len(links))[:end], slices.Grow(r.Weights, len(links))[:end]
		offsets, targets, weights := r.Offsets[1:], r.Targets[start:][:len(links)], r.Weights[start:][:len(links)]
		for i, l := range links {
			targets[i], weights[i] = l.Target, float32(l.Weight)
			offsets[l.Source] = int64(start + i + 1)
		}
		return nil
	})
	if err != nil {
		return Rows{}, err
	}
	for node := range p.graph.NumTop() { // a node that is no link's source ends where it starts
		r.Offsets[node+1] = max(r.Offsets[node+1], r.Offsets[node])
	}
	return r, nil
}
