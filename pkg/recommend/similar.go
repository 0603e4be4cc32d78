package recommend

import (
	"context"
	"fmt"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/similar"
)

// A Neighbor is a node that is like another.
type Neighbor struct {
	Node  Node
	Score float32 // from 0 to 1
}

func (n Neighbor) String() string { return fmt.Sprintf("%v (%.2f)", n.Node, n.Score) }

// Similar lists the n nodes (0 for 10) of a side that are most like the named one. It
// goes by shared neighbors, as [similar.Index] describes, whatever the model's method.
func (r *Recommender) Similar(ctx context.Context, side bigraph.Side, name string, n int) ([]Neighbor, error) {
	nodes, err := Find(r.Graph, side, name)
	if err != nil {
		return nil, err
	}
	lists, err := r.indexes[side].Lists(ctx, nodes, similar.Options{N: n})
	if err != nil {
		return nil, err
	}
	neighbors := make([]Neighbor, len(lists[0]))
	for i, other := range lists[0] {
		neighbors[i] = Neighbor{nodeOf(r.Graph.Names(side), other.Node), other.Score}
	}
	return neighbors, nil
}
