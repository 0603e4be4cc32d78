package main

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
)

type similarCommand struct {
	To   string       `required:"" placeholder:"NAME" help:"The node, by name or label."`
	Side bigraph.Side `default:"top" help:"Its side: top or bottom."`
	N    positive     `short:"n" default:"10" help:"The most nodes to list."`
	outputFlags
	modelFlags
}

func (c *similarCommand) Run(ctx context.Context, con *console) error {
	model, err := c.model(ctx, con, "gebep", sought{c.Side, []string{c.To}})
	if err != nil {
		return err
	}
	neighbors, err := model.Similar(ctx, c.Side, c.To, int(c.N))
	if err != nil {
		return err
	}
	if len(neighbors) == 0 {
		con.note("no path joins %q to another %v node", c.To, c.Side)
	}
	columns, labeled := []string{"name", "score"}, model.Graph.Names(c.Side).Labeled()
	if labeled {
		columns = append(columns, "label")
	}
	return c.table(ctx, con, columns, func(t *graphio.Table) error {
		for _, neighbor := range neighbors {
			t.Text(neighbor.Node.Name).Float32(neighbor.Score)
			if labeled {
				t.Text(neighbor.Node.Label)
			}
			if err := t.End(); err != nil {
				return err
			}
		}
		return nil
	})
}
