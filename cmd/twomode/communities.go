package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/community"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/model"
)

type communitiesCommand struct {
	File   string   `file:"read" arg:"" help:"A path, - or dataset:NAME."`
	Method string   `default:"modularity" enum:"modularity,blocks,spectral" help:"One of ${enum}."`
	K      positive `short:"k" placeholder:"K" help:"The number of communities. Spectral needs it, and blocks chooses it unless told."`
	Seed   uint64   `placeholder:"S" help:"The same seed gives the same communities."`
	JSON   bool     `help:"Write JSON."`

	Resolution float64  `group:"For modularity" default:"1" help:"Above 1 for more and smaller communities, below 1 for fewer."`
	Restarts   positive `group:"For modularity" placeholder:"N" help:"Search this many times; by default up to 200, fewer for a larger network."`
	Null       string   `group:"For modularity" default:"curveball" enum:"curveball,bicm,patefield,none" help:"The randomized networks to compare Q with: ${enum}."`
	Samples    *int     `group:"For modularity" placeholder:"N" help:"How many of them; by default up to 99, fewer for a larger network, and none over 100,000 edges."`
	stepFlags
	outputFlags
	inputFlags
}

// A grouping is a partition with what its method adds to the JSON.
type grouping struct {
	*community.Partition
	details jsonObject
}

func (c *communitiesCommand) Run(ctx context.Context, con *console) error {
	if err := c.check(con); err != nil {
		return err
	}
	g, err := c.read(ctx, con, c.File)
	if err != nil {
		return err
	}
	if g, err = c.applySteps(con, g); err != nil {
		return err
	}
	find := map[string]func(context.Context, *console, *bigraph.Graph) (grouping, error){
		"modularity": c.findModules, "blocks": c.findBlocks, "spectral": c.findSpectral,
	}[c.Method]
	found, err := find(ctx, con, g)
	if err != nil {
		return err
	}
	return c.writeCommunities(ctx, con, g, found)
}

func (c *communitiesCommand) check(con *console) error {
	format := graphio.FormatOf(c.Output)
	switch flag := con.firstGiven("For modularity"); {
	case flag != "" && c.Method != "modularity":
		return fmt.Errorf("%s is for --method modularity, not %s", flag, c.Method)
	case c.K > 0 && c.Method == "modularity":
		return errors.New("modularity chooses its own number of communities: " +
			"use --k with --method spectral or blocks, or change --resolution")
	case c.K == 0 && c.Method == "spectral":
		return errors.New("--method spectral needs --k, the number of communities")
	case !(c.Resolution > 0):
		return fmt.Errorf("--resolution is %v: it must be above 0", c.Resolution)
	case c.JSON && format != "json" && format != graphio.TSV:
		return fmt.Errorf("--json cannot be written as %s: end the file's name in .json", format)
	case c.Samples != nil && *c.Samples != 0:
		return model.Ensemble{Samples: *c.Samples}.Validate()
	}
	return nil
}

func noteCommunities(con *console, p *community.Partition) {
	tops, bottoms := p.Members(0)
	noun := "communities"
	if p.Count == 1 {
		noun = "community"
	}
	con.note("%d %s, with modularity %.4f; the largest has %d top and %d bottom nodes",
		p.Count, noun, p.Modularity, len(tops), len(bottoms))
}

func (c *communitiesCommand) findModules(ctx context.Context, con *console, g *bigraph.Graph) (grouping, error) {
	options := community.LeidenOptions{
		Resolution: c.Resolution, Restarts: int(c.Restarts), Seed: c.Seed, Progress: con.progress,
	}
	p, err := community.Leiden(ctx, g, options)
	if err != nil {
		return grouping{}, err
	}
	noteCommunities(con, p)
	if g.Weighted() {
		con.note("the edges count by their weights; --unweighted counts each once")
	}
	details, err := c.compareWithNull(ctx, con, g, options)
	return grouping{p, details}, err
}

