package centrality

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/progress"
)

// PathOptions are the settings of [Closeness] and [Betweenness], which search the graph from one
// source node after another.
type PathOptions struct {
	// Sources is the most sources in each component, from 2 up. A larger component gets a random
	// sample of them, and so estimates. 0 takes every node if that needs under about half a
	// minute of one core, and otherwise a sample that needs about ten seconds.
	Sources int

	Seed     uint64 // picks the sample
	Progress progress.Func
}

// The default of Sources, in steps of about a nanosecond.
const (
	exactBudget  = 3e10
	sampleBudget = 1e10
	minSources   = 256 // for the standard error to be trusted, however large the graph
)

// A pathGraph has both sides in one numbering. That is breadth-first order, which keeps
// each component together and puts the nodes of a search's level near each other in memory.
type pathGraph struct {
	offsets    []int64
	neighbors  []int32
	original   []int32 // a node's number in the graph, with the bottom nodes counted on from the top ones
	tops       int
	components []component
}

// A component is a range of nodes.
type component struct {
	first, end int32
	tops       int
	sources    int // how many of its nodes are searched from
}

func (c component) size() int { return int(c.end - c.first) }

func newPathGraph(g *bigraph.Graph) (*pathGraph, error) {
	tops, nodes := g.NumTop(), g.NumTop()+g.NumBottom()
	if nodes > math.MaxInt32 {
		return nil, &fault.TooLargeError{What: "nodes for shortest paths", Size: float64(nodes), Limit: math.MaxInt32}
	}
	p := &pathGraph{tops: tops, offsets: make([]int64, 1, nodes+1), neighbors: memory.Make[int32](2 * g.NumEdges())[:0]}
	const unseen = -1
	numbers, back := slices.Repeat([]int32{unseen}, nodes), g.Transpose()
	number := func(node int) int32 {
		if numbers[node] == unseen {
			numbers[node] = int32(len(p.original))
			p.original = append(p.original, int32(node))
		}
		return numbers[node]
	}
	for root := range nodes {
		if numbers[root] != unseen {
			continue
		}
		c := component{first: number(root)}
		for c.end = c.first; int(c.end) < len(p.original); c.end++ {
			view, row, firstNeighbor := g, int(p.original[c.end]), tops
			if row >= tops {
				view, row, firstNeighbor = back, row-tops, 0
			} else {
				c.tops++
			}
			for _, neighbor := range view.Neighbors(row) {
				p.neighbors = append(p.neighbors, number(firstNeighbor+int(neighbor)))
			}
			p.offsets = append(p.offsets, int64(len(p.neighbors)))
		}
		p.components = append(p.components, c)
	}
	return p, nil
}

func (p *pathGraph) row(node int32) []int32 { return p.neighbors[p.offsets[node]:p.offsets[node+1]] }

func (p *pathGraph) side(node int32) bigraph.Side {
	if int(p.original[node]) < p.tops {
		return bigraph.Top
	}
	return bigraph.Bottom
}

// searchSize is the nodes and the edge ends that a search of a component passes.
func (p *pathGraph) searchSize(c component) float64 {
	return float64(c.size()) + float64(p.offsets[c.end]-p.offsets[c.first])
}

func (p *pathGraph) componentOf(node int32) component {
	return p.components[sort.Search(len(p.components), func(i int) bool { return p.components[i].end > node })]
}

// pickSources draws each component's sources without replacement, and returns all in rising order.
// A search takes the given steps for each unit of its searchSize.
func (p *pathGraph) pickSources(options PathOptions, steps float64) ([]int32, error) {
	limit := options.Sources
	if limit < 0 || limit == 1 {
		return nil, fault.Errorf("%v is %d: a standard error needs at least 2", fault.Setting{Option: "Sources"}, limit)
	}
	if limit == 0 {
		limit = p.affordableSources(steps)
	}
	var sources []int32
	rng := rand.New(rand.NewPCG(options.Seed, 0))
	for i, c := range p.components {
		wanted := min(limit, c.size())
		p.components[i].sources = wanted
		for node := c.first; node < c.end; node++ {
			if rng.IntN(int(c.end-node)) < wanted { // Knuth's selection sampling
				sources = append(sources, node)
				wanted--
			}
		}
	}
	return sources, nil
}

func (p *pathGraph) affordableSources(steps float64) int {
	work := func(limit int) (sum float64) {
		for _, c := range p.components {
			sum += steps * float64(min(limit, c.size())) * p.searchSize(c)
		}
		return sum
	}
	if nodes := len(p.original); work(nodes) > exactBudget {
		return max(minSources, sort.Search(nodes, func(limit int) bool { return work(limit) > sampleBudget }))
	}
	return math.MaxInt
}

// estimate scales a sum over a component's sources up to all its nodes. It takes the
// standard error from the sum of squares, with the correction for a finite population.
func (c component) estimate(sum, squares float64) (total, stdErr float64) {
	nodes, sources := float64(c.size()), float64(c.sources)
	if nodes == sources {
		return sum, 0
	}
	variance := max(squares-sum*sum/sources, 0) / (sources - 1)
	return sum * nodes / sources, nodes * math.Sqrt((1-sources/nodes)*variance/sources)
}

// scores collects a score for each node under the graph's own numbers.
func (p *pathGraph) scores(score func(c component, node int32) (value, stdErr float64)) Scores {
	values, stdErrs, sampled := make([]float64, len(p.original)), make([]float64, len(p.original)), false
	for _, c := range p.components {
		sampled = sampled || c.sources < c.size()
		for node := c.first; node < c.end; node++ {
			values[p.original[node]], stdErrs[p.original[node]] = score(c, node)
		}
	}
	s := Scores{Top: values[:p.tops:p.tops], Bottom: values[p.tops:]}
	if sampled {
		s.TopStdErr, s.BottomStdErr = stdErrs[:p.tops:p.tops], stdErrs[p.tops:]
	}
	return s
}

// indicator is 1 for true and 0 for false, without a branch to mispredict.
func indicator(b bool) int {
	if b {
		return 1
	}
	return 0
}
