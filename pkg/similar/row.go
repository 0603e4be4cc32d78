package similar

import (
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
)

// A sparseRow sums positive values by node, in time that does not depend on the number of nodes.
type sparseRow struct {
	values []float32 // by node
	nodes  []int32   // those whose value is not 0
	packed []float32 // scratch: the values of nodes
}

func newSparseRow(length int) *sparseRow {
	// The spare place takes the write that add makes before it knows that a node is new.
	return &sparseRow{values: make([]float32, length), nodes: make([]int32, 0, length+1)}
}

// add adds scale·weights[i] to the value of nodes[i]. Nil weights are all 1.
func (r *sparseRow) add(nodes []int32, weights []float32, scale float32) {
	values, listed, count := r.values, r.nodes[:cap(r.nodes)], len(r.nodes)
	for i, node := range nodes {
		amount := scale
		if weights != nil {
			amount *= weights[i]
		}
		old := values[node]
		values[node] = old + amount
		listed[count] = node
		count += int((math.Float32bits(old) - 1) >> 31) // old == 0, without a branch that would often miss
	}
	r.nodes = listed[:count]
}

// take empties the row, and returns its nodes and their values, which last until its next use.
func (r *sparseRow) take() (nodes []int32, values []float32) {
	nodes, values = r.nodes, slices.Grow(r.packed[:0], len(r.nodes))[:len(r.nodes)]
	for i, node := range nodes {
		values[i], r.values[node] = r.values[node], 0
	}
	r.nodes, r.packed = nodes[:0], values
	return nodes, values
}

// best returns the n highest of some scores, but for that of one node.
func best(nodes []int32, scores []float32, n int, except int32) []embedding.Scored {
	list := ranking.NewShortlist(min(n, len(nodes)), []int32{except}, nil)
	list.Offer(scores, nodes)
	return ranking.Sorted[embedding.Scored](&list)
}
