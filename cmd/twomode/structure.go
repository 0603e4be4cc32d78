package main

import (
	"context"

	"github.com/twomode-go/twomode/pkg/structure"
)

type structureCommand struct {
	File string `file:"read" arg:"" help:"A path, - or dataset:NAME."`
	Seed uint64 `default:"0" help:"The same seed holds out the same edges, and gives the same result."`
	JSON bool   `help:"Print the verdict, the models and the check of the winner's twins as JSON."`
	inputFlags
	outputFlags
}

func (c *structureCommand) Run(ctx context.Context, con *console) error {
	g, err := c.read(ctx, con, c.File)
	if err != nil {
		return err
	}
	result, err := structure.Compare(ctx, g, structure.Options{Seed: c.Seed, Progress: con.progress})
	if err != nil {
		return err
	}
	if c.wantsJSON(c.JSON) {
		err = c.json(con, result)
	} else {
		err = c.result(ctx, con, false, tableOf(result.Models, "model size gain std_error held_out", modelCells))
	}
	if err == nil {
		con.note("%v", result)
	}
	return err
}

func modelCells(_ int, m structure.Model) []any {
	return []any{string(m.Kind), m.Size, m.Gain, m.StdErr, m.HeldOut}
}
