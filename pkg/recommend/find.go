package recommend

import (
	"fmt"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
)

// Find returns the nodes of a side that have these names or labels. A caller can
// use it to learn of a mistyped name before a long fit.
func Find(g *bigraph.Graph, side bigraph.Side, names ...string) ([]int32, error) {
	if err := checkSide(side); err != nil {
		return nil, err
	}
	nodes := make([]int32, len(names))
	for i, name := range names {
		node, err := g.Names(side).Find(name)
		if err != nil {
			if _, elsewhere := g.Names(side.Other()).Find(name); elsewhere == nil {
				return nil, fault.Errorf("%q is a %v node, and a %v node is needed here: check the name, or try %v",
					name, side.Other(), side, fault.Setting{Option: "Side", Value: side.Other().String()})
			}
			return nil, fmt.Errorf("among the %v nodes, %w", side, err)
		}
		nodes[i] = int32(node)
	}
	return nodes, nil
}

func checkSide(side bigraph.Side) error {
	if side != bigraph.Top && side != bigraph.Bottom {
		return fmt.Errorf("there is no side %d: use bigraph.Top or bigraph.Bottom", side)
	}
	return nil
}
