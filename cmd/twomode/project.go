package main

import (
	"context"
	"errors"
	"io"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/projection"
)

type projectCommand struct {
	File      string              `file:"read" arg:"" help:"A path, - or dataset:NAME."`
	Side      bigraph.Side        `default:"top" help:"The side to keep: top or bottom."`
	Weight    projection.Weight   `default:"count" help:"One of count, jaccard, cosine, newman, resource-allocation."`
	MinCommon int                 `default:"1" help:"The fewest common neighbors that make a link."`
	Backbone  projection.Backbone `placeholder:"NAME" help:"Keep the links that a null model cannot explain: bicm (both sides' degrees) or hypergeometric (this side's)."`
	FDR       *float64            `option:"FalseDiscovery" placeholder:"0.05" help:"The backbone's false discovery rate."`
	TopK      int                 `placeholder:"K" help:"Keep a link if it is among the K heaviest of either end."`
	MaxLinks  int64               `placeholder:"500000000" help:"Refuse a projection with more links."`
	outputFlags
	inputFlags
}

func (c *projectCommand) Run(ctx context.Context, con *console) error {
	options := projection.Options{
		Weight: c.Weight, MinCommon: c.MinCommon, Backbone: c.Backbone, TopK: c.TopK, MaxLinks: c.MaxLinks, Progress: con.progress,
	}
	if c.FDR != nil {
		if options.FalseDiscovery = *c.FDR; *c.FDR == 0 {
			return errors.New("--fdr is 0, which no link can meet: use a rate such as 0.05")
		}
	}
	if err := options.Validate(); err != nil {
		return err
	}

	g, err := c.read(ctx, con, c.File)
	if err != nil {
		return err
	}
	if g.Weighted() {
		con.note("a projection counts common neighbors, so the edges' own weights play no part; --min-weight drops light edges")
	}
	p, err := projection.New(ctx, g.From(c.Side), options)
	if err != nil {
		return err
	}
	var links int
	err = c.write(con, func(w io.Writer, format graphio.Format) error {
		return graphio.WriteProjection(ctx, w, format, p.Names(), func(emit func(source, target int, weight float64) error) (err error) {
			links, err = p.Each(ctx, emit)
			return err
		})
	})
	if err == nil {
		con.note("wrote %d links among %d %v nodes", links, p.Names().Len(), c.Side)
	}
	return err
}
