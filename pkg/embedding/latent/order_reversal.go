package latent

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	randomStarts   = 8  // of the search on the coarsest level
	searchPasses   = 20 // of reversals from each start: more than it takes to converge
	reversalPasses = 2  // on each finer level, which inherits an order that is nearly right
	longestRun     = 16 // clusters; a longer fold is a short one on a coarser level
)

// search returns the positions of the cheapest layout found from several random ones.
func (l *level) search(ctx context.Context, nodes int) (best []uint32, err error) {
	rng := rand.New(rand.NewPCG(1, 1))
	least := float32(math.Inf(1))
	for range min(randomStarts, 1+nodes/16) {
		start := &layout{level: l, positions: make([]uint32, l.len()), nodes: nodes}
		for c := range start.positions {
			start.positions[c] = rng.Uint32()
		}
		start.respace()
		if err := start.unfold(ctx, searchPasses); err != nil {
			return nil, err
		}
		cost, blur := float32(0), start.blur()
		for c, position := range start.positions {
			for _, link := range l.row(c) {
				cost += link.weight * logDistance(position, start.positions[link.to], blur)
			}
		}
		if cost < least {
			best, least = start.positions, cost
		}
	}
	return best, nil
}

// blur is half the mean width of a cluster.
func (l *layout) blur() float32 { return turn / 2 / float32(l.len()) }

func logDistance(a, b uint32, blur float32) float32 { return roughLog2(distance(a, b) + blur) }

// unfold reverses runs of clusters where that lowers Σ w·log d, as the 2-opt heuristic does for a tour.
func (l *layout) unfold(ctx context.Context, passes int) error {
	order := l.sorter.sort(l.len(), func(c int) uint32 { return l.positions[c] })
	r := reverser{layout: l, order: order, signs: slices.Repeat([]float32{1}, l.len())}
	for improved := true; improved && passes > 0; passes-- {
		improved = false
		for i := range r.order {
			if i%256 == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			for width := range 2 {
				if first, end := r.bestRun(i, i+width); end-first > 1 && r.reverse(first, end) {
					improved = true
				}
			}
		}
	}
	return nil
}

// A reverser names runs of clusters by their first rank and the rank past their last.
// Ranks wrap around.
type reverser struct {
	*layout
	order []place
	signs []float32 // −1 in the run being priced, and 1 elsewhere
}

func (r *reverser) at(rank int) *int32 { return &r.order[(rank+len(r.order))%len(r.order)].node }

// boundary is where the arc of a rank begins.
func (r *reverser) boundary(rank int) uint32 {
	c := *r.at(rank)
	return r.positions[c] - uint32(r.size[c])*(turn/2/uint32(r.nodes))
}

// bestRun grows a run evenly about its middle, and returns the stage at which
// mirroring it there gains most. One pass over the links prices every stage.
func (r *reverser) bestRun(first, end int) (bestFirst, bestEnd int) {
	mirror := r.boundary(first) + r.boundary(end) // twice the middle
	middle := r.boundary(first) + (r.boundary(end)-r.boundary(first))/2
	change, least := float32(0), float32(0)
	if end > first {
		change = r.extend(*r.at(first), mirror)
	}
	for end-first < min(longestRun, r.len()-2) {
		if middle-r.positions[*r.at(first - 1)] < r.positions[*r.at(end)]-middle {
			first--
			change += r.extend(*r.at(first), mirror)
		} else {
			change += r.extend(*r.at(end), mirror)
			end++
		}
		if change < least && end-first > 1 {
			bestFirst, bestEnd, least = first, end, change
		}
	}
	r.release(first, end)
	return bestFirst, bestEnd
}

// extend adds a cluster to the run, and returns what that adds to the cost of mirroring
// the run. A link with both ends inside keeps its length, so its term is taken back.
func (r *reverser) extend(c int32, mirror uint32) (change float32) {
	positions, signs := r.positions, r.signs
	position, blur := positions[c], r.blur()
	for _, link := range r.row(int(c)) {
		other := positions[link.to]
		stretch := logDistance(mirror-position, other, blur) - logDistance(position, other, blur)
		change += signs[link.to] * link.weight * stretch
	}
	signs[c] = -1
	return change
}

func (r *reverser) release(first, end int) {
	for rank := first; rank < end; rank++ {
		r.signs[*r.at(rank)] = 1
	}
}

// reverse mirrors a run within its own arc if that costs less, and reports whether it did.
func (r *reverser) reverse(first, end int) bool {
	mirror, change := r.boundary(first)+r.boundary(end), float32(0)
	for rank := first; rank < end; rank++ {
		change += r.extend(*r.at(rank), mirror)
	}
	r.release(first, end)
	if change >= 0 {
		return false
	}
	for rank := first; rank < end; rank++ {
		r.positions[*r.at(rank)] = mirror - r.positions[*r.at(rank)]
	}
	for last := end - 1; first < last; first, last = first+1, last-1 {
		*r.at(first), *r.at(last) = *r.at(last), *r.at(first)
	}
	return true
}
