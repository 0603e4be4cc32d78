package main

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/metric"
)

type convertCommand struct {
	Files   []string `file:"read" arg:"" name:"file" help:"A path, - or dataset:NAME. Several become one network."`
	Times   bool     `help:"Keep the time column, in a table or a .bigraph file."`
	Reorder bool     `help:"Put top nodes that share neighbors together, which makes a very large .bigraph file faster to embed."`
	stepFlags
	inputFlags
	outputFlags
}

func (c *convertCommand) Run(ctx context.Context, con *console) error {
	options := c.options(con)
	options.Times = c.Times
	g, err := readNetwork(ctx, con, options, c.Files...)
	if err != nil {
		return err
	}
	if g, err = c.applySteps(con, g); err != nil {
		return err
	}
	if c.Reorder {
		if g, err = embedding.Reorder(ctx, g); err != nil {
			return err
		}
	}
	if graphio.FormatOf(c.Output).IsTable() {
		if tops, bottoms := loneNodes(g, bigraph.Top), loneNodes(g, bigraph.Bottom); tops+bottoms > 0 {
			con.note("a table leaves out the %d top and %d bottom nodes that have no edge: .mtx and .graphml keep them",
				tops, bottoms)
		}
	}
	return c.writeGraph(ctx, con, g)
}

// loneNodes counts the nodes of a side that have no edge.
func loneNodes(g *bigraph.Graph, side bigraph.Side) int64 {
	return metric.Tally(g.Degrees(side)).At(0).Count
}
