package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding/latent"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/model"
)

type mapCommand struct {
	File     string   `file:"read" arg:"" help:"A path, - or dataset:NAME."`
	Dim      string   `default:"1" placeholder:"D" help:"The dimension, from 1 for a circle to 16, or auto for the one that best predicts held-out edges."`
	Beta     *float64 `placeholder:"B" help:"Fix beta, and do not infer it."`
	Restarts int      `placeholder:"N" help:"Also make this many maps from other seeds, and say how far they agree."`
	Align    string   `file:"read" placeholder:"FILE" help:"Also map this network, and rotate the map to match it on the nodes that they share."`
	Seed     uint64   `default:"0" help:"The same seed gives the same map."`
	JSON     bool     `help:"Print the dimension, beta, mu and the log-likelihood as JSON. The coordinates then need -o."`
	Check    bool     `name:"validate" help:"Also compare the network with twins drawn from the map."`
	Routing  bool     `help:"Also measure greedy routing on the map: how many messages arrive, and how directly."`
	Twin     string   `file:"write" holds:"graph" placeholder:"FILE" help:"Also write a synthetic network drawn from the map to this file."`
	inputFlags
	outputFlags
}

// mapSummary is what --json prints.
type mapSummary struct {
	Dim           int                `json:"dim"`
	Beta          float64            `json:"beta"`
	BetaInterval  [2]float64         `json:"beta_interval"`
	Mu            float64            `json:"mu"`
	LogLikelihood float64            `json:"log_likelihood"`
	Components    int                `json:"components"`
	Circumference float64            `json:"circumference"` // of the largest component
	Rim           float64            `json:"rim"`
	RestartGap    *float64           `json:"restart_gap,omitempty"`
	Alignment     *latent.Alignment  `json:"alignment,omitempty"`
	Routing       *latent.Routing    `json:"routing,omitempty"`
	Clustering    latent.Evidence    `json:"geometry"`
	Verdict       string             `json:"verdict"`
	Validation    *latent.Validation `json:"validation,omitempty"`
}

func summarizeMap(m *latent.Map) mapSummary {
	return mapSummary{
		Dim: m.Dim, Beta: m.Beta, BetaInterval: m.BetaInterval, Mu: m.Mu, LogLikelihood: m.LogLikelihood,
		Components: m.Graph.Components().Len(), Circumference: m.Circumference[0], Rim: m.Rim,
		Clustering: m.Clustering, Verdict: m.Clustering.String() + " " + mapAdvice(m),
	}
}

// mapAdvice says what the map leaves open.
func mapAdvice(m *latent.Map) string {
	const poorBeta = 1.3 // a circle reads most networks that need more dimensions as this or less
	if m.Dim == 1 && m.BetaInterval[0] < m.BetaInterval[1] && m.Beta < poorBeta && m.Clustering.Excess {
		return "The circle fits badly, with many long edges: twomode structure tries more dimensions, and blocks."
	}
	return "Any network gets a map: twomode structure tests whether it has a geometry."
}

func (c *mapCommand) Run(ctx context.Context, con *console) error {
	options, err := c.options(con)
	if err != nil {
		return err
	}
	g, err := c.read(ctx, con, c.File)
	if err != nil {
		return err
	}
	var reference *bigraph.Graph
	if c.Align != "" {
		if reference, err = c.read(ctx, con, c.Align); err != nil {
			return err
		}
	}
	m, err := latent.Infer(ctx, g, options)
	if err != nil {
		return err
	}
	summary := summarizeMap(m)
	con.note("mapped with dim %d, beta %.3f (%.2f to %.2f) and mu %.4g; log-likelihood %.0f\n%s",
		m.Dim, m.Beta, m.BetaInterval[0], m.BetaInterval[1], m.Mu, m.LogLikelihood, summary.Verdict)
	if c.Restarts > 0 {
		summary.RestartGap = &m.RestartGap
		con.note("restarts put a node %.3f radians from its place here, at the median", m.RestartGap)
	}
	if reference != nil {
		if summary.Alignment, err = align(ctx, con, m, reference, options); err != nil {
			return err
		}
	}
	if !c.JSON || c.Output != "" {
		if err := c.writeCoordinates(ctx, con, m); err != nil {
			return err
		}
	}
	if c.Twin != "" {
		if err := c.writeTwin(ctx, con, m); err != nil {
			return err
		}
	}
	if c.Routing {
		if summary.Routing, err = c.route(ctx, con, m); err != nil {
			return err
		}
	}
	if c.Check {
		summary.Validation, err = m.Validate(ctx, latent.ValidateOptions{Seed: c.Seed, Progress: con.progress})
		if err != nil {
			return err
		}
		con.note("%-24s %12s %12s", "", "observed", "twins")
		for _, measure := range summary.Validation.Measures {
			con.note("%-24s %12.4g %12.4g ± %.2g", measure.Name, measure.Observed, measure.Twins, measure.StdDev)
		}
	}
	if c.JSON {
		return con.json(summary)
	}
	return nil
}

