package main

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/metric"
	"github.com/twomode-go/twomode/pkg/metric/geometry"
)

type statsCommand struct {
	File      string       `file:"read" arg:"" help:"A path, - or dataset:NAME."`
	JSON      bool         `help:"Write JSON."`
	Table     string       `default:"summary" enum:"summary,nodes,degrees,neighbor-degree,common-neighbors,pairs-by-degree,clustering,geometry" help:"One of summary, nodes, degrees, neighbor-degree, common-neighbors, pairs-by-degree, clustering, geometry."`
	Side      bigraph.Side `default:"top" help:"The side that a table other than the summary describes: top or bottom."`
	LogBins   bool         `help:"Bin degrees, neighbor-degree, common-neighbors or clustering logarithmically."`
	MinCommon int          `default:"10" help:"The fewest common neighbors of a pair in pairs-by-degree."`
	Samples   int          `placeholder:"N" help:"The randomized networks that geometry compares with; by default 99, or as few as 19 for a large network."`
	Threshold []int        `placeholder:"TOP[,BOTTOM]" help:"First remove, in one pass, the nodes of lower degree."`
	Exact     bool         `help:"Count exactly however long it takes, and never estimate from a sample."`
	Seed      uint64       `placeholder:"S" help:"Seeds the samples and the randomized networks."`
	stepFlags
	outputFlags
	inputFlags
}

func (c *statsCommand) Run(ctx context.Context, con *console) error {
	if len(c.Threshold) > 2 {
		return errors.New("--threshold takes one degree for both sides, or TOP,BOTTOM")
	}
	binnable := []string{"degrees", "neighbor-degree", "common-neighbors", "clustering"}
	if c.LogBins && !slices.Contains(binnable, c.Table) {
		return errors.New("--log-bins needs --table degrees, neighbor-degree, common-neighbors or clustering")
	}
	g, err := c.read(ctx, con, c.File)
	if err != nil {
		return err
	}
	if g, err = c.applySteps(con, g); err != nil {
		return err
	}
	if n := len(c.Threshold); n > 0 {
		g = g.Threshold(c.Threshold[0], c.Threshold[n-1])
	}
	options := metric.Options{Seed: c.Seed, Progress: con.progress}
	if c.Exact {
		options.Budget = math.Inf(1)
	}
	result, err := c.measure(ctx, con, g, options)
	if err != nil {
		return err
	}
	if result.estimated {
		con.note("an exact count would take too long, so some values are estimated from a sample of nodes; " +
			"--exact counts them all")
	}
	return c.result(ctx, con, c.JSON, result)
}

func (c *statsCommand) measure(ctx context.Context, con *console, g *bigraph.Graph,
	options metric.Options,
) (resultTable, error) {
	side := g.From(c.Side)
	switch c.Table {
	case "degrees":
		return c.distribution(metric.Degrees(side), "degree", "nodes"), nil
	case "neighbor-degree":
		return c.curve(metric.NeighborDegree(side), "neighbor_degree"), nil
	case "common-neighbors":
		d, err := metric.CommonNeighbors(ctx, side, options)
		return c.distribution(d, "common", "pairs"), err
	case "pairs-by-degree":
		pairs, err := metric.PairsByDegree(ctx, side, c.MinCommon)
		return tableOf(pairs, "smaller_degree larger_degree pairs", func(_ int, p metric.DegreePair) []any {
			return []any{p.Smaller, p.Larger, int(p.Count)}
		}), err
	case "clustering", "nodes":
		cycles, err := metric.Clustering(ctx, side, options)
		table := c.curve(cycles.Top.ByDegree, "clustering")
		if c.Table == "nodes" {
			table = nodeTable(g, c.Side, cycles.Top.ByNode)
		}
		table.estimated = cycles.Top.Estimated
		return table, err
	case "geometry":
		result, err := geometry.Test(ctx, g, geometry.Options{
			Side: c.Side, Samples: c.Samples, Budget: options.Budget, Seed: c.Seed, Progress: con.progress,
		})
		if err != nil {
			return resultTable{}, err
		}
		con.note("%v", result)
		const columns = "statistic observed randomized std_dev ratio p_value"
		return tableOf(result.Comparisons(), columns, func(_ int, c geometry.Comparison) []any {
			return []any{c.Statistic, c.Observed, c.Randomized, c.StdDev, c.Ratio, c.PValue}
		}), nil
	}
	summary, err := metric.Summarize(ctx, g, options)
	if err != nil {
		return resultTable{}, err
	}
	return summaryTable(summary), nil
}
