package main

import (
	"context"
	"errors"
	"slices"

	"github.com/twomode-go/twomode/gonbutil"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/community"
	"github.com/twomode-go/twomode/pkg/embedding/latent"
)

type plotCommand struct {
	File     string  `file:"read" arg:"" help:"A path, - or dataset:NAME."`
	Kind     string  `enum:"disk,sphere,web,matrix,degrees" default:"disk" help:"The map as a disk or a sphere, the two-row web, the sorted matrix, or the degrees."`
	Output   string  `file:"write" holds:".svg,.pdf,.png,.html" short:"o" required:"" placeholder:"FIGURE" help:"The figure: .svg, .pdf, .png or .html."`
	Color    string  `placeholder:"ATTRIBUTE" help:"Color the nodes by this attribute, or by community. A web or a matrix is then sorted by it, and otherwise by fewest crossings or by nestedness."`
	Width    float64 `placeholder:"CM" help:"The width on paper, in centimeters, such as 8.6 for a column."`
	TextSize float64 `placeholder:"POINTS" help:"The size of the smallest text: 7 with --width, and otherwise 10."`
	Title    string  `placeholder:"TEXT" help:"A title above the figure."`
	Names    int     `default:"30" help:"The most nodes to name on a disk or a sphere."`
	Seed     uint64  `default:"0" help:"The same seed gives the same figure."`
	stepFlags
	inputFlags
}

func (c *plotCommand) Run(ctx context.Context, con *console) error {
	switch {
	case c.Output == "-":
		return errors.New("a figure needs a file, whose extension names its format")
	case c.Kind == "degrees" && c.Color != "":
		return errors.New("--color does not apply to degrees, which are colored by side")
	}
	g, err := c.read(ctx, con, c.File)
	if err != nil {
		return err
	}
	if g, err = c.applySteps(con, g); err != nil {
		return err
	}
	if g.NumEdges() == 0 {
		return errors.New("the network has no edge to draw")
	}
	if c.Color == community.AttributeName && !hasCommunities(g) {
		if g, err = c.withCommunities(ctx, con, g); err != nil {
			return err
		}
	}
	chart, err := c.chart(ctx, con, g)
	if err != nil {
		return err
	}
	if c.Color != "" {
		chart.ColorBy(c.Color)
	}
	return chart.Size(c.Width, c.TextSize).Save(c.Output)
}

func hasCommunities(g *bigraph.Graph) bool {
	attributes := slices.Concat(g.TopNames().Attributes(), g.BottomNames().Attributes())
	return slices.ContainsFunc(attributes, func(a bigraph.Attribute) bool { return a.Name == community.AttributeName })
}

func (c *plotCommand) withCommunities(ctx context.Context, con *console, g *bigraph.Graph) (*bigraph.Graph, error) {
	partition, err := community.Leiden(ctx, g, community.LeidenOptions{Seed: c.Seed, Progress: con.progress})
	if err != nil {
		return nil, err
	}
	con.note("found %d communities, with modularity %.3f", partition.Count, partition.Modularity)
	return partition.Annotate(g)
}

func (c *plotCommand) chart(ctx context.Context, con *console, g *bigraph.Graph) (*gonbutil.Chart, error) {
	options := latent.Options{Dim: 1, Seed: c.Seed, Progress: con.progress}
	switch c.Kind {
	case "web":
		return gonbutil.Web(c.Title, g), nil
	case "matrix":
		return gonbutil.SortedMatrix(c.Title, g), nil
	case "degrees":
		return gonbutil.Degrees(c.Title, g), nil
	case "sphere":
		options.Dim = 2
	}
	m, err := latent.Infer(ctx, g, options)
	if err != nil {
		return nil, err
	}
	return gonbutil.LatentMap(c.Title, m).Tagged(c.Names), nil
}
