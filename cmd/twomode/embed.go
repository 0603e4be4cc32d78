package main

import (
	"context"
	"io"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
)

var _ = command("embed", "Give every node a vector, by gebep unless told otherwise.", &embedCommand{})

type embedCommand struct {
	Output string       `short:"o" placeholder:"FILE" help:"A model file (.npz), or one side's vectors (.tsv, .csv, .parquet, .vec). Without it, the vectors go to standard output."`
	Side   bigraph.Side `default:"top" help:"The side whose vectors to write: top or bottom. A model file has both."`
	modelFlags
}

func (c *embedCommand) Run(ctx context.Context, con *console) error {
	model, err := c.model(ctx, con, "gebep")
	if err != nil {
		return err
	}
	if graphio.FormatOf(c.Output) == graphio.NPZ {
		return model.Save(c.Output)
	}
	vectors, err := model.Vectors()
	if err != nil {
		return err
	}
	con.note("writing the vectors of the %v nodes; -o model.npz keeps the whole model", c.Side)
	return outputFlags{c.Output}.write(con, func(w io.Writer, format graphio.Format) error {
		return graphio.WriteVectors(ctx, w, format, model.Graph.Names(c.Side), vectors.Side(c.Side))
	})
}
