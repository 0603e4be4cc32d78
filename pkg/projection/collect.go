package projection

import (
	"context"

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
	size, err := p.estimate(ctx, p.index.TotalWork()/20)
	if err != nil {
		return Rows{}, err
	}
	size *= 1.2 // to spare a copy; pages that stay unused cost nothing
	if err := memory.Check("holding the projection's links", 8*size); err != nil {
		return Rows{}, err
	}
	r := Rows{make([]int64, p.graph.NumTop()+1), make([]int32, 0, int(size)), make([]float32, 0, int(size))}
	err = p.sweep(ctx, func(links []edge) error {
		offsets, targets, weights := r.Offsets, r.Targets, r.Weights
		for _, link := range links {
			targets, weights = append(targets, link.Target), append(weights, float32(link.Weight))
			offsets[link.Source+1] = int64(len(targets))
		}
		r.Targets, r.Weights = targets, weights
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
