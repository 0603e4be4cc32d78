package embedding

import (
	"context"
	"slices"
	"sync"

	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/progress"
)

// A shelf is some bottom nodes of about equal length of vector.
type shelf struct {
	nodes   []int32
	columns func() Matrix // their vectors, copied on first use
	longest float64       // of these vectors and all on later shelves
}

func shelve(vectors Matrix) []shelf {
	const width = 240 // fills cache lines, and does not map a column to one cache set
	lengths := make([]float32, vectors.Rows)
	linalg.ForRows(vectors, func(lo, hi int) {
		for node := lo; node < hi; node++ {
			lengths[node] = float32(linalg.Norm(vectors.Row(node)))
		}
	})
	var shelves []shelf
	for nodes := range slices.Chunk(fallingOrder(lengths), width) {
		columns := sync.OnceValue(func() Matrix { return linalg.Transposed(linalg.Pick(vectors, nodes)) })
		shelves = append(shelves, shelf{nodes, columns, float64(lengths[nodes[0]])})
	}
	return shelves
}

// isBeyond reports whether no node from this shelf on can enter the list of a vector of this length.
func (s *shelf) isBeyond(list *shortlist, length float64) bool {
	if s.longest == 0 { // all that are left score 0, and come in node order
		return !list.admits(keyOf(s.nodes[0], 0))
	}
	return length*s.longest <= float64(list.bar)
}

// search fills the lists exactly, meeting the bottom vectors longest first. As
// u·v ≤ ‖u‖‖v‖, a top node is finished once the rest are too short to enter its list.
func (b *batch) search(ctx context.Context, e *Embedding, done *progress.Counter) error {
	if len(b.tops) == 0 {
		return nil
	}
	const together, roundingMargin = 256, 1.001
	shelves := shelve(e.Bottom)
	return parallel.For(ctx, len(b.tops), together, func(_, lo, hi int) {
		active, lists := linalg.Pick(e.Top, b.tops[lo:hi]), slices.Clone(b.lists[lo:hi])
		lengths := make([]float64, len(lists))
		for i := range lengths {
			lengths[i] = roundingMargin * linalg.Norm(active.Row(i))
		}
		var buffer []float32
		for _, shelf := range shelves {
			for i := len(lists) - 1; i >= 0; i-- {
				if last := len(lists) - 1; shelf.isBeyond(lists[i], lengths[i]) {
					copy(active.Row(i), active.Row(last))
					lists[i], lengths[i] = lists[last], lengths[last]
					lists = lists[:last]
				}
			}
			if len(lists) == 0 || ctx.Err() != nil {
				break
			}
			buffer = append(buffer[:0], make([]float32, len(lists)*len(shelf.nodes))...)
			scores := Matrix{Rows: len(lists), Cols: len(shelf.nodes), Data: buffer}
			linalg.MulAdd(scores, active.Slice(0, len(lists)), shelf.columns())
			for i, list := range lists {
				list.offer(scores.Row(i), shelf.nodes)
			}
		}
		done.Add(hi - lo)
	})
}
