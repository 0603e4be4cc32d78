package bigraph

import (
	"context"
	"math"

	"github.com/twomode-go/twomode/pkg/internal/csr"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph/hook"
)

// MaxNodes is the most nodes that one side can have.
const MaxNodes = math.MaxInt32

// An EdgeList holds edges by node number, in any order. Edge i joins Top[i] to Bottom[i].
type EdgeList struct {
	Top, Bottom []int32
	Weights     []float32 // nil when all are 1
	Times       []float64 // nil when edges have no time
}

func (l *EdgeList) add(top, bottom int32, weight float32) {
	l.Top = append(l.Top, top)
	l.Bottom = append(l.Bottom, bottom)
	l.Weights = append(l.Weights, weight)
}

// FromEdges builds the graph of all the lists' edges. A repeated pair becomes one edge with the
// summed weight and the earliest time (see [Graph.Events]). It is an error if a node has no name,
// a weight is negative or not finite, a time is NaN, or only some of the lists have times.
func FromEdges(top, bottom *Names, lists ...EdgeList) (*Graph, error) {
	converted := make([]csr.List, len(lists))
	for i, list := range lists {
		converted[i] = csr.List(list)
	}
	rows, err := csr.FromLists(context.Background(), top, bottom, converted...)
	if err != nil {
		return nil, err
	}
	return newGraph(top, bottom, rows), nil
}

// FromRows checks rows and makes them a graph without copying, so the caller must not change them afterwards.
func FromRows(top, bottom *Names, rows Rows) (*Graph, error) {
	r := csr.Rows(rows)
	if err := r.CheckShape(top.Len()); err != nil {
		return nil, err
	}
	if err := r.Check(context.Background(), top, bottom, 0, top.Len()); err != nil {
		return nil, err
	}
	return newGraph(top, bottom, r), nil
}

// The module's own readers and solvers skip checks that they have made already.
func init() {
	hook.NewGraph = newGraph
	hook.NewNames = newNames
	hook.Packed = func(n *Names) (string, []int64) { return n.text, n.offsets }
	hook.Components = newComponents
}
