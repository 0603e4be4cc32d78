package community

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/progress"
)

// BlockOptions are the settings of [FitBlocks]. The zero value is the default.
type BlockOptions struct {
	K        int // the number of blocks on each side; 0 chooses each side's by the description length
	Seed     uint64
	Progress progress.Func // nil for none
}

// A BlockModel is a fitted degree-corrected block model. Each side has blocks of its own. The expected number
// of edges between top node i and bottom node j, whose degrees are kᵢ and dⱼ in a graph of E edges, is
//
//	kᵢdⱼ/E · Σ Membership[Top][i][r] · Affinity[r][s] · Membership[Bottom][j][s], over all blocks r and s.
type BlockModel struct {
	// Partition has each node in its likeliest block. A top block and a bottom block share a
	// community if they are joined by more edges than their degrees explain, the largest excess first.
	// If K was not given, the nodes of a small block with no counterpart join other communities.
	*Partition

	Blocks     [2]int         // by side: the number of blocks
	Membership [2][][]float32 // by side, node and block: the posterior probability that the node is in the block
	Affinity   [][]float64    // by top block and bottom block; above 0, and 1 where only the degrees matter

	// BitsSaved is how much shorter the blocks make the graph's description than the degrees alone do.
	// It is 0 for one block a side, and below 0 for blocks that the graph does not support.
	BitsSaved float64

	degrees [2][]int
	edges   int
}

// FitBlocks fits a degree-corrected block model to the edges of g, without their weights. Unlike a module, a
// block is any group of nodes that link alike, and a network with no structure gets one block a side.
func FitBlocks(ctx context.Context, g *bigraph.Graph, options BlockOptions) (*BlockModel, error) {
	if err := checkCount(g, options.K, MaxBlocks); err != nil {
		return nil, err
	}
	search, err := newBlockSearch(ctx, g, options)
	if err != nil {
		return nil, err
	}
	var best *blocking
	if options.K > 0 {
		best = search.withCount(options.K)
	} else if best, err = search.chooseCount(g, options); err != nil {
		return nil, err
	}
	m := &BlockModel{
		Blocks: [2]int{best.count(bigraph.Top), best.count(bigraph.Bottom)}, BitsSaved: 0 - best.length()/math.Ln2,
		degrees: [2][]int{g.Degrees(bigraph.Top), g.Degrees(bigraph.Bottom)}, edges: g.NumEdges(),
	}
	cells := g.NumTop()*m.Blocks[bigraph.Top] + g.NumBottom()*m.Blocks[bigraph.Bottom]
	if err := memory.Check("holding the nodes' memberships", 4*float64(cells)); err != nil {
		return nil, err
	}
	between := m.average(search.sweeper, best)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	excess := m.setAffinity(between, best.shape)
	labels := m.communities(excess)
	if options.K == 0 {
		m.dissolve(search.network, labels, satellites(best, excess))
	}
	m.Partition = newPartition(g, labels)
	return m, nil
}

// checkCount checks a number of groups that each side is to have.
func checkCount(g *bigraph.Graph, k, limit int) error {
	if g.NumEdges() == 0 {
		return errors.New("the network has no edge")
	}
	setting := fault.Setting{Option: "K"}
	if k < 0 || k > limit {
		return fault.Errorf("%v is %d: it must be from 1 to %d", setting, k, limit)
	}
	for _, side := range sides {
		linked := slices.DeleteFunc(g.Degrees(side), func(degree int) bool { return degree == 0 })
		if k > len(linked) {
			return fault.Errorf("%v is %d, and only %d %v nodes have an edge: ask for fewer",
				setting, k, len(linked), side)
		}
	}
	return nil
}

// average samples blockings from the posterior by Gibbs sweeps. It sets the memberships to the mean of each
// node's conditional probabilities, and returns the mean counts between blocks.
func (m *BlockModel) average(w *sweeper, s *blocking) (between []float64) {
	const burnIn, samples = 5, 20 // sweeps
	for side, blocks := range m.Blocks {
		m.Membership[side] = slices.Collect(slices.Chunk(make([]float32, len(m.degrees[side])*blocks), blocks))
	}
	for range burnIn {
		w.sweep(s, drawn)
	}
	rows := slices.Concat(m.Membership[:]...)
	record := func(c *chooser, node int, own int32, uniform float32) int32 {
		block := drawn(c, node, own, uniform)
		kernel.Axpy(1.0/samples, c.scores[:len(rows[node])], rows[node])
		return block
	}
	between = make([]float64, len(s.between))
	for range samples {
		w.sweep(s, record)
		for at, edges := range s.between {
			between[at] += float64(edges) / samples
		}
	}

	// A node with no edge has the prior: each block by its size.
	for side, sizes := range s.sizes {
		prior := make([]float32, len(sizes))
		for block, size := range sizes {
			prior[block] = float32(size)
		}
		kernel.Scale(1/kernel.Dot(prior, slices.Repeat([]float32{1}, len(prior))), prior, prior)
		for node, degree := range m.degrees[side] {
			if degree == 0 {
				copy(m.Membership[side][node], prior)
			}
		}
	}
	return between
}

// setAffinity sets each affinity to its posterior mean, and returns the edges beyond those that degrees predict.
func (m *BlockModel) setAffinity(between []float64, shape float64) (excess [][]float64) {
	m.Affinity = slices.Collect(slices.Chunk(between, m.Blocks[bigraph.Bottom]))
	tops, bottoms := make([]float64, m.Blocks[bigraph.Top]), make([]float64, m.Blocks[bigraph.Bottom])
	for r, row := range m.Affinity {
		for s, edges := range row {
			tops[r] += edges
			bottoms[s] += edges
		}
	}
	for r, row := range m.Affinity {
		excess = append(excess, make([]float64, len(row)))
		for s, edges := range row {
			expected := tops[r] * bottoms[s] / float64(m.edges)
			row[s] = (edges + shape) / (expected + shape)
			excess[r][s] = edges - expected
		}
	}
	return excess
}

// Expected is the expected number of edges between two nodes. Where it is small, it is the chance of an edge.
func (m *BlockModel) Expected(top, bottom int) float64 {
	const negligible = 1e-9
	affinity := 0.0
	for r, topShare := range m.Membership[bigraph.Top][top] {
		if topShare < negligible {
			continue
		}
		for s, bottomShare := range m.Membership[bigraph.Bottom][bottom] {
			affinity += float64(topShare) * m.Affinity[r][s] * float64(bottomShare)
		}
	}
	k, d := m.degrees[bigraph.Top][top], m.degrees[bigraph.Bottom][bottom]
	return affinity * float64(k) * float64(d) / float64(m.edges)
}