// align rotates a map to match that of another network, as the same options would map it.
func align(
	ctx context.Context, con *console, m *latent.Map, g *bigraph.Graph, options latent.Options,
) (*latent.Alignment, error) {
	options.Dim, options.Restarts = m.Dim, 0
	reference, err := latent.Infer(ctx, g, options)
	if err != nil {
		return nil, err
	}
	alignment, err := m.AlignTo(reference)
	if err != nil {
		return nil, err
	}
	con.note("aligned on %d common nodes, which lie %.3f radians apart at the median",
		alignment.Nodes, alignment.Median)
	return &alignment, nil
}

func (c *mapCommand) route(ctx context.Context, con *console, m *latent.Map) (*latent.Routing, error) {
	r, err := m.Route(ctx, latent.RoutingOptions{Seed: c.Seed, Progress: con.progress})
	if err != nil {
		return nil, err
	}
	con.note("greedy routing delivers %.1f%% ± %.1f of messages, with stretch %.2f; with shuffled directions, %.1f%%",
		100*r.Success, 100*r.StdErr, r.Stretch, 100*r.ShuffledSuccess)
	return &r, nil
}

// options checks the flags before any work is done.
func (c *mapCommand) options(con *console) (latent.Options, error) {
	options := latent.Options{Dim: latent.AutoDim, Restarts: c.Restarts, Seed: c.Seed, Progress: con.progress}
	if c.Dim != "auto" {
		dim, err := strconv.Atoi(c.Dim)
		if err != nil || dim < 1 {
			return options, fmt.Errorf("--dim is %q: give a number from 1 up, or auto", c.Dim)
		}
		options.Dim = dim
	}
	switch {
	case c.JSON && (c.Output == "-" || c.Twin == "-"):
		return options, errors.New("--json takes standard output: give the table a file of its own")
	case c.Beta != nil && *c.Beta == 0:
		return options, errors.New("--beta is 0: give a number above 0, or leave it to be inferred")
	case c.Beta != nil:
		options.Beta = *c.Beta
	}
	return options, options.Validate()
}

func (c *mapCommand) writeCoordinates(ctx context.Context, con *console, m *latent.Map) error {
	columns := append([]string{"side", "name", "kappa"}, directionColumns(m.Dim)...)
	columns = append(columns, "radius", "component", "spread")
	return c.table(ctx, con, columns, func(t *graphio.Table) error {
		for _, side := range []bigraph.Side{bigraph.Top, bigraph.Bottom} {
			at, names := m.Of(side), m.Graph.Names(side)
			for node, kappa := range at.Kappa {
				t.Text(side.String()).Text(names.Name(node)).Float32(float32(kappa))
				addDirection(t, at.Direction[node])
				t.Float32(float32(at.Radius[node])).Int(int(at.Component[node])).Float32(float32(at.Spread[node]))
				if err := t.End(); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (c *mapCommand) writeTwin(ctx context.Context, con *console, m *latent.Map) error {
	twin, err := m.Twin(ctx, model.Options{Seed: c.Seed, Progress: con.progress})
	if err != nil {
		return err
	}
	con.note("drew a twin with %d edges", twin.NumEdges())
	return outputFlags{Output: c.Twin}.writeGraph(ctx, con, twin)
}
