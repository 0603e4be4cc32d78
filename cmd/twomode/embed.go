package main

import (
	"context"
	"fmt"
	"io"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/cluster"
	"github.com/twomode-go/twomode/pkg/cluster/mpi"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/recommend"
)

type embedCommand struct {
	Output string       `file:"write" holds:"model,vectors" short:"o" placeholder:"FILE" help:"A model file (.npz), or one side's vectors (.tsv, .csv, .parquet, .vec). Without it, the vectors go to standard output."`
	Side   bigraph.Side `default:"top" help:"The side whose vectors to write: top or bottom. A model file has both."`
	modelFlags
}

func (c *embedCommand) Run(ctx context.Context, con *console) error {
	return mpi.Run(ctx, func(team cluster.Team) error {
		if team.Size() > 1 {
			if err := c.runRank(ctx, con, team); err != nil {
				return fmt.Errorf("rank %d: %w", team.Rank(), err)
			}
			return nil
		}
		model, err := c.model(ctx, con, "gebep")
		if err != nil {
			return err
		}
		return c.write(ctx, con, model)
	})
}

func (c *embedCommand) write(ctx context.Context, con *console, model *recommend.Recommender) error {
	if namesModel(c.Output) {
		return save(ctx, con, model, c.Output)
	}
	vectors, err := model.Vectors()
	if err != nil {
		return err
	}
	con.note("writing the vectors of the %v nodes; -o model.npz keeps the whole model", c.Side)
	if !model.VectorsGiveScores() {
		con.note("the dot products of these vectors are not the scores of %s; those of --method gebep are",
			model.Method)
	}
	return outputFlags{c.Output}.write(con, func(w io.Writer, format graphio.Format) error {
		return graphio.WriteVectors(ctx, w, format, model.Graph.Names(c.Side), vectors.Side(c.Side))
	})
}
