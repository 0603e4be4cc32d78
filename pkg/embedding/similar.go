package embedding

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
)

// Similar lists the n nodes of a side (0 for DefaultN) whose vectors have the
// highest cosine with that of node, best first and without node itself. A node
// with no edge has no similar nodes, and is on no list.
func (m *Model) Similar(ctx context.Context, side bigraph.Side, node, n int) ([]Scored, error) {
	embedding, err := m.Vectors()
	if err != nil {
		return nil, err
	}
	vectors, g := linalg.Matrix(embedding.Side(side)), m.Graph.From(side)
	if node < 0 || node >= vectors.Rows || n < 0 {
		return nil, fmt.Errorf("cannot list %d nodes like %v node %d of %d", n, side, node, vectors.Rows)
	}
	best := ranking.NewShortlist(min(cmp.Or(n, DefaultN), vectors.Rows), []int32{int32(node)}, nil)
	if g.Degree(node) == 0 {
		return nil, nil
	}
	if local := ranking.HooksOf(m.Scorer).Local; local.Unembedded(side, node) {
		others, scores, err := local.Similarities(ctx, side, node)
		best.Offer(scores, others)
		return ranking.Sorted[Scored](&best), err
	}

	unit := make([]float32, vectors.Cols)
	length := linalg.Norm(vectors.Row(node))
	if length == 0 {
		return nil, nil
	}
	for i, v := range vectors.Row(node) {
		unit[i] = float32(float64(v) / length)
	}
	cosines := make([]float32, vectors.Rows)
	linalg.ForRows(vectors, func(lo, hi int) {
		for other := lo; other < hi; other++ {
			cosines[other] = float32(math.Inf(-1))
			if length := linalg.Norm(vectors.Row(other)); length > 0 && g.Degree(other) > 0 {
				cosines[other] = max(-1, min(1, float32(float64(kernel.Dot(unit, vectors.Row(other)))/length)))
			}
		}
	})
	best.Offer(cosines, nil)
	return ranking.Sorted[Scored](&best), ctx.Err()
}
