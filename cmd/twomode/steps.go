package main

import (
	"errors"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/metric/trade"
)

// stepFlags cut a network down after it is read, in the order of their fields.
type stepFlags struct {
	RCA  *float64 `name:"rca" group:"Steps" placeholder:"1" help:"Keep, without weights, the edges whose revealed comparative advantage is at least this."`
	Core []int    `group:"Steps" placeholder:"TOP[,BOTTOM]" help:"Keep the core: the largest part in which every node has at least this degree."`
}

func (s stepFlags) applySteps(con *console, g *bigraph.Graph) (_ *bigraph.Graph, err error) {
	if len(s.Core) > 2 || slices.ContainsFunc(s.Core, func(degree int) bool { return degree < 0 }) {
		return nil, errors.New("--core takes one degree for both sides, or TOP,BOTTOM, from 0 up")
	}
	if s.RCA != nil {
		if g, err = trade.Advantage(g, *s.RCA); err != nil {
			return nil, err
		}
		con.note("%d edges have a revealed comparative advantage of %v or more", g.NumEdges(), *s.RCA)
	}
	if len(s.Core) > 0 {
		g = g.CoreBySide(s.Core[0], s.Core[len(s.Core)-1])
		con.note("the core has %v", g)
	}
	return g, nil
}
