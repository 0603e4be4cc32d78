package model

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// BlockModel is a degree-corrected block model with planted groups. Each side is divided at random into
// blocks of equal size, and block r on top goes with block r at the bottom. Two nodes are joined with
// probability μκλ/(1 + μκλ), where μ has one value within a block and another between blocks.
type BlockModel struct {
	N, M        int     // the numbers of top and bottom nodes
	Top, Bottom Law     // of the hidden variables
	Blocks      int     // 1 gives the soft configuration model
	Mixing      float64 // the expected share of edges between blocks; at 1 − 1/Blocks they play no part
	MeanDegree  float64 // the expected mean top degree; 0 for Top.Mean()
}

// BlockNodes are the hidden variables and the blocks of one side, by node number.
type BlockNodes struct {
	Kappa []float64
	Block []int32
}

// A BlockNetwork is a sampled graph with the true blocks of its nodes.
type BlockNetwork struct {
	Graph       *bigraph.Graph
	Top, Bottom BlockNodes
}

// Sample draws a network.
func (m BlockModel) Sample(ctx context.Context, options Options) (*BlockNetwork, error) {
	degrees := Model{N: m.N, M: m.M, Top: m.Top, Bottom: m.Bottom, MeanDegree: m.MeanDegree}
	kappas, edges, err := drawHidden(ctx, degrees, 1, options.Seed)
	if err != nil {
		return nil, err
	}
	within, between, err := m.tune(kappas, edges)
	if err != nil {
		return nil, err
	}
	top := BlockNodes{kappas[bigraph.Top], m.assignBlocks(m.N, stream(options.Seed, topAngles, 0))}
	bottom := BlockNodes{kappas[bigraph.Bottom], m.assignBlocks(m.M, stream(options.Seed, bottomAngles, 0))}

	all, byBlock := heaviestFirst(bottom.Kappa), make([][]candidate, m.Blocks)
	for _, c := range all {
		byBlock[bottom.Block[c.node]] = append(byBlock[bottom.Block[c.node]], c)
	}
	g, err := connectRows(ctx, m.N, m.M, options, func(sampler *rowSampler, node int) {
		kappa, block := top.Kappa[node], top.Block[node]
		sampler.join(node, byBlock[block], func(c candidate) (p, laterBound float64) {
			p = oddsToProbability(within * kappa * c.lambda)
			return p, p
		})
		sampler.join(node, all, func(c candidate) (p, laterBound float64) {
			p = oddsToProbability(between * kappa * c.lambda)
			if bottom.Block[c.node] == block {
				return 0, p
			}
			return p, p
		})
	})
	if err != nil {
		return nil, err
	}
	return &BlockNetwork{g, top, bottom}, nil
}

func oddsToProbability(odds float64) float64 { return odds / (1 + odds) }

// tune finds the two values of μ that give so many edges, on average over the assignments of nodes to blocks.
func (m BlockModel) tune(kappas [2][]float64, edges float64) (within, between float64, err error) {
	if most := min(m.N, m.M); m.Blocks < 1 || m.Blocks > most {
		return 0, 0, fmt.Errorf("there are %d blocks: there must be from 1 to %d, the smaller side's size",
			m.Blocks, most)
	}
	if !(m.Mixing >= 0 && m.Mixing <= 1) {
		return 0, 0, fmt.Errorf("the mixing is %v: it is a share of the edges, from 0 to 1", m.Mixing)
	}
	if m.Blocks == 1 {
		m.Mixing = 0
	}
	ofAllPairs := edgesByMu(kappas[bigraph.Top], kappas[bigraph.Bottom], oddsToProbability)
	muFor := func(shareOfEdges, shareOfPairs float64) (float64, error) {
		if shareOfEdges == 0 {
			return 0, nil
		}
		expected := func(mu float64) float64 { return shareOfPairs * ofAllPairs(mu) }
		return tuneMu(1/edges, shareOfEdges*edges, expected)
	}
	pairsWithin := 1 / float64(m.Blocks)
	within, withinErr := muFor(1-m.Mixing, pairsWithin)
	between, betweenErr := muFor(m.Mixing, 1-pairsWithin)
	if withinErr != nil || betweenErr != nil {
		return 0, 0, fmt.Errorf("%d blocks with a mixing of %v cannot hold %.6g edges: lower the mean degree",
			m.Blocks, m.Mixing, edges)
	}
	return within, between, nil
}

func (m BlockModel) assignBlocks(nodes int, random *source) []int32 {
	blocks := make([]int32, nodes)
	for node, place := range rand.New(random).Perm(nodes) {
		blocks[node] = int32(place % m.Blocks)
	}
	return blocks
}
