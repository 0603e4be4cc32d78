package baseline

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/embedding/baseline/internal/skipgram"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/sample"
)

// A projectedCorpus holds BiNE's walks, each of which stays on one side.
type projectedCorpus struct {
	nodes
	outward *sample.Walker // steps to a neighbor in proportion to its degree
	walks   [][]int32
	visits  [][]visit // by node
	buckets []buckets // by node
}

type visit struct{ walk, at int32 }

// buckets are a node's places in four tables, each keyed by two MinHashes of its
// neighbors. Nodes of Jaccard similarity J share one with chance 1 − (1 − J²)⁴.
type buckets [4]uint32

// As in BiNE's paper.
const (
	stopChance    = 0.15
	bineNegatives = 4
)

// tries bounds each search by rejection, which in a small or complete graph may have no answer.
const tries = 16

func newProjectedCorpus(n nodes, maxWalks int, s *sample.Source) (*projectedCorpus, error) {
	const bytesAWalk = 48 + 24/stopChance
	c := &projectedCorpus{nodes: n, visits: make([][]visit, n.count), buckets: minHash(n, s)}
	central := hits(n)
	walks := float64(n.count) + float64(maxWalks)*floats.Sum(central)
	if err := cmp.Or(n.ctx.Err(), memory.Check("holding the walks of bine", bytesAWalk*walks)); err != nil {
		return nil, err
	}
	c.outward = sample.NewWalker(n.ctx, n.reweighted(func(_, to, _ int) float64 { return float64(n.degree(to)) }).Rows)
	for node := 0; node < n.count && n.ctx.Err() == nil; node++ {
		if n.degree(node) == 0 {
			continue
		}
		starts := max(1, int(math.Ceil(float64(maxWalks)*central[node])))
		for range starts {
			walk := []int32{int32(node)}
			for s.Float32() >= stopChance {
				next, found := c.step(s, walk[len(walk)-1])
				if !found {
					break
				}
				walk = append(walk, next)
			}
			c.add(walk)
		}
	}
	return c, n.ctx.Err()
}

// step draws uniformly from a node's neighbors in the projection. It draws a path
// of two edges uniformly, and keeps it only if it is the first path to its end.
// Among nodes that share very many neighbors it settles for the last one drawn.
func (c *projectedCorpus) step(s *sample.Source, from int32) (to int32, found bool) {
	for range 4 * tries {
		via := c.outward.Step(s, from)
		ends := c.neighbors(int(via))
		end := ends[s.IntN(len(ends))]
		if end == from {
			continue
		}
		to, found = end, true
		if !shareBelow(c.neighbors(int(from)), c.neighbors(int(to)), via) {
			break
		}
	}
	return to, found
}

// shareBelow reports whether two rising lists, which both hold limit, share a smaller value.
func shareBelow(a, b []int32, limit int32) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	for i := 0; a[i] < limit; i++ {
		if _, shared := slices.BinarySearch(b, a[i]); shared {
			return true
		}
	}
	return false
}

func (c *projectedCorpus) add(walk []int32) {
	for at, node := range walk {
		c.visits[node] = append(c.visits[node], visit{int32(len(c.walks)), int32(at)})
	}
	c.walks = append(c.walks, walk)
}

// targets returns a node with four of its side that share no bucket with it.
func (c *projectedCorpus) targets(s *sample.Source, node int32) skipgram.Targets {
	targets := skipgram.Alone(node)
	first, count := c.side(int(node))
	for found, tried := 0, 0; found < bineNegatives && tried < bineNegatives*tries; tried++ {
		if other := first + s.IntN(count); c.degree(other) > 0 && !c.buckets[node].meet(c.buckets[other]) {
			found++
			targets[found] = int32(other)
		}
	}
	return targets
}

func (a buckets) meet(b buckets) bool {
	return a[0] == b[0] || a[1] == b[1] || a[2] == b[2] || a[3] == b[3]
}

func minHash(n nodes, s *sample.Source) []buckets {
	all, hashes := make([]buckets, n.count), make([]uint32, n.count)
	for round := range 2 * len(buckets{}) {
		for node := range n.all() {
			hashes[node] = uint32(s.Uint64())
		}
		for node := range n.all() {
			least := uint32(math.MaxUint32)
			for _, neighbor := range n.neighbors(node) {
				least = min(least, hashes[neighbor])
			}
			all[node][round/2] ^= least
		}
	}
	return all
}

// hits returns the HITS centralities, scaled so that each side's largest is 1.
func hits(n nodes) []float64 {
	central := slices.Repeat([]float64{1}, n.count)
	const rounds = 60 // of power iteration, on the two sides in turn
	for round := 0; round < rounds && n.ctx.Err() == nil; round++ {
		first, count := n.side(round % 2 * n.tops)
		side := central[first : first+count]
		for i := range side {
			side[i] = 0
			for edge := n.Offsets[first+i]; edge < n.Offsets[first+i+1]; edge++ {
				side[i] += float64(n.Weight(int(edge))) * central[n.Neighbors[edge]]
			}
		}
		largest := slices.Max(side)
		for i := range side {
			side[i] /= largest
		}
	}
	return central
}
