package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/projection"
)

type projectCommand struct {
	File      string              `file:"read" arg:"" help:"A path, - or dataset:NAME."`
	Side      bigraph.Side        `default:"top" help:"The side to keep: top or bottom."`
	Weight    projection.Weight   `default:"count" help:"One of count, jaccard, cosine, proximity, newman, resource-allocation."`
	MinCommon int                 `default:"1" help:"The fewest common neighbors that make a link."`
	Backbone  projection.Backbone `placeholder:"NAME" help:"Keep the links that a null model cannot explain: bicm (both sides' degrees, on average), curveball (exactly, by sampling) or hypergeometric (this side's)."`
	FDR       *float64            `option:"FalseDiscovery" placeholder:"0.05" help:"The backbone's false discovery rate."`
	PValues   bool                `name:"p-values" help:"Add a column p with each link's p-value under the backbone's null model."`
	Samples   int                 `placeholder:"999" help:"The randomized networks of the curveball backbone."`
	Seed      uint64              `placeholder:"S" help:"Seeds them."`
	TopK      int                 `placeholder:"K" help:"Keep a link if it is among the K heaviest of either end."`
	MaxLinks  int64               `placeholder:"500000000" help:"Refuse a projection with more links."`
	stepFlags
	outputFlags
	inputFlags
}

func (c *projectCommand) Run(ctx context.Context, con *console) error {
	options := projection.Options{
		Weight: c.Weight, MinCommon: c.MinCommon, Backbone: c.Backbone, TopK: c.TopK, MaxLinks: c.MaxLinks,
		PValues: c.PValues, Samples: c.Samples, Seed: c.Seed, Progress: con.progress,
	}
	if c.FDR != nil {
		options.FalseDiscovery = *c.FDR
		if *c.FDR == 0 {
			return errors.New("--fdr is 0, which no link can meet: use a rate such as 0.05")
		}
	}
	if err := options.Validate(); err != nil {
		return err
	}
	if format := graphio.FormatOf(c.Output); c.PValues && !format.IsTable() {
		return fmt.Errorf("--p-values adds a column, which %s does not have: write a table, such as .csv", format)
	}
	g, err := c.read(ctx, con, c.File)
	if err != nil {
		return err
	}
	if g, err = c.applySteps(con, g); err != nil {
		return err
	}
	if g.Weighted() && c.Weight == projection.Proximity {
		return errors.New("proximity needs a network without weights: " +
			"keep the edges of comparative advantage with --rca 1, or all of them with --unweighted")
	} else if g.Weighted() {
		con.note("a projection counts common neighbors, so the edges' own weights play no part; " +
			"--min-weight drops light edges")
	}
	p, err := projection.New(ctx, g.From(c.Side), options)
	if err != nil {
		return err
	}
	links, err := c.writeLinks(ctx, con, p)
	if err != nil {
		return err
	}
	con.note("wrote %d links among %d %v nodes", links, p.Names().Len(), c.Side)
	if pairs := p.Unresolved(); pairs > 0 {
		con.note("%d more pairs share more neighbors than in any randomized network, "+
			"but need more --samples to be significant", pairs)
	}
	return nil
}

func (c *projectCommand) writeLinks(ctx context.Context, con *console,
	p *projection.Projection,
) (links int, err error) {
	each := func(emit func(source, target int, weight float64) error) (err error) {
		links, err = p.Each(ctx, emit)
		return err
	}
	names := p.Names()
	if !c.PValues {
		err = c.write(con, func(w io.Writer, format graphio.Format) error {
			return graphio.WriteProjection(ctx, w, format, names, each)
		})
		return links, err
	}
	err = c.table(ctx, con, []string{"source", "target", "weight", "p"}, func(t *graphio.Table) error {
		return each(func(source, target int, weight float64) error {
			t.Text(names.Name(source)).Text(names.Name(target))
			return t.Float(weight).Float(p.PValue(source, target)).End()
		})
	})
	return links, err
}
