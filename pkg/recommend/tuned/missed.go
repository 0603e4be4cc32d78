package tuned

import (
	"cmp"
	"context"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/gebe"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/spectral"
)

// Misses implements embedding.Patched.
func (s *Scorer) Misses(side bigraph.Side, node int) bool {
	return s.sieve.missed[side][node] != 0 || s.sieve.graph.From(side).Degree(node) == 0
}

// within is the filter in a component that the vectors miss: the first terms of GEBE's MHP,
// P + P²/2. The filter's own coefficients were chosen beside a low-rank term, which
// these lack: alone, they can put a node's own component below every other.
// It returns a row for each of up to 16 queries, and a column for each bottom node of the part.
func (v *sieve) within(part *spectral.Part, queries []query) linalg.Matrix {
	inside := make([]query, len(queries))
	for i, q := range queries {
		for edge, bottom := range q.bottoms {
			if column, found := slices.BinarySearch(part.Members[bigraph.Bottom], bottom); found {
				inside[i].bottoms, inside[i].x = append(inside[i].bottoms, int32(column)), append(inside[i].x, q.x[edge])
			}
		}
	}
	size := cmp.Or(v.Walks[0], 1)
	return walkOn(part.Matrix).run(inside, [walkOrders]float32{size, size / 2})
}

// patch rewrites a query's row of the filter in each missed component that it has an edge in.
func (v *sieve) patch(scores []float32, q query) {
	var done []*spectral.Part
	for _, bottom := range q.bottoms {
		if v.missed[bigraph.Bottom][bottom] == 0 {
			continue
		}
		if part := v.parts.Of(bigraph.Bottom, bottom); !slices.Contains(done, part) {
			for column, score := range v.within(part, []query{q}).Data {
				scores[part.Members[bigraph.Bottom][column]] = score
			}
			done = append(done, part)
		}
	}
}

// ScoreMissed implements embedding.Patched.
func (s *Scorer) ScoreMissed(ctx context.Context, side bigraph.Side, nodes []int32, use func(i int, row embedding.MissedRow)) error {
	v, score := s.sieve, s.sieve.missedRows
	if side == bigraph.Bottom {
		score = v.missedColumns
	}
	return v.parts.Each(ctx, side, nodes, func(part *spectral.Part, places []int, some []int32) {
		others, background := part.Members[side.Other()], s.Background(side.Other())
		scores, factors := score(part, some)
		for i, place := range places {
			for j, other := range others {
				scores.Row(i)[j] += factors[i] * background[other]
			}
			use(place, embedding.MissedRow{Nodes: others, Scores: scores.Row(i), Factor: factors[i]})
		}
	})
}

// missedRows scores top nodes within their component, but for popularity, whose factors it returns.
func (v *sieve) missedRows(part *spectral.Part, tops []int32) (scores linalg.Matrix, factors []float32) {
	queries := make([]query, len(tops))
	for i, top := range tops {
		queries[i] = v.bareQuery(embedding.HistoryOf(v.graph, int(top)))
		factors = append(factors, v.popularity(queries[i].sum))
	}
	scores = v.within(part, queries)
	for column, bottom := range part.Members[bigraph.Bottom] {
		for row := range tops {
			scores.Row(row)[column] *= v.boosts[bottom]
		}
	}
	return scores, factors
}

// missedColumns is missedRows for bottom nodes.
func (v *sieve) missedColumns(part *spectral.Part, bottoms []int32) (scores linalg.Matrix, factors []float32) {
	adds := v.within(part, v.unitQueries(bottoms))
	for i, bottom := range bottoms {
		kernel.Scale(v.boosts[bottom], adds.Row(i), adds.Row(i))
		factors = append(factors, v.popularity(v.counts[bottom]))
	}
	product := linalg.NewMatrix(len(part.Members[bigraph.Top]), len(bottoms))
	multiply(part.Matrix, product, linalg.Transposed(adds))
	return linalg.Transposed(product), factors
}

// Background implements embedding.Patched. Between components there is only popularity.
func (s *Scorer) Background(side bigraph.Side) []float32 {
	if side == bigraph.Top {
		return s.sieve.sums()
	}
	return s.sieve.counts
}

// Similarities implements embedding.Patched, by GEBE's exact MHS within the node's component.
func (s *Scorer) Similarities(ctx context.Context, side bigraph.Side, node int) ([]int32, []float32, error) {
	part := s.sieve.parts.Of(side, int32(node))
	exact, err := gebe.NewProximity(ctx, part.From(side).Graph(), gebe.Paths{}, gebe.Symmetric)
	if err != nil {
		return nil, nil, err
	}
	scores, err := exact.SimilarTo(ctx, part.Numbers(side, int32(node))[0])
	return part.Members[side], scores, err
}
