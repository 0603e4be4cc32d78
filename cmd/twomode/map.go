package main

import (
	"context"
	"errors"
	"io"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding/latent"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/model"
)

type mapCommand struct {
	File  string   `file:"read" arg:"" help:"A path, - or dataset:NAME."`
	Beta  *float64 `placeholder:"B" help:"Fix beta, above 1, and do not infer it."`
	Seed  uint64   `default:"0" help:"The same seed gives the same map."`
	JSON  bool     `help:"Print beta, mu, the log-likelihood and the verdict as JSON. The coordinates then need -o."`
	Check bool     `name:"validate" help:"Also compare the network with twins drawn from the map."`
	Twin  string   `file:"write" holds:"graph" placeholder:"FILE" help:"Also write a synthetic network drawn from the map to this file."`
	inputFlags
	outputFlags
}

// mapSummary is what --json prints.
type mapSummary struct {
	Beta          float64            `json:"beta"`
	Mu            float64            `json:"mu"`
	LogLikelihood float64            `json:"log_likelihood"`
	Components    int                `json:"components"`
	Circumference float64            `json:"circumference"` // of the largest component
	Rim           float64            `json:"rim"`
	Geometry      latent.Evidence    `json:"geometry"`
	Verdict       string             `json:"verdict"`
	Validation    *latent.Validation `json:"validation,omitempty"`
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
	m, err := latent.Infer(ctx, g, options)
	if err != nil {
		return err
	}
	con.note("mapped with beta %.3f and mu %.4g; log-likelihood %.0f\n%v", m.Beta, m.Mu, m.LogLikelihood, m.Geometry)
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
	summary := mapSummary{m.Beta, m.Mu, m.LogLikelihood, len(m.Circumference), m.Circumference[0], m.Rim, m.Geometry, m.Geometry.String(), nil}
	if c.Check {
		if summary.Validation, err = m.Validate(ctx, latent.ValidateOptions{Seed: c.Seed, Progress: con.progress}); err != nil {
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

// options checks the flags before any work is done.
func (c *mapCommand) options(con *console) (latent.Options, error) {
	options := latent.Options{Seed: c.Seed, Progress: con.progress}
	switch {
	case c.JSON && (c.Output == "-" || c.Twin == "-"):
		return options, errors.New("--json takes standard output: give the table a file of its own")
	case c.Beta != nil && *c.Beta == 0:
		return options, errors.New("beta is 0: give a number above 1, or leave it to be inferred")
	case c.Beta != nil:
		options.Beta = *c.Beta
	}
	return options, options.Validate()
}

func (c *mapCommand) writeCoordinates(ctx context.Context, con *console, m *latent.Map) error {
	return c.table(ctx, con, []string{"side", "name", "kappa", "theta", "radius", "component"}, func(t *graphio.Table) error {
		for _, side := range []bigraph.Side{bigraph.Top, bigraph.Bottom} {
			at, names := m.Of(side), m.Graph.Names(side)
			for node, kappa := range at.Kappa {
				t.Text(side.String()).Text(names.Name(node)).Float32(float32(kappa)).Float(at.Theta[node]).Float32(float32(at.Radius[node]))
				if err := t.Int(int(at.Component[node])).End(); err != nil {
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
	return outputFlags{Output: c.Twin}.write(con, func(w io.Writer, format graphio.Format) error { return graphio.WriteGraph(ctx, w, format, twin) })
}
