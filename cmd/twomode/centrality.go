package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/metric/centrality"
	"github.com/twomode-go/twomode/pkg/metric/trade"
)

type centralityCommand struct {
	File    string `file:"read" arg:"" help:"A path, - or dataset:NAME."`
	Measure string `default:"birank" enum:"birank,pagerank,hits,closeness,betweenness,degree,core,complexity,fitness" help:"One of birank, pagerank, hits, closeness, betweenness, degree, core, complexity, fitness."`
	Side    string `default:"both" enum:"top,bottom,both" help:"The nodes to list: top, bottom or both."`
	N       int    `short:"n" placeholder:"N" help:"List only the N highest of each side."`
	JSON    bool   `help:"Write JSON."`

	FromTop    []string `group:"For birank and pagerank" sep:"none" placeholder:"NAME" help:"Rank by nearness to this top node. It may repeat."`
	FromBottom []string `group:"For birank and pagerank" sep:"none" placeholder:"NAME" help:"The same for a bottom node."`
	Damping    *float64 `group:"For birank and pagerank" placeholder:"0.85" help:"The share of a score that comes from the neighbors."`

	Sources int    `group:"For closeness and betweenness" xor:"sources" placeholder:"N" help:"Estimate from this many source nodes; by default all, unless the network is large."`
	Exact   bool   `group:"For closeness and betweenness" xor:"sources" help:"Search from every node, however long it takes."`
	Seed    uint64 `group:"For closeness and betweenness" placeholder:"S" help:"Picks the sources."`

	Rounds int `group:"For fitness" placeholder:"1000" help:"The most rounds to take."`
	stepFlags
	outputFlags
	inputFlags
}

// centralityFlags says which measures take each flag.
var centralityFlags = []struct{ flags, measures []string }{
	{[]string{"from-top", "from-bottom", "damping"}, []string{"birank", "pagerank"}},
	{[]string{"sources", "exact"}, []string{"closeness", "betweenness"}},
	{[]string{"rounds"}, []string{"fitness"}},
}

func (c *centralityCommand) Run(ctx context.Context, con *console) error {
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
	scores, err := c.score(ctx, con, g)
	if err != nil {
		return err
	}
	if scores.TopStdErr != nil {
		con.note("the scores are estimated from a sample of source nodes, and low ones only roughly; " +
			"--exact uses every node")
	}
	if slices.ContainsFunc(slices.Concat(scores.Top, scores.Bottom), math.IsNaN) {
		con.note("the nodes outside the largest component have no %s, and score NaN", c.Measure)
	}
	return c.result(ctx, con, c.JSON, c.ranking(g, scores))
}

func (c *centralityCommand) check(con *console) error {
	for _, group := range centralityFlags {
		if flag := con.firstGiven(group.flags...); flag != "" && !slices.Contains(group.measures, c.Measure) {
			return fmt.Errorf("%s is for --measure %s, not %s", flag, strings.Join(group.measures, " or "), c.Measure)
		}
	}
	switch {
	case c.N < 0:
		return fmt.Errorf("-n is %d: give a positive number", c.N)
	case c.Damping != nil && *c.Damping == 0:
		return errors.New("--damping is 0, which would ignore the edges: use a share such as 0.85")
	}
	return nil
}

func (c *centralityCommand) score(ctx context.Context, con *console, g *bigraph.Graph) (centrality.Scores, error) {
	paths := centrality.PathOptions{Sources: c.Sources, Seed: c.Seed, Progress: con.progress}
	if c.Exact {
		paths.Sources = math.MaxInt
	}
	ranks, err := c.rankOptions(g)
	if err != nil {
		return centrality.Scores{}, err
	}
	if g.Weighted() && slices.Contains([]string{"closeness", "betweenness", "degree", "core"}, c.Measure) {
		con.note("%s counts edges, so their weights play no part; --min-weight drops light edges", c.Measure)
	}
	switch c.Measure {
	case "pagerank":
		return centrality.PageRank(ctx, g, ranks)
	case "hits":
		return centrality.HITS(ctx, g)
	case "closeness":
		return centrality.Closeness(ctx, g, paths)
	case "betweenness":
		return centrality.Betweenness(ctx, g, paths)
	case "degree":
		return centrality.Degree(g), nil
	case "core":
		return centrality.CoreNumber(g), nil
	case "complexity":
		return trade.Complexity(ctx, g)
	case "fitness":
		return trade.Fitness(ctx, g, trade.FitnessOptions{Rounds: c.Rounds, Progress: con.progress})
	}
	return centrality.BiRank(ctx, g, ranks)
}

func (c *centralityCommand) rankOptions(g *bigraph.Graph) (options centrality.RankOptions, err error) {
	if c.Damping != nil {
		options.Damping = *c.Damping
	}
	var seeds [2][]int
	for side, names := range [][]string{c.FromTop, c.FromBottom} {
		for _, name := range names {
			node, err := g.Names(bigraph.Side(side)).Find(name)
			if err != nil {
				return options, fmt.Errorf("--from-%v: %w", bigraph.Side(side), err)
			}
			seeds[side] = append(seeds[side], node)
		}
	}
	options.TopSeeds, options.BottomSeeds = seeds[bigraph.Top], seeds[bigraph.Bottom]
	return options, nil
}

func (c *centralityCommand) ranking(g *bigraph.Graph, scores centrality.Scores) resultTable {
	type row struct {
		side bigraph.Side
		centrality.Ranked
	}
	var rows []row
	for _, side := range []bigraph.Side{bigraph.Top, bigraph.Bottom} {
		if c.Side == side.Other().String() {
			continue
		}
		for place, ranked := range scores.Ranking(g, side) {
			if c.N == 0 || place < c.N {
				rows = append(rows, row{side, ranked})
			}
		}
	}
	columns, estimated := "side name score", scores.TopStdErr != nil
	if estimated {
		columns += " std_error"
	}
	if g.TopNames().Labeled() || g.BottomNames().Labeled() {
		columns += " label"
	}
	return tableOf(rows, columns, func(_ int, r row) []any {
		cells := []any{r.side.String(), g.Names(r.side).Name(r.Node), r.Score}
		if estimated {
			cells = append(cells, r.StdErr)
		}
		return append(cells, r.Name)
	})
}
