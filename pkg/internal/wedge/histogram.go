package wedge

import (
	"context"
	"errors"

	"github.com/twomode-go/twomode/pkg/progress"
)

const histogramStage = "counting common neighbors"

// Histogram counts the unordered pairs of top nodes by their number of common neighbors.
// It is nil if that would take more than budget steps. The query must be Query{Least: 2}:
// the pairs with one common neighbor are the wedges that the others leave over.
func (x *Index) Histogram(ctx context.Context, budget float64, report progress.Func) ([]int64, error) {
	most := 1
	for node := range x.graph.NumTop() {
		most = max(most, x.graph.Degree(node))
	}
	counts := make([]int64, most+1)
	err := x.countBySplitting(ctx, counts, min(budget, x.TotalWork()/2), report)
	if errors.Is(err, errOverBudget) {
		if x.TotalWork() > budget {
			return nil, nil
		}
		err = x.countRows(ctx, counts, nil, report)
	}
	counts[1] = 0
	for node := range x.graph.NumBottom() {
		counts[1] += pairs(int(degree(x.back, int32(node))))
	}
	counts[0] = pairs(x.graph.NumTop())
	for m := 2; m <= most; m++ {
		counts[0], counts[1] = counts[0]-counts[m], counts[1]-int64(m)*counts[m]
	}
	counts[0] -= counts[1]
	return counts, err
}

// countRows adds to counts the pairs in some rows, or in all for nil. A pair of
// two listed nodes is in both of their full rows, and counts only from the earlier node.
func (x *Index) countRows(ctx context.Context, counts []int64, nodes []int32, report progress.Func) error {
	counted := newBitset(len(x.work))
	counted.add(nodes)
	return Sweep[bins]{
		Nodes: nodes, Unordered: true, Stage: histogramStage, Progress: report,
		Gather: func(part *bins, row Row) {
			if short := int(degree(x.rows, row.Node)) + 1 - len(*part); short > 0 {
				*part = append(*part, make(bins, short)...)
			}
			counts := *part
			if !x.Full {
				for i, m := range row.Common {
					counts[m][i%lanes]++
				}
				return
			}
			for i, other := range row.Others {
				counts[row.Common[i]][i%lanes] += int64(indicator(other > row.Node) | int(1-counted.bit(other)))
			}
		},
		Emit: func(part *bins) error { part.addTo(counts); return nil },
	}.Run(ctx, x)
}

// bins keep several counters for each value, so that equal values in a row do not stall on one.
type bins [][lanes]int64

const lanes = 4

func (b bins) addTo(counts []int64) {
	for value, parts := range b {
		for _, count := range parts {
			counts[value] += count
		}
	}
}
