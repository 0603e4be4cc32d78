package similar

import (
	"math"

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

// takeBest returns the n highest values but that of one node, and empties the row.
func (r *sparseRow) takeBest(n int, except int32) []embedding.Scored {
	r.packed = r.packed[:0]
	for _, node := range r.nodes {
		r.packed = append(r.packed, r.values[node])
		r.values[node] = 0
	}
	best := ranking.NewShortlist(min(n, len(r.nodes)), []int32{except}, nil)
	best.Offer(r.packed, r.nodes)
	r.nodes = r.nodes[:0]
	return ranking.Sorted[embedding.Scored](&best)
}
