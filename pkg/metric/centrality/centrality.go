// Package centrality says which nodes of a bipartite network matter most, on both sides at once.
//
//   - By the importance of their neighbors: [BiRank], [PageRank] and [HITS]. These use the weights,
//     and the first two can start from seed nodes.
//   - By shortest paths: [Closeness] and [Betweenness]. These count edges, whatever they weigh.
//     On a large graph they are estimated from a sample of sources, with a standard error.
//   - By degree: [Degree], the baseline for all the others, and [CoreNumber].
//
// Scores compare nodes within a side. [Scores.Ranking] sorts them.
package centrality

import (
	"cmp"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// Scores hold a score for each node, by node number.
type Scores struct {
	Top, Bottom []float64

	// The standard errors are nil unless the scores are estimates.
	TopStdErr, BottomStdErr []float64
}

// Of returns the scores of one side.
func (s Scores) Of(side bigraph.Side) []float64 {
	if side == bigraph.Bottom {
		return s.Bottom
	}
	return s.Top
}

// A Ranked node is one row of a ranking.
type Ranked struct {
	Node   int
	Name   string // the node's display label, or its name if it has none
	Degree int
	Score  float64
	StdErr float64 // 0 when Score is exact
}

// Ranking lists the nodes of one side of g from the highest score down. Scores that agree to nine digits
// are ties, and go to the earlier node. NaN comes last. It panics if the scores are not those of g.
func (s Scores) Ranking(g *bigraph.Graph, side bigraph.Side) []Ranked {
	scores, names := s.Of(side), g.Names(side)
	if len(scores) != names.Len() {
		panic("centrality: the scores are those of another graph")
	}
	stdErrs := Scores{Top: s.TopStdErr, Bottom: s.BottomStdErr}.Of(side)
	type entry struct {
		key  float64
		node int
	}
	order := make([]entry, len(scores))
	for node, score := range scores {
		order[node] = entry{roundedForTies(score), node}
	}
	slices.SortFunc(order, func(a, b entry) int { return cmp.Or(cmp.Compare(b.key, a.key), a.node-b.node) })
	ranking, degrees := make([]Ranked, len(order)), g.Degrees(side)
	for i, e := range order {
		ranking[i] = Ranked{Node: e.node, Name: names.Label(e.node), Degree: degrees[e.node], Score: scores[e.node]}
		if stdErrs != nil {
			ranking[i].StdErr = stdErrs[e.node]
		}
	}
	return ranking
}

// roundedForTies keeps 30 bits of the mantissa, or nine digits, so that rounding does not order equal nodes.
func roundedForTies(score float64) float64 {
	const dropped = 52 - 30
	return math.Float64frombits((math.Float64bits(score) + 1<<(dropped-1)) >> dropped << dropped)
}
