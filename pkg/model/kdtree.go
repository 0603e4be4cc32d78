package model

import (
	"context"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// leafSize is the most nodes in a leaf of a kdTree. Leaves of 16 made sampling at D = 2 a quarter slower.
const leafSize = 8

// A kdTree holds the nodes of one side whose hidden variables lie within a factor of 2, by direction.
type kdTree struct {
	width      int           // numbers in a direction
	nodes      []int32       // in the order of the leaves
	directions []float64     // of those nodes, end to end
	rounded    linalg.Matrix // the same in float32
	inverses   []float64     // 1/κ of those nodes
	boxes      []box         // the root comes first
	corners    []float64     // for each box, its least coordinates and then its greatest
}

// A box is a run of a tree's nodes that lie near each other.
type box struct {
	lo, hi       int     // the positions of its nodes
	children     int     // the first of its two halves; 0 for a leaf
	leastInverse float64 // of its heaviest node
	diagonal     float64 // squared
}

func (b *box) size() int { return b.hi - b.lo }

func (t *kdTree) direction(at int) []float64 { return t.directions[at*t.width:][:t.width] }

func (t *kdTree) cornersOf(box int) (least, greatest []float64) {
	both := t.corners[2*box*t.width:]
	return both[:t.width], both[t.width : 2*t.width]
}

// newKDTrees sorts the nodes that can have edges into a tree for each octave of their hidden variables.
func newKDTrees(ctx context.Context, nodes SphereNodes) ([]*kdTree, error) {
	unit := 1 / minKappa(nodes.Kappa)
	var trees []*kdTree
	for node, kappa := range nodes.Kappa {
		if kappa == 0 {
			continue
		}
		octave := max(0, math.Ilogb(kappa*unit))
		for len(trees) <= octave {
			trees = append(trees, &kdTree{width: len(nodes.Direction[node])})
		}
		t := trees[octave]
		t.nodes = append(t.nodes, int32(node))
		t.directions = append(t.directions, nodes.Direction[node]...)
		t.inverses = append(t.inverses, 1/kappa)
	}
	trees = slices.DeleteFunc(trees, func(t *kdTree) bool { return len(t.nodes) == 0 })
	return trees, parallel.For(ctx, len(trees), 1, func(_, i, _ int) {
		t := trees[i]
		t.addBox(0, len(t.nodes))
		t.split(ctx, 0)
		t.rounded = linalg.NewMatrix(len(t.nodes), t.width)
		for at, x := range t.directions {
			t.rounded.Data[at] = float32(x)
		}
	})
}

func (t *kdTree) addBox(lo, hi int) {
	t.corners = append(append(t.corners, t.direction(lo)...), t.direction(lo)...)
	least, greatest := t.cornersOf(len(t.boxes))
	for at := lo + 1; at < hi; at++ {
		for axis, x := range t.direction(at) {
			least[axis], greatest[axis] = min(least[axis], x), max(greatest[axis], x)
		}
	}
	t.boxes = append(t.boxes, box{
		lo: lo, hi: hi, leastInverse: slices.Min(t.inverses[lo:hi]), diagonal: squaredChord(least, greatest),
	})
}

// split cuts a box in two across the middle of its longest axis, and then its halves.
func (t *kdTree) split(ctx context.Context, number int) {
	b := t.boxes[number]
	if b.size() <= leafSize || b.size() > nodeGrain && ctx.Err() != nil {
		return
	}
	least, greatest := t.cornersOf(number)
	longest := 0
	for axis := range least {
		if greatest[axis]-least[axis] > greatest[longest]-least[longest] {
			longest = axis
		}
	}
	cut := t.partition(b.lo, b.hi, longest, (least[longest]+greatest[longest])/2)
	if cut == b.lo || cut == b.hi { // the nodes all lie in one place
		cut = (b.lo + b.hi) / 2
	}
	first := len(t.boxes)
	t.boxes[number].children = first
	t.addBox(b.lo, cut)
	t.addBox(cut, b.hi)
	t.split(ctx, first)
	t.split(ctx, first+1)
}

// partition puts first the nodes that lie below a value on an axis, and returns where the others start.
func (t *kdTree) partition(lo, hi, axis int, value float64) int {
	hi-- // the last position
	for {
		for lo <= hi && t.direction(lo)[axis] < value {
			lo++
		}
		for lo <= hi && t.direction(hi)[axis] >= value {
			hi--
		}
		if lo >= hi {
			return lo
		}
		t.swap(lo, hi)
		lo, hi = lo+1, hi-1
	}
}

func (t *kdTree) swap(i, j int) {
	t.nodes[i], t.nodes[j] = t.nodes[j], t.nodes[i]
	t.inverses[i], t.inverses[j] = t.inverses[j], t.inverses[i]
	a, b := t.direction(i), t.direction(j)
	for axis := range a {
		a[axis], b[axis] = b[axis], a[axis]
	}
}

// cover lists the largest boxes under a given one that have at most size nodes.
func (t *kdTree) cover(number, size int) []int {
	b := t.boxes[number]
	if b.size() <= size || b.children == 0 {
		return []int{number}
	}
	return append(t.cover(b.children, size), t.cover(b.children+1, size)...)
}