func (c *communitiesCommand) compareWithNull(ctx context.Context, con *console, g *bigraph.Graph,
	options community.LeidenOptions,
) (jsonObject, error) {
	samples := community.DefaultSamples(g)
	if c.Samples != nil {
		samples = *c.Samples
	} else if samples == 0 && c.Null != "none" {
		con.note("random networks have modules too: --samples 5 compares Q with theirs, and takes much longer")
	}
	if samples == 0 || c.Null == "none" {
		return nil, nil
	}
	null, err := model.NullNamed(c.Null)
	if err != nil {
		return nil, err
	}
	ensemble := model.Ensemble{Null: null, Samples: samples, Seed: c.Seed, Progress: con.progress}
	s, err := community.Significance(ctx, g, options, ensemble)
	if err != nil {
		return nil, err
	}

	subject := "Q"
	if g.Weighted() && c.Null != "patefield" {
		subject = "Q without the weights"
	}
	con.note("a quick search finds %s at %.3f here, and at %.3f ± %.3f in %d randomized networks (%v): %s",
		subject, s.Observed, s.Mean, s.SD, samples, null, modularityVerdict(s, samples))
	return jsonObject{{"null", jsonObject{
		{"model", c.Null}, {"samples", samples}, {"observed", s.Observed},
		{"mean", s.Mean}, {"sd", s.SD}, {"z", s.Z}, {"p", s.PHigh},
	}}}, nil
}

func modularityVerdict(s model.Significance, samples int) string {
	const level = 0.05
	// With under 19 samples no p reaches the level. With fewestSamples, chance passes clearZ under 1% of the time.
	const fewestSamples, clearZ = 5, 5
	figures := fmt.Sprintf("z = %.1f, p = %.2g", s.Z, s.PHigh)
	if s.PHigh <= level || samples >= fewestSamples && s.Z > clearZ {
		return figures + ", more modular than chance"
	}
	return figures + ", no clear sign of more modules than chance gives"
}

func (c *communitiesCommand) findBlocks(ctx context.Context, con *console, g *bigraph.Graph) (grouping, error) {
	m, err := community.FitBlocks(ctx, g, community.BlockOptions{K: int(c.K), Seed: c.Seed, Progress: con.progress})
	if err != nil {
		return grouping{}, err
	}
	noteCommunities(con, m.Partition)
	tops, bottoms := m.Blocks[bigraph.Top], m.Blocks[bigraph.Bottom]
	switch {
	case m.BitsSaved > 0:
		con.note("%d top and %d bottom blocks describe the network in %.0f bits fewer than its degrees alone",
			tops, bottoms, m.BitsSaved)
	case c.K == 0:
		con.note("no blocks describe the network better than its degrees alone")
	default:
		con.note("the edges do not support these blocks: they take %.0f bits more than the degrees alone", -m.BitsSaved)
	}
	if g.Weighted() {
		con.note("the block model counts edges, so their weights play no part; --min-weight drops light edges")
	}
	details := jsonObject{{"top_blocks", tops}, {"bottom_blocks", bottoms}, {"bits_saved", m.BitsSaved}}
	return grouping{m.Partition, details}, nil
}

func (c *communitiesCommand) findSpectral(ctx context.Context, con *console, g *bigraph.Graph) (grouping, error) {
	p, err := community.Spectral(ctx, g, community.SpectralOptions{K: int(c.K), Seed: c.Seed, Progress: con.progress})
	if err != nil {
		return grouping{}, err
	}
	noteCommunities(con, p)
	return grouping{Partition: p}, nil
}

// writeCommunities writes a row for each node, or the graph with the community as an attribute.
func (c *communitiesCommand) writeCommunities(ctx context.Context, con *console, g *bigraph.Graph,
	found grouping,
) error {
	if !c.wantsJSON(c.JSON) && !graphio.FormatOf(c.Output).IsTable() {
		annotated, err := found.Annotate(g)
		if err != nil {
			return err
		}
		return c.writeGraph(ctx, con, annotated)
	}
	nodes := resultTable{columns: []string{"side", "name", "community"}, rows: g.NumTop() + g.NumBottom()}
	if g.TopNames().Labeled() || g.BottomNames().Labeled() {
		nodes.columns = append(nodes.columns, "label")
	}
	nodes.row = func(node int) []any {
		side := bigraph.Top
		if node >= g.NumTop() {
			side, node = bigraph.Bottom, node-g.NumTop()
		}
		names := g.Names(side)
		return []any{side.String(), names.Name(node), int(found.Of(side)[node]), names.Label(node)}
	}
	result := nodes
	summary := jsonObject{{"method", c.Method}, {"communities", found.Count}, {"modularity", found.Modularity}}
	result.object = slices.Concat(summary, found.details, jsonObject{{"nodes", nodes}})
	return c.result(ctx, con, c.JSON, result)
}
