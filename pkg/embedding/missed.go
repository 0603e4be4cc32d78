package embedding

import (
	"context"
	"slices"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/progress"
)

// A Patched scorer answers within their own components for the nodes that its vectors
// miss: those of small components, and those with no edge.
type Patched interface {
	Vectorizer
	// Misses reports whether the vectors miss a node.
	Misses(side bigraph.Side, node int) bool
	// Similarities returns the nodes of its side that a missed node compares
	// with, and how alike it is to each, on the scale of a cosine.
	Similarities(ctx context.Context, side bigraph.Side, node int) (others []int32, scores []float32, err error)
	// ScoreMissed hands use, on all cores, the scores of each of some missed nodes.
	ScoreMissed(ctx context.Context, side bigraph.Side, nodes []int32, use func(i int, row MissedRow)) error
	// Background has a value, not negative, for each node of a side, or is nil for zeros; see MissedRow.
	Background(side bigraph.Side) []float32
}

// A MissedRow is a missed node's scores against the other side.
type MissedRow struct {
	Nodes  []int32 // those in its component, rising
	Scores []float32
	Factor float32 // any other node scores this times its Background; 0 if there is none
}

// ScorePatched is ScoreRows or ScoreColumns for a Patched scorer, given that for the nodes it does not miss.
func ScorePatched(scorer Patched, side bigraph.Side, dst []float32, nodes []int32, score func(dst []float32, nodes []int32)) {
	var covered, missed []int32
	var coveredRows, missedRows []int
	for row, node := range nodes {
		if scorer.Misses(side, int(node)) {
			missed, missedRows = append(missed, node), append(missedRows, row)
		} else {
			covered, coveredRows = append(covered, node), append(coveredRows, row)
		}
	}
	if covered != nil {
		score(dst, covered)
	}
	all := Matrix{Rows: len(nodes), Cols: scorer.Vectors().Side(side.Other()).Rows, Data: dst}
	for from, to := range slices.Backward(coveredRows) {
		if from != to {
			copy(all.Row(to), all.Row(from))
		}
	}
	_ = scorer.ScoreMissed(context.Background(), side, missed, func(i int, row MissedRow) {
		scores := all.Row(missedRows[i])
		clear(scores)
		kernel.Scale(row.Factor, scorer.Background(side.Other()), scores)
		for j, node := range row.Nodes {
			scores[node] = row.Scores[j]
		}
	})
}

// patch fills the lists of missed nodes, at a cost that does not grow with the other components.
func (b *batch) patch(ctx context.Context, scorer Patched, side bigraph.Side, allowed []bool, done *progress.Counter) error {
	if len(b.tops) == 0 {
		return nil
	}
	zeros := make([]float32, scorer.Vectors().Side(side.Other()).Rows)
	ordered := func(values []float32) func() []int32 {
		return sync.OnceValue(func() []int32 {
			return slices.DeleteFunc(fallingOrder(values), func(node int32) bool { return allowed != nil && !allowed[node] })
		})
	}
	background := scorer.Background(side.Other())
	byBackground, byNode := ordered(background), ordered(zeros)
	return scorer.ScoreMissed(ctx, side, b.tops, func(i int, row MissedRow) {
		list, values, order := b.lists[i], background, byBackground
		if row.Factor == 0 {
			values, order = zeros, byNode
		}
		list.offer(row.Scores, row.Nodes)
		for _, node := range order() {
			outsider := keyOf(node, row.Factor*values[node])
			if !list.admits(outsider) {
				break
			}
			if _, inside := slices.BinarySearch(row.Nodes, node); !inside {
				list.add(outsider)
			}
		}
		done.Add(1)
	})
}
