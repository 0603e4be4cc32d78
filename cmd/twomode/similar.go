package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/recommend"
	"github.com/twomode-go/twomode/pkg/similar"
)

type similarCommand struct {
	To      []string     `sep:"none" placeholder:"NAME" xor:"who" help:"The node, by name or label. May repeat."`
	All     bool         `xor:"who" help:"Make a list for every node of the side."`
	Side    bigraph.Side `default:"top" help:"The side of the nodes: top or bottom."`
	N       positive     `short:"n" default:"10" help:"The most nodes in a list."`
	Measure string       `enum:",overlap,cosine" default:"" placeholder:"NAME" help:"Go by the overlap of neighbors (the default), or by the cosine of vectors. A method's flags imply cosine."`
	outputFlags
	modelFlags
}

func (c *similarCommand) Run(ctx context.Context, con *console) error {
	if len(c.To) == 0 && !c.All {
		return errors.New("name a node with --to, or ask for --all")
	}
	g, makeLists, err := c.measure(ctx, con)
	if err != nil {
		return err
	}
	nodes := g.From(c.Side).TopNodes()
	if !c.All {
		if nodes, err = recommend.Find(g, c.Side, c.To...); err != nil {
			return err
		}
	}
	lists, err := makeLists(ctx, nodes, similar.Options{N: int(c.N), Progress: con.progress})
	if err != nil {
		return err
	}
	for i, name := range c.To {
		if len(lists[i]) == 0 {
			con.note("no other %v node is like %q", c.Side, name)
		}
	}
	return c.writeLists(ctx, con, g.Names(c.Side), nodes, lists)
}

type listMaker func(context.Context, []int32, similar.Options) ([][]embedding.Scored, error)

// measure opens the input, and fits a model only if vectors are asked for.
func (c *similarCommand) measure(ctx context.Context, con *console) (*bigraph.Graph, listMaker, error) {
	// The overlap draws nothing at random, so a seed is harmless and asks for nothing.
	con.parsed = slices.DeleteFunc(slices.Clone(con.parsed), isSeed)
	methodFlag := con.firstGiven("Method")
	if c.Measure == "overlap" && methodFlag != "" {
		return nil, nil, fmt.Errorf("%s does not apply to --measure overlap, which fits no model", methodFlag)
	}
	if c.Measure != "cosine" && methodFlag == "" {
		g, err := c.graph(ctx, con)
		return g, similar.NewIndex(g, c.Side).Lists, err
	}
	model, err := c.model(ctx, con, "gebep", allOf(c.Side, c.To))
	if err != nil {
		return nil, nil, err
	}
	return model.Graph, func(ctx context.Context, nodes []int32, o similar.Options) ([][]embedding.Scored, error) {
		return similar.ByCosine(ctx, model.Model, c.Side, nodes, o)
	}, nil
}

func isSeed(step *kong.Path) bool { return step.Flag != nil && step.Flag.Name == "seed" }

// graph reads the network, or takes it from a model file.
func (c *similarCommand) graph(ctx context.Context, con *console) (*bigraph.Graph, error) {
	model, err := c.open(con)
	switch {
	case errors.Is(err, embedding.ErrNotModel):
		return c.read(ctx, con, c.File)
	case err != nil:
		return nil, err
	}
	return model.Graph, nil
}

// writeLists writes name and score. If there can be several lists, to comes first. Labels come last.
func (c *similarCommand) writeLists(
	ctx context.Context, con *console, names *bigraph.Names, nodes []int32, lists [][]embedding.Scored,
) error {
	several := c.All || len(c.To) > 1
	columns := []string{"name", "score"}
	if several {
		columns = slices.Insert(columns, 0, "to")
	}
	if names.Labeled() {
		columns = append(columns, "label")
	}
	return c.table(ctx, con, columns, func(t *graphio.Table) error {
		for i, list := range lists {
			for _, other := range list {
				if several {
					t.Text(names.Name(int(nodes[i])))
				}
				t.Text(names.Name(other.Node)).Float32(other.Score)
				if names.Labeled() {
					t.Text(names.Label(other.Node))
				}
				if err := t.End(); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
