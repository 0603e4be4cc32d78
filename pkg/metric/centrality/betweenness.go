package centrality

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// Betweenness sums, over all pairs of other nodes, the share of their shortest paths that pass through
// a node. It is divided by the most that a node of that side could have (Borgatti and Everett).
//
// The standard error of an estimate tends to be too small, most of all for a low score, since
// a sample can miss the few sources that give a node much of its betweenness.
func Betweenness(ctx context.Context, g *bigraph.Graph, options PathOptions) (Scores, error) {
	const stepsPerUnit = 6 // a search takes from 4, on DBLP, to 12, on Gowalla
	p, err := newPathGraph(g)
	if err != nil {
		return Scores{}, err
	}
	sources, err := p.pickSources(options, stepsPerUnit)
	if err != nil {
		return Scores{}, err
	}
	folded := foldLeaves(p)
	sums, squares, err := folded.sumDependencies(ctx, sources, options)
	if err != nil {
		return Scores{}, err
	}
	if total := floats.Sum(sums); math.IsNaN(total) || math.IsInf(total, 0) {
		return Scores{}, fault.Errorf("two nodes have more than 10³⁰⁸ shortest paths, which are too many to count%.0w",
			&fault.TooLargeError{What: "shortest paths between two nodes", Limit: math.MaxFloat64})
	}
	most := [2]float64{maxBetweenness(g.NumTop(), g.NumBottom()), maxBetweenness(g.NumBottom(), g.NumTop())}
	return p.scores(func(c component, node int32) (float64, float64) {
		total, stdErr := c.estimate(sums[node], squares[node])
		return (total + folded.leafPairs(c, node)) / most[p.side(node)], stdErr / most[p.side(node)]
	}), nil
}

// maxBetweenness is the largest betweenness on a side of own nodes, or 1 if that is 0.
func maxBetweenness(own, other int) float64 {
	if other == 0 {
		return 1
	}
	m, s, t := float64(other), float64((own-1)/other), float64((own-1)%other)
	return max(1, (m*m*(s+1)*(s+1)+m*(s+1)*(2*t-s-1)-t*(2*s-t+3))/2)
}

// sumDependencies adds up each node's dependency on each source, and the squares of those.
func (f *foldedGraph) sumDependencies(ctx context.Context, sources []int32,
	options PathOptions,
) (sums, squares []float64, err error) {
	const bytesPerNode = 44
	searches := make([]*pathCounter, parallel.Workers())
	err = memory.Check("finding betweenness", bytesPerNode*float64(len(f.original))*float64(len(searches)))
	if err != nil {
		return nil, nil, err
	}
	sums, squares = make([]float64, len(f.original)), make([]float64, len(f.original))
	sourcesAt := make([]float64, len(f.original))
	for _, source := range sources {
		sourcesAt[f.anchors[source]]++
	}
	all := f.chunks(sourcesAt)
	done := options.Progress.Counter("counting shortest paths", len(all))

	// Each thread takes a chunk, and the chunks' sums are added in order, whatever the number of threads.
	for chunks := range slices.Chunk(all, len(searches)) {
		err := parallel.For(ctx, len(chunks), 1, func(_, i, _ int) {
			if searches[i] == nil {
				searches[i] = newPathCounter(f)
			}
			for _, anchor := range chunks[i] {
				if ctx.Err() == nil {
					searches[i].run(anchor, sourcesAt[anchor])
				}
			}
			done.Add(1)
		})
		if err != nil {
			return nil, nil, err
		}
		for _, s := range searches[:len(chunks)] {
			floats.Add(sums, s.sums)
			floats.Add(squares, s.squares)
			clear(s.sums)
			clear(s.squares)
		}
	}
	return sums, squares, nil
}

// chunks lists the anchors that stand for any source, in runs of about equal work.
func (f *foldedGraph) chunks(sourcesAt []float64) (chunks [][]int32) {
	// A chunk takes some milliseconds, and many times as long as adding its sums to the total.
	const minWork, workPerNode = 4e6, 32
	goal := max(minWork, workPerNode*float64(len(f.original)))
	work := goal
	for _, c := range f.components {
		for node := c.first; node < c.end; node++ {
			if sourcesAt[node] == 0 {
				continue
			}
			if work >= goal {
				chunks, work = append(chunks, nil), 0
			}
			chunks[len(chunks)-1] = append(chunks[len(chunks)-1], node)
			work += f.searchSize(c)
		}
	}
	return chunks
}
