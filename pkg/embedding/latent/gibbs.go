package latent

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A chain is a Gibbs sampler for the coordinates of one component. Given one
// side, the nodes of the other are independent, so they all move at once.
type chain struct {
	nodes    []kernel.Source // of the top side, then of the bottom
	arcShare []float32       // the share of the circle that each should have, up to a factor
	sides    [2]side
	parameters
	edgeLengths *edgeLengths
	rng         *rand.PCG
	tree        arcTree
	sorter      sorter
	samplers    []nodeSampler // one for each worker
}

// A side holds its nodes in the order in which they first lay around the circle,
// so that a node's neighbors are near each other in memory.
type side struct {
	nodes     []kernel.Source // LogScale is log₂ κ, times the stretch of the parameters
	spreads   []float32       // in positions, once the chain is finished
	numbers   []int32         // each node's number in the graph
	offsets   []int64
	neighbors []int32
	prior     *prior

	// typicalKappa is 1/√(mean 1/κ²) over the ends of edges on this side. An edge's Fisher
	// information about the position of its other end goes as 1/κ².
	typicalKappa float32
}

func (s *side) neighborsOf(node int32) []int32 { return s.neighbors[s.offsets[node]:s.offsets[node+1]] }

func newChain(
	ctx context.Context, g *bigraph.Graph, positions []uint32, priors [2]*prior, seed uint64,
) (*chain, error) {
	c := &chain{rng: rand.NewPCG(seed, 0), samplers: parallel.PerWorker[nodeSampler]()}
	c.nodes = make([]kernel.Source, len(positions))
	views := [2]*bigraph.Graph{g, g.Transpose()}
	var ranks [2][]int32
	for i, own := range [2][]uint32{positions[:g.NumTop()], positions[g.NumTop():]} {
		s := &c.sides[i]
		*s = side{nodes: c.nodes[i*g.NumTop():][:len(own)], numbers: make([]int32, len(own)), prior: priors[i]}
		s.spreads = make([]float32, len(own))
		ranks[i] = make([]int32, len(own))
		information := 0.0
		for rank, p := range c.sorter.sort(len(own), func(node int) uint32 { return own[node] }) {
			degree := views[i].Degree(int(p.node))
			s.nodes[rank] = kernel.Source{Position: p.position, LogScale: s.prior.start[degree], Weight: 1}
			s.numbers[rank], ranks[i][p.node] = p.node, int32(rank)
			information += float64(degree) * math.Exp2(-2*float64(s.nodes[rank].LogScale))
		}
		s.typicalKappa = float32(math.Sqrt(float64(g.NumEdges()) / information))
	}
	for i, view := range views {
		s := &c.sides[i]
		s.offsets, s.neighbors = make([]int64, 1, len(s.nodes)+1), make([]int32, 0, g.NumEdges())
		for rank, number := range s.numbers {
			if rank%cancelEvery == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			for _, neighbor := range view.Neighbors(int(number)) {
				s.neighbors = append(s.neighbors, ranks[1-i][neighbor])
			}
			s.offsets = append(s.offsets, int64(len(s.neighbors)))
		}
	}
	c.setArcShares()
	return c, nil
}

// A pass says what a visit to each node of one side does.
type pass struct {
	side      bigraph.Side
	precision precision
	visit     func(n *nodeSampler, node int32)
}

// chunk is how many nodes make a task: fewer where each has very many edges.
func (s *side) chunk() int {
	const mostNodes, mostEdges = 128, 1 << 15
	return min(mostNodes, 1+mostEdges*len(s.nodes)/len(s.neighbors))
}

// run visits the nodes in order around the circle, so that runs of them share an
// interaction list. It returns the sum of the visits' log-likelihoods on the stencil of β and μ.
func (c *chain) run(ctx context.Context, p pass) (tally [lanes]float64, err error) {
	own, other := &c.sides[p.side], &c.sides[1-p.side]
	c.tree.build(other.nodes, c.beta)
	order := c.sorter.sort(len(own.nodes), func(node int) uint32 { return own.nodes[node].Position })
	chunk := own.chunk()
	tallies := make([][lanes]float64, parallel.Chunks(len(order), chunk))
	seed := c.rng.Uint64()
	err = parallel.For(ctx, len(order), chunk, func(worker, lo, hi int) {
		sampler := &c.samplers[worker]
		sampler.begin(c, p, seed, lo)
		for _, place := range order[lo:hi] {
			sampler.gather(place.node)
			p.visit(sampler, place.node)
		}
		tallies[lo/chunk] = sampler.tally
	})
	for _, part := range tallies {
		floats.Add(tally[:], part[:])
	}
	return tally, err
}
