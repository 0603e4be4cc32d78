package model

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/model/internal/fermi"
)

// Connect joins each top and bottom node independently, with [Sphere.Probability]. Up to about four
// dimensions it takes time nearly linear in the nodes and edges. In many more, it takes the cosine of most pairs.
func (s *Sphere) Connect(ctx context.Context, options Options) (*bigraph.Graph, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	if err := checkEdgesFit(len(s.Top.Kappa), len(s.Bottom.Kappa), s.Dim, s.Mu, s.edgesByMu); err != nil {
		return nil, err
	}
	tops, topErr := newKDTrees(ctx, s.Top)
	bottoms, bottomErr := newKDTrees(ctx, s.Bottom)
	if err := cmp.Or(topErr, bottomErr); err != nil {
		return nil, err
	}

	tasks, table := planBoxPairs(tops, bottoms), newChordTable(s.linkLaw(), s.Mu)
	samplers := parallel.PerWorker[*boxSampler]()
	edges := newEdgeSet(len(s.Top.Kappa), len(s.Bottom.Kappa), len(tasks))
	done := options.Progress.Counter("connecting", len(tasks))
	err := parallel.For(ctx, len(tasks), 1, func(worker, i, _ int) {
		if samplers[worker] == nil {
			samplers[worker] = &boxSampler{ctx: ctx, chordTable: table}
			samplers[worker].rng = rand.New(&samplers[worker].random)
		}
		sampler, task := samplers[worker], tasks[i]
		sampler.tops, sampler.bottoms = task.tops, task.bottoms
		sampler.random, sampler.found = *stream(options.Seed, connecting, i), sampler.found[:0]
		sampler.join(task.topBox, task.bottomBox)
		edges.put(worker, i, sampler.found)
		done.Add(1)
	})
	if err != nil {
		return nil, err
	}
	return edges.graph(ctx)
}

// A boxPair is the task of drawing the edges between two boxes.
type boxPair struct {
	tops, bottoms     *kdTree
	topBox, bottomBox int
}

// planBoxPairs cuts the larger of each two trees into boxes, to be joined to the whole of the smaller.
func planBoxPairs(tops, bottoms []*kdTree) (tasks []boxPair) {
	const leastSize, mostPieces = 1024, 64 // nodes in a box, and about how many boxes to a tree
	pieces := func(t *kdTree) []int { return t.cover(0, max(leastSize, len(t.nodes)/mostPieces)) }
	for _, top := range tops {
		for _, bottom := range bottoms {
			if len(top.nodes) >= len(bottom.nodes) {
				for _, box := range pieces(top) {
					tasks = append(tasks, boxPair{top, bottom, box, 0})
				}
			} else {
				for _, box := range pieces(bottom) {
					tasks = append(tasks, boxPair{top, bottom, 0, box})
				}
			}
		}
	}
	return tasks
}

// A chordTable bounds x·κλ by the squared chord between two nodes, which saves an arcsine and a power.
type chordTable struct {
	*boundTable
	law  linkLaw
	mu   float64
	farX float64 // the x at which the probability is farProbability
	// A squared chord c has x·κλ from steps[i] to steps[i+1], where i is cellOf(c·chordScale).
	steps [cellCount + 1]float64
}

// chordScale moves squared chords, which reach 4, to the top of the range that cellOf divides.
const chordScale = 0x1p45

func newChordTable(law linkLaw, mu float64) *chordTable {
	t := &chordTable{boundTable: newBoundTable(law.steepness), law: law, mu: mu}
	t.farX = math.Pow(1/farProbability-1, 1/law.steepness)
	t.steps[0] = law.remoteness(0) / mu
	for i := 1; i < len(t.steps); i++ {
		t.steps[i] = law.remoteness(angleOfChord(chordOfStep(i))) / mu
	}
	return t
}

func chordOfStep(step int) float64 {
	return math.Float64frombits(uint64(firstCell+step)<<cellShift) / chordScale
}

// bound is the cell whose upper value no pair exceeds, at this squared chord or more and this 1/κλ or more.
func (t *chordTable) bound(chord, inverse float64) *cell {
	return &t.cells[cellOf(t.steps[cellOf(chord*chordScale)]*inverse)]
}

