package embedding

import (
	"cmp"
	"context"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/progress"
)

// searchPaysFrom is the number of top nodes that repays sorting the bottom vectors.
const searchPaysFrom = 256

// A shelf is some bottom nodes of about equal length of vector.
type shelf struct {
	nodes   []int32
	columns Matrix  // their vectors
	longest float64 // of these vectors and all on later shelves
}

func shelve(vectors Matrix) []shelf {
	const width = 240 // fills cache lines, and does not map a column to one cache set
	lengths, order := make([]float64, vectors.Rows), make([]int32, vectors.Rows)
	for node := range order {
		lengths[node], order[node] = linalg.Norm(vectors.Row(node)), int32(node)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(lengths[b], lengths[a]), int(a-b)) })
	shelves := make([]shelf, parallel.Chunks(len(order), width))
	parallel.Do(len(order), width, func(_, lo, hi int) {
		shelves[lo/width] = shelf{order[lo:hi], linalg.Transposed(linalg.Pick(vectors, order[lo:hi])), lengths[order[lo]]}
	})
	return shelves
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
				if last := len(lists) - 1; lengths[i]*shelf.longest <= float64(lists[i].bar) {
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
			linalg.MulAdd(scores, active.Slice(0, len(lists)), shelf.columns)
			for i, list := range lists {
				list.offer(scores.Row(i), shelf.nodes)
			}
		}
		done.Add(hi - lo)
	})
}
