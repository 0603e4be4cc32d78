package ranking

import (
	"context"
	"math"

	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/progress"
)

// A Batch is some nodes of one side, each with the list to fill for it. All lists allow the same nodes.
type Batch struct {
	Nodes  []int32
	Lists  []*Shortlist
	Length int               // the number of nodes on the other side
	Done   *progress.Counter // counts finished lists
}

// Partition divides a batch by a test of each place in it.
func (b Batch) Partition(test func(i int) bool) (passed, failed Batch) {
	passed = Batch{Length: b.Length, Done: b.Done}
	failed = passed
	for i, node := range b.Nodes {
		part := &failed
		if test(i) {
			part = &passed
		}
		part.Nodes = append(part.Nodes, node)
		part.Lists = append(part.Lists, b.Lists[i])
	}
	return passed, failed
}

// Reordered returns the batch with the list at order[i] in place i.
func (b Batch) Reordered(order []int32) Batch {
	reordered := Batch{Length: b.Length, Done: b.Done}
	for _, i := range order {
		reordered.Nodes = append(reordered.Nodes, b.Nodes[i])
		reordered.Lists = append(reordered.Lists, b.Lists[i])
	}
	return reordered
}

// RowsAtOnce is a good number of rows of this length to score in one call.
func RowsAtOnce(length int) int {
	const (
		mostRows   = 64      // more do not make a matrix product faster
		mostScores = 1 << 24 // 64 MiB for each worker
	)
	return max(1, min(mostRows, mostScores/(length+1)))
}

// Scan fills the lists from whole rows of scores.
func (b Batch) Scan(ctx context.Context, scoreRows func(dst []float32, nodes []int32)) error {
	rows := max(1, min(RowsAtOnce(b.Length), len(b.Nodes)))
	buffers := parallel.PerWorker[[]float32]()
	return parallel.For(ctx, len(b.Nodes), rows, func(worker, lo, hi int) {
		if buffers[worker] == nil {
			buffers[worker] = make([]float32, rows*b.Length)
		}
		scores := buffers[worker][:(hi-lo)*b.Length]
		scoreRows(scores, b.Nodes[lo:hi])
		for i, list := range b.Lists[lo:hi] {
			row := scores[i*b.Length:][:b.Length]
			for _, node := range list.hidden {
				row[node] = float32(math.Inf(-1))
			}
			list.hidden = nil
			list.Offer(row, nil)
		}
		b.Done.Add(hi - lo)
	})
}
