// Package similar lists the nodes of one side that are most like a given one.
//
// An [Index] answers from the graph alone, by the neighbors that nodes share. It is
// the one to use: it needs no fit, is exact for every node however remote, and asks
// for evidence behind a match. [ByCosine] compares the vectors of a fitted model.
//
// # Conventions
//
// A list is best first, with ties in node order. It never holds the node itself, and is
// never padded. A node with no edge has no similar nodes, and is on no list.
package similar

import (
	"cmp"
	"fmt"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/progress"
)

// Options say which lists to make.
type Options struct {
	N        int // the most nodes in a list; 0 for 10
	Progress progress.Func
}

// length checks a request, and returns the most entries that a list can have.
func (o Options) length(g *bigraph.Graph, side bigraph.Side, nodes []int32) (int, error) {
	if side != bigraph.Top && side != bigraph.Bottom {
		return 0, fmt.Errorf("there is no side %d: use bigraph.Top or bigraph.Bottom", side)
	}
	if o.N < 0 {
		return 0, fmt.Errorf("a list cannot hold %d nodes", o.N)
	}
	count := g.Names(side).Len()
	for _, node := range nodes {
		if node < 0 || int(node) >= count {
			return 0, fmt.Errorf("there is no %v node %d among %d", side, node, count)
		}
	}
	return min(cmp.Or(o.N, embedding.DefaultN), count), nil
}
