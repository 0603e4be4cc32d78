package tsne

import (
	"context"
	"math/rand/v2"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// The schedule of the descent. The early exaggeration and momentum are those of van der
// Maaten and Hinton. The later momentum is above their 0.8, so that 400 steps do for their 1,000.
const (
	steps, earlySteps           = 400, 100
	earlyExaggeration           = 4
	earlyMomentum, lateMomentum = 0.5, 0.93
	jitterSize                  = 1e-3
)

// descend minimizes KL(p‖q), where qᵢⱼ ∝ 1/(1 + dᵢⱼ²), by gradient descent with
// momentum. Early steps exaggerate p, which lets clusters form before they settle.
func descend(ctx context.Context, p *bigraph.Graph, options Options) ([]kernel.Point, error) {
	n := p.NumTop()
	places, speeds, forces := make([]kernel.Point, n), make([]kernel.Point, n), make([]force, n)
	random := rand.New(rand.NewPCG(options.Seed, 0))
	jitter := func() float32 { return float32(jitterSize * random.NormFloat64()) }
	for step := 0; step < steps && n > 1; step++ {
		exaggeration, momentum := float32(1), float32(lateMomentum)
		if step < earlySteps {
			exaggeration, momentum = earlyExaggeration, earlyMomentum
			// Without fresh noise, nodes would be drawn so close that float32 could never part them again.
			for i, place := range places {
				places[i] = kernel.Point{X: place.X + jitter(), Y: place.Y + jitter()}
			}
		}
		err := parallel.For(ctx, n, kernel.Lanes, func(_, lo, hi int) { measure(forces[lo:hi], lo, p, places) })
		if err != nil {
			return nil, err
		}
		total := 0.0
		for _, f := range forces {
			total += float64(f.total)
		}
		// A node's weights add up to about 1/n, so n is the largest stable step.
		pull, push := float32(n), float32(n)/exaggeration/float32(total)
		for i, f := range forces {
			speed, place := &speeds[i], &places[i]
			speed.X = momentum*speed.X + push*f.push.X + pull*f.pull.X
			speed.Y = momentum*speed.Y + push*f.push.Y + pull*f.pull.Y
			place.X, place.Y = place.X+speed.X, place.Y+speed.Y
		}
		options.Progress.Report("laying out", step+1, steps)
	}
	return places, nil
}

// A force holds three sums over the other nodes, where d is the way to one of them and q = 1/(1 + |d|²).
type force struct {
	pull, push kernel.Point // Σ p·q·d and −Σ q²·d
	total      float32      // Σ q
}

// measure fills in the forces on the nodes from first on, at most a lane's worth.
func measure(forces []force, first int, p *bigraph.Graph, places []kernel.Point) {
	var at kernel.Points
	for lane := range forces {
		at.X[lane], at.Y[lane] = places[first+lane].X, places[first+lane].Y
	}
	var pushes kernel.Pushes
	kernel.Repel(&pushes, &at, places)
	for lane := range forces {
		var x, y float32
		own, weights := places[first+lane], p.Weights(first+lane)
		for k, other := range p.Neighbors(first + lane) {
			dx, dy := places[other].X-own.X, places[other].Y-own.Y
			pull := weights[k] / (1 + dx*dx + dy*dy)
			x, y = x+pull*dx, y+pull*dy
		}
		const ownTerm = 1
		forces[lane] = force{
			pull:  kernel.Point{X: x, Y: y},
			push:  kernel.Point{X: pushes.X[lane], Y: pushes.Y[lane]},
			total: pushes.Total[lane] - ownTerm,
		}
	}
}
