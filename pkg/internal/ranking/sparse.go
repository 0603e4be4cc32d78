package ranking

import (
	"context"
	"slices"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A Prior is a score for every node that is the same in every list, such as popularity.
type Prior struct {
	Scores []float32
	Order  func() []int32 // all nodes, best first
}

// NewPrior sorts the scores when they are first needed in order.
func NewPrior(scores []float32) Prior {
	return Prior{scores, sync.OnceValue(func() []int32 { return Order(scores) })}
}

// Popularity scores each bottom node by its degree.
func Popularity(g *bigraph.Graph) []float32 {
	scores := make([]float32, g.NumBottom())
	for bottom, degree := range g.Degrees(bigraph.Bottom) {
		scores[bottom] = float32(degree)
	}
	return scores
}

// A SparseRow is a whole row of scores, of which only some are listed.
type SparseRow struct {
	Nodes  []int32
	Scores []float32
	Factor float32 // above 0; a node that is not listed scores this times its prior

	// If Rest is not nil, the row is unfinished: the nodes that are not listed yet score below
	// Ceiling, and Rest returns the row with more appended. A short list seldom needs them.
	Rest    func() SparseRow
	Ceiling float32
}

func (r SparseRow) finished() SparseRow {
	if r.Rest == nil {
		return r
	}
	return r.Rest()
}

// A SparseScorer lends use a node's row, which is valid only during the call.
type SparseScorer func(node int32, use func(SparseRow))

// Expand writes the row in full.
func (r SparseRow) Expand(dst []float32, prior Prior) {
	r = r.finished()
	kernel.Scale(r.Factor, prior.Scores, dst[:len(prior.Scores)])
	for i, node := range r.Nodes {
		dst[node] = r.Scores[i]
	}
}

// ScoreRows writes a row of dst for each of nodes.
func (score SparseScorer) ScoreRows(dst []float32, nodes []int32, prior Prior) {
	for i, node := range nodes {
		score(node, func(row SparseRow) { row.Expand(dst[i*len(prior.Scores):], prior) })
	}
}

// Score scores one pair, at the cost of the row's listed part.
func (score SparseScorer) Score(node, other int, prior Prior) (value float32) {
	score(int32(node), func(row SparseRow) {
		row = row.finished()
		value = row.Factor * prior.Scores[other]
		if at := slices.Index(row.Nodes, int32(other)); at >= 0 {
			value = row.Scores[at]
		}
	})
	return value
}

// SparseFill is the Fill hook of a scorer whose rows are sparse. A list costs no more
// than the listed part of its row.
func SparseFill(score SparseScorer, prior Prior) func(context.Context, bigraph.Side, Batch) (Batch, error) {
	return func(ctx context.Context, side bigraph.Side, batch Batch) (Batch, error) {
		if side != bigraph.Top {
			return batch, nil
		}
		return Batch{}, batch.fillSparse(ctx, score, prior)
	}
}

func (b Batch) fillSparse(ctx context.Context, score SparseScorer, prior Prior) error {
	const listsAtOnce = 32 // a few milliseconds, so that cancelling is prompt
	if len(b.Lists) == 0 {
		return nil
	}
	order := prior.Order
	if allowed := b.Lists[0].allowed; allowed != nil {
		order = sync.OnceValue(func() []int32 {
			return slices.DeleteFunc(slices.Clone(prior.Order()), func(node int32) bool { return !allowed[node] })
		})
	}
	return parallel.For(ctx, len(b.Nodes), listsAtOnce, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			score(b.Nodes[i], func(row SparseRow) { b.Lists[i].offerRow(row, prior.Scores, order()) })
		}
		b.Done.Add(hi - lo)
	})
}

// offerRow offers the listed nodes, and then others in the prior's order for as long as they can enter.
func (s *Shortlist) offerRow(row SparseRow, prior []float32, order []int32) {
	s.Offer(row.Scores, row.Nodes)
	if row.Rest != nil {
		if !s.admits(KeyOf(0, row.Ceiling)) {
			return
		}
		offered := len(row.Nodes)
		row = row.Rest()
		s.Offer(row.Scores[offered:], row.Nodes[offered:])
	}
	var listed []int32
	for i, node := range order {
		key := KeyOf(node, row.Factor*prior[node])
		if !s.admits(key) {
			return
		}
		if i == 0 {
			listed = slices.Sorted(slices.Values(row.Nodes))
		}
		if _, offered := slices.BinarySearch(listed, node); !offered {
			s.add(key)
		}
	}
}
