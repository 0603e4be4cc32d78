package community

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A sweeper moves nodes between blocks. No two nodes of a side are neighbors, so given the other side's blocks
// they all choose at once, each against the counts without its own edges.
type sweeper struct {
	ctx     context.Context
	rng     *rand.Rand
	workers []chooser
	choices []int32 // by node
}

func newSweeper(ctx context.Context, b *blockGraph, rng *rand.Rand) *sweeper {
	return &sweeper{ctx: ctx, rng: rng, workers: parallel.PerWorker[chooser](), choices: make([]int32, b.nodes())}
}

// A chooser is one worker's scratch space.
type chooser struct {
	tally
	scores, ones []float32 // by block
	rows         []int32   // of the table
	factors      []float32 // for those rows
	offsets      [2]int64  // of the one sparse row that those make
	_            [64]byte  // keeps the next worker's tally off these fields' cache line
}

// A rule picks a node's block from the log probability of each, up to a constant. It may overwrite them.
type rule func(c *chooser, node int, own int32, uniform float32) int32

func likeliest(c *chooser, _ int, own int32, _ float32) int32 {
	best := int(own)
	for at := 0; ; at++ {
		at += kernel.FirstAbove(c.scores[best], c.scores[at:])
		if at == len(c.scores) {
			return int32(best)
		}
		best = at
	}
}

// drawn is a step of Gibbs sampling. It leaves the probabilities in the scores.
func drawn(c *chooser, node int, own int32, uniform float32) int32 {
	best := likeliest(c, node, own, 0)
	kernel.Axpy(-c.scores[best], c.ones, c.scores)
	kernel.Exp(c.scores, c.scores)
	kernel.Scale(1/kernel.Dot(c.scores, c.ones), c.scores, c.scores)
	uniform -= c.scores[best]
	for block := 0; block < len(c.scores) && uniform > 0; block++ {
		if block == int(best) {
			continue
		}
		uniform -= c.scores[block]
		if uniform <= 0 {
			return int32(block)
		}
	}
	return best
}

// sweep lets every node pick its block, the top side first. No block is left empty.
func (w *sweeper) sweep(s *blocking, pick rule) {
	for _, side := range sides {
		table, first, seed := s.scoreTable(side), s.first[side], w.rng.Uint64()
		err := parallel.For(w.ctx, s.first[side+1]-first, 1+s.grain()/4, func(worker, lo, hi int) {
			c, random := &w.workers[worker], rand.NewPCG(seed, uint64(lo))
			c.reserve(s.count(side.Other()))
			if len(c.scores) != table.Cols {
				c.scores, c.ones = make([]float32, table.Cols), slices.Repeat([]float32{1}, table.Cols)
			}
			for node := first + lo; node < first+hi; node++ {
				w.choices[node] = s.labels[node]
				if len(s.arcs[node]) > 0 {
					c.score(s, side, node, table)
					w.choices[node] = pick(c, node, s.labels[node], float32(random.Uint64()>>40)*0x1p-24)
				}
			}
		})
		if err != nil {
			return
		}
		for node := first; node < s.first[side+1]; node++ {
			own, chosen := s.labels[node], w.choices[node]
			// Rounding may leave a draw in the padding.
			if chosen != own && s.sizes[side][own] > 1 && int(chosen) < s.count(side) {
				s.move(side, node, chosen)
			}
		}
	}
}

// A scoreTable gives the log probability, up to a constant, that a node of a side is in block r. If it has
// d edges, nₜ of them to block t of the other side, that is
//
//	Σₜ nₜ ln ωᵣₜ − d ln Zᵣ + ln(size of r),   with ωᵣₜ = (eᵣₜ + α)/(xᵣₜ + α) and Zᵣ = Σₜ ωᵣₜ qₜ.
//
// Here e is the count between the blocks, x the count that their degrees predict, and q is t's share of all edges.
type scoreTable struct {
	// There is a column for each r, padded to whole vectors. There is a row for each t, and one for each other term.
	linalg.Matrix
	cells       []scoreCell // by r, then by t
	normalizers []float64   // Z
}

// A scoreCell has what is needed to take a node's own edges out of one affinity.
type scoreCell struct {
	edges          int
	logDenominator float32 // ln(x + α)
	perEdge        float32 // what one edge adds to Z
}

func (s *blocking) scoreTable(side bigraph.Side) *scoreTable {
	blocks, others := s.count(side), s.count(side.Other())
	table := &scoreTable{
		Matrix: linalg.NewMatrix(others+2, linalg.RoundUp(blocks)),
		cells:  make([]scoreCell, blocks*others), normalizers: make([]float64, blocks),
	}
	byDegree, bySize := table.Row(others), table.Row(others+1)
	for r := range bySize {
		bySize[r] = -math.MaxFloat32 // no node picks the padding
	}
	own, other := s.strides(side)
	parallel.Do(blocks, kernel.Lanes*(1+arcGrain/kernel.Lanes/others), func(_, lo, hi int) {
		for r := lo; r < hi; r++ {
			for t, degree := range s.degrees[side.Other()] {
				edges, share := s.between[r*own+t*other], float64(degree)/float64(s.edges)
				denominator := share*float64(s.degrees[side][r]) + s.shape
				cell := scoreCell{edges, float32(math.Log(denominator)), float32(share / denominator)}
				table.cells[r*others+t] = cell
				table.Data[t*table.Cols+r] = s.log(edges) - cell.logDenominator
				table.normalizers[r] += (float64(edges) + s.shape) * float64(cell.perEdge)
			}
			byDegree[r], bySize[r] = float32(-math.Log(table.normalizers[r])), s.log(s.sizes[side][r])
		}
	})
	return table
}

// score sets the scores of a node. That of its own block is worked out without the node.
func (c *chooser) score(s *blocking, side bigraph.Side, node int, table *scoreTable) {
	own, degree, others := int(s.labels[node]), float32(len(s.arcs[node])), s.count(side.Other())
	c.add(s.arcs[node], s.labels)
	c.rows = append(c.rows[:0], int32(others), int32(others+1))
	c.factors = append(c.factors[:0], degree, 1)
	cells, normalizer, ownScore := table.cells[own*others:], table.normalizers[own], float32(0)
	for _, t := range c.drain() {
		edges, cell := c.take(t), cells[t]
		c.rows, c.factors = append(c.rows, t), append(c.factors, edges)
		ownScore += edges * (s.log(cell.edges-int(edges)) - cell.logDenominator)
		normalizer -= float64(edges) * float64(cell.perEdge)
	}
	c.offsets[1] = int64(len(c.rows))
	kernel.Gather(c.scores, table.Data, table.Cols, c.offsets[:], c.rows, c.factors, nil)

	if size := s.sizes[side][own]; size > 1 { // a node that is alone stays, so its block keeps its full score
		c.scores[own] = ownScore - degree*log32(float32(normalizer)) + s.log(size-1)
	}
}
