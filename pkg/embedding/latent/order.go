package latent

import (
	"context"
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/progress"
)

// circularOrder finds the order of a connected graph's nodes around the circle, and
// returns evenly spaced positions: those of the top nodes, then of the bottom.
//
// Moving one node at a time cannot undo a fold in the circle, and the leading
// eigenvectors of a large sparse graph localize on its dangling trees. So this is a
// multilevel method: a few dozen clusters are ordered, and each finer level refines that order.
func circularOrder(ctx context.Context, g *bigraph.Graph, report progress.Func) ([]uint32, error) {
	report.Report("ordering nodes", 0, 0)
	levels, err := coarsen(ctx, g, coarsest)
	if err != nil {
		return nil, err
	}
	positions, err := levels[len(levels)-1].search(ctx, levels[0].len())
	if err != nil {
		return nil, err
	}
	for i := len(levels) - 2; i >= 0; i-- {
		report.Report("ordering nodes", levels[i+1].len(), levels[0].len())
		l := &layout{level: levels[i], positions: make([]uint32, levels[i].len()), nodes: levels[0].len()}
		for node, parent := range l.parent {
			l.positions[node] = positions[parent]
		}
		if err := l.refine(ctx); err != nil {
			return nil, err
		}
		if i > 0 {
			if err := l.unfold(ctx, reversalPasses); err != nil {
				return nil, err
			}
		}
		positions = l.positions
	}
	return positions, nil
}

// A layout is the clusters of one level, laid around the circle.
type layout struct {
	*level
	positions []uint32
	nodes     int // in all clusters together
	sorter    sorter
}

type scratch struct {
	sources []kernel.Source
	trials  trials
}

// refine lowers Σ w·log(d² + blur²) over the links, as the blur shrinks. Under a
// wide blur this is the quadratic cost that has no folds; under a narrow one it is
// the model's, which long edges do not disturb.
func (l *layout) refine(ctx context.Context) error {
	const (
		rounds              = 6 // these four were tuned on planted networks
		relocateEvery       = 3
		firstBlur, lastBlur = 16.0, 3.0 // in mean widths of a cluster
		widestBlur          = turn / 16
	)
	moved := make([]uint32, l.len())
	sweep := func(move func(node int, scratch *scratch) uint32) error {
		err := parallel.For(ctx, l.len(), 1024, func(_, lo, hi int) {
			var scratch scratch
			for node := lo; node < hi; node++ {
				moved[node] = move(node, &scratch)
			}
		})
		l.positions, moved = moved, l.positions
		return err
	}
	width := turn / float64(l.len())
	for round := range rounds {
		widths := firstBlur * math.Pow(lastBlur/firstBlur, float64(round)/(rounds-1))
		blur := float32(min(widestBlur, width*widths))
		if round%relocateEvery == 0 {
			relocate := func(node int, scratch *scratch) uint32 { return l.relocated(node, blur, round, scratch) }
			if err := sweep(relocate); err != nil {
				return err
			}
		}
		for range 2 {
			if err := sweep(func(node int, _ *scratch) uint32 { return l.centered(node, blur) }); err != nil {
				return err
			}
		}
		l.respace()
	}
	return nil
}

// damping is the share of the way to its neighbors that a cluster goes. All move at once, and a full
// step would swap two neighbors back and forth.
const damping = 0.8

// centered moves a cluster most of the way to the mean of its near neighbors.
func (l *layout) centered(node int, blur float32) uint32 {
	position := l.positions[node]
	sum, total := float32(0), float32(0)
	for _, link := range l.row(node) {
		d := offset(position, l.positions[link.to])
		weight := link.weight / (1 + d*d/(blur*blur))
		sum, total = sum+weight*d, total+weight
	}
	if total == 0 {
		return position
	}
	return shifted(position, damping*sum/total)
}

// relocated tries a cluster at the places of some of its neighbors, which rescues
// one that a long edge merged into the wrong arc.
func (l *layout) relocated(node int, blur float32, round int, scratch *scratch) uint32 {
	row := l.row(node)
	if len(row) == 0 {
		return l.positions[node]
	}
	sources, total := scratch.sources[:0], float32(0)
	for _, link := range row {
		sources = append(sources, kernel.Source{Position: l.positions[link.to], Weight: link.weight})
		total += link.weight
	}
	scratch.sources = sources

	// With β = −2 the softplus is log(1 + d²/blur²). Neighbors are sampled evenly by weight.
	trials := scratch.trials.fill(l.positions[node], roughLog2(blur), -2)
	step := total / (lanes - 1)
	phase := float32(round*5%8) / 8 // differs by round, so that other neighbors are tried
	lane, reached := 1, step*phase
	for _, source := range sources {
		reached += source.Weight
		for reached >= step && lane < lanes {
			trials.Position[lane] = source.Position
			reached -= step
			lane++
		}
	}
	sums := &trials.sums
	kernel.SumPairs(sums, &trials.Trials, sources)
	best := 0
	for lane, cost := range &sums.Softplus {
		if cost < sums.Softplus[best] && distance(trials.Position[0], trials.Position[lane]) > 2*blur {
			best = lane
		}
	}
	return trials.Position[best]
}

// respace keeps the order and gives each cluster an arc in proportion to its size.
func (l *layout) respace() {
	before := 0.0
	for _, p := range l.sorter.sort(l.len(), func(node int) uint32 { return l.positions[node] }) {
		size := float64(l.size[p.node])
		l.positions[p.node] = uint32((before + size/2) / float64(l.nodes) * turn)
		before += size
	}
}
