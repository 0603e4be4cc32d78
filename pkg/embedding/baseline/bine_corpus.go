package baseline

import (
	"context"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/embedding/baseline/internal/sample"
	"github.com/twomode-go/twomode/pkg/embedding/baseline/internal/skipgram"
)

// A projectedCorpus holds BiNE's walks, each of which stays on one side.
type projectedCorpus struct {
	nodes
	walks   [][]int32
	visits  [][]visit // by node
	buckets []buckets // by node
}

type visit struct{ walk, at int32 }

// buckets are a node's places in four tables, each keyed by two MinHashes of its
// neighbors. Nodes of Jaccard similarity J share one with chance 1 − (1 − J²)⁴.
type buckets [4]uint32

// tries bounds each search by rejection, which in a small or complete graph may have no answer.
const tries = 16

func newProjectedCorpus(ctx context.Context, n nodes, maxWalks int, s *sample.Source) (*projectedCorpus, error) {
	c := &projectedCorpus{nodes: n, visits: make([][]visit, n.count), buckets: minHash(n, s)}
	central, err := hits(ctx, n)
	if err != nil {
		return nil, err
	}
	// (WWᵀ)ᵢⱼ is Σₖ wᵢₖ wⱼₖ: step to k by wᵢₖ times k's strength, and then to j by wⱼₖ.
	strengths := n.strengths()
	strongest := slices.Max(strengths)
	out := sample.NewWalker(n.reweighted(func(from, to, edge int) float64 {
		return max(1e-30, float64(n.Weight(edge))/strengths[from]*strengths[to]/strongest)
	}).Rows)
	back := sample.NewWalker(n.Rows)
	for node := 0; node < n.count && ctx.Err() == nil; node++ {
		for range min(n.degree(node), 1) * max(1, int(math.Ceil(float64(maxWalks)*central[node]))) {
			walk := []int32{int32(node)}
			for stays := 0; stays < tries; {
				last := walk[len(walk)-1]
				if next := back.Step(s, out.Step(s, last)); next == last {
					stays++
				} else if s.Float32() < 0.15 {
					break
				} else {
					walk, stays = append(walk, next), 0
				}
			}
			c.add(walk)
		}
	}
	return c, ctx.Err()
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
	for found, tried := 0, 0; found < 4 && tried < 4*tries; tried++ {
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
		for node := range hashes {
			hashes[node] = uint32(s.Uint64())
		}
		for node := range all {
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
func hits(ctx context.Context, n nodes) ([]float64, error) {
	central := slices.Repeat([]float64{1}, n.count)
	for round := 0; round < 60 && ctx.Err() == nil; round++ {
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
	return central, ctx.Err()
}