// joins reports whether a pair's probability exceeds u.
func (t *chordTable) joins(chord, inverse, u float64) bool {
	if u < t.cells[cellOf(t.steps[cellOf(chord*chordScale)+1]*inverse)].lower {
		return true
	}
	return u < fermi.At(t.law.remoteness(angleOfChord(chord))/t.mu*inverse, t.law.steepness)
}

// A boxSampler descends two trees together. The gap between two boxes bounds the probability of all their
// pairs. Where that bound wastes little, it skips through the pairs geometrically and accepts each that it
// meets with the ratio of its probability to the bound. Elsewhere it splits the wider box.
type boxSampler struct {
	*chordTable
	ctx           context.Context
	tops, bottoms *kdTree
	random        source
	rng           *rand.Rand // on random
	found         []uint64
	cosines       []float32 // of a scan
}

// These set only the speed. In 2 to 16 dimensions it changes little with triesPerSplit from 4 to 16.
const (
	triesPerSplit = 16  // a split costs about as much as trying so many pairs
	looseness     = 4   // a bound within this factor of the farthest pair's probability is tight enough
	denseBound    = 0.3 // above it, trying every pair is faster than skipping
)

func (s *boxSampler) join(topBox, bottomBox int) {
	a, b := &s.tops.boxes[topBox], &s.bottoms.boxes[bottomBox]
	pairs, inverse := float64(a.size()*b.size()), a.leastInverse*b.leastInverse
	if pairs > nodeGrain && s.ctx.Err() != nil {
		return
	}
	nearest, farthest := s.chordsBetween(topBox, bottomBox)
	bound := s.bound(nearest, inverse)
	wasted := pairs * (bound.upper - looseness*s.bound(farthest, inverse).upper)
	tight := wasted <= triesPerSplit
	switch {
	case !tight && bound.upper > scanBound && s.scannable(a, b):
		s.scan(a, b)
	case tight || a.children == 0 && b.children == 0:
		if bound.upper > denseBound {
			s.tryAll(a, b)
		} else {
			s.trySome(a, b, bound)
		}
	case b.children == 0 || a.children != 0 && a.diagonal > b.diagonal:
		s.join(a.children, bottomBox)
		s.join(a.children+1, bottomBox)
	default:
		s.join(topBox, b.children)
		s.join(topBox, b.children+1)
	}
}

// chordsBetween bounds the squared chords between the nodes of two boxes.
func (s *boxSampler) chordsBetween(topBox, bottomBox int) (nearest, farthest float64) {
	topLeast, topGreatest := s.tops.cornersOf(topBox)
	bottomLeast, bottomGreatest := s.bottoms.cornersOf(bottomBox)
	for axis := range topLeast {
		above, below := topLeast[axis]-bottomGreatest[axis], bottomLeast[axis]-topGreatest[axis]
		gap, span := max(above, below, 0), min(above, below)
		nearest += gap * gap
		farthest += span * span
	}
	return nearest, min(farthest, 4)
}

func (s *boxSampler) tryAll(a, b *box) {
	for i := a.lo; i < a.hi; i++ {
		for j := b.lo; j < b.hi; j++ {
			s.try(i, j, s.random.uniform())
		}
	}
}

func (s *boxSampler) trySome(a, b *box, bound *cell) {
	s.skipThrough(a.size()*b.size(), bound.skipScale, func(pair int) {
		s.try(a.lo+pair/b.size(), b.lo+pair%b.size(), s.random.uniform()*bound.upper)
	})
}

// skipThrough visits each of so many pairs with one probability p, given as −1/ln(1 − p).
func (s *boxSampler) skipThrough(pairs int, skipScale float64, visit func(pair int)) {
	for pair := 0; ; pair++ {
		skip := s.rng.ExpFloat64() * skipScale
		if skip >= float64(pairs-pair) {
			return
		}
		pair += int(skip)
		visit(pair)
	}
}

// try joins the nodes at two positions if their probability exceeds u.
func (s *boxSampler) try(i, j int, u float64) {
	chord := squaredChord(s.tops.direction(i), s.bottoms.direction(j))
	inverse := s.tops.inverses[i] * s.bottoms.inverses[j]
	if u < s.bound(chord, inverse).upper && s.joins(chord, inverse, u) {
		s.found = append(s.found, edge(s.tops.nodes[i], s.bottoms.nodes[j]))
	}
}
