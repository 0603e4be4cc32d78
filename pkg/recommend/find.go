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

// findKnown is Find that skips unknown names and tells of them, unless none is known.
func (q *query) findKnown(side bigraph.Side, among string, names []string) (nodes []int32, known []bool, err error) {
	var kept, skipped []string
	for _, name := range names {
		has := q.Graph.Names(side).Has(name)
		known = append(known, has)
		if has {
			kept = append(kept, name)
		} else {
			skipped = append(skipped, name)
		}
	}
	if len(kept) == 0 {
		kept = skipped // for the error
	} else {
		q.skip(among, skipped)
	}
	nodes, err = Find(q.Graph, side, kept...)
	return nodes, known, err
}

func (q *query) skip(among string, names []string) {
	if q.Skipped != nil && len(names) > 0 {
		q.Skipped(among, names)
	}
}

// unknownNode stands for a name that gets the fallback.
const unknownNode = -1

// findOwners finds the nodes that lists are for.
func (q *query) findOwners(names []string) ([]int32, error) {
	nodes := make([]int32, len(names))
	var unknown []string
	for i, name := range names {
		if q.Fallback && !q.view.TopNames().Has(name) {
			nodes[i], unknown = unknownNode, append(unknown, name)
			continue
		}
		found, err := Find(q.Graph, q.Side, name)
		if err != nil {
			return nil, err
		}
		nodes[i] = found[0]
	}
	q.skip("names", unknown)
	return nodes, nil
}
