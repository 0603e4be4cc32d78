package recommend

import (
	"fmt"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// Find returns the nodes of a side that have these names or labels. A caller can
// use it to learn of a mistyped name before a long fit.
func Find(g *bigraph.Graph, side bigraph.Side, names ...string) ([]int32, error) {
	nodes := make([]int32, len(names))
	for i, name := range names {
		node, err := g.Names(side).Find(name)
		if err != nil {
			if _, elsewhere := g.Names(side.Other()).Find(name); elsewhere == nil {
				return nil, fmt.Errorf("%q is a %v node, and a %v node is needed here: check the name, or try --side %[2]v", name, side.Other(), side)
			}
			return nil, fmt.Errorf("among the %v nodes, %w", side, err)
		}
		nodes[i] = int32(node)
	}
	return nodes, nil
}
