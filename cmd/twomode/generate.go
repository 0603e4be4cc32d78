package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/model"
)

type generateCommand struct {
	Top          int     `default:"1000" help:"The number of top nodes."`
	Bottom       int     `default:"1000" help:"The number of bottom nodes."`
	GammaTop     string  `default:"2.5" help:"The exponent of the top degrees, or poisson."`
	GammaBottom  string  `default:"2.5" help:"The exponent of the bottom degrees, or poisson."`
	CutoffTop    float64 `placeholder:"K" help:"End the top power law at this hidden degree. It allows an exponent from 1 to 2."`
	CutoffBottom float64 `placeholder:"K" help:"The same at the bottom."`
	MeanDegree   float64 `default:"10" help:"The expected mean degree of the top nodes, those with no edge included."`
	Beta         float64 `default:"2" help:"Above 1. The larger, the more edges keep to near nodes."`
	NonMetric    bool    `help:"Give each pair a random distance of its own: the same degrees, and no geometry."`
	Seed         uint64  `default:"0" help:"The same seed gives the same network."`
	Truth        string  `file:"write" placeholder:"FILE" help:"Also write every node's true coordinates to this file."`
	outputFlags
}

func (c *generateCommand) Run(ctx context.Context, con *console) error {
	m, err := c.model()
	if err != nil {
		return err
	}
	options := model.Options{Seed: c.Seed, Progress: con.progress}
	ring, err := m.Place(ctx, options)
	if err != nil {
		return err
	}
	connect := ring.Connect
	if c.NonMetric {
		connect = ring.ConnectNonMetric
	}
	g, err := connect(ctx, options)
	if err != nil {
		return err
	}
	if err := c.write(con, func(w io.Writer, format graphio.Format) error { return graphio.WriteGraph(ctx, w, format, g) }); err != nil {
		return err
	}
	if c.Truth != "" {
		if err := c.writeTruth(ctx, con, g, ring); err != nil {
			return err
		}
	}
	con.note("generated %v (mean degree %.4g, mu %v); %d top and %d bottom nodes have no edge",
		g, float64(g.NumEdges())/float64(c.Top), ring.Mu, loneNodes(g, bigraph.Top), loneNodes(g, bigraph.Bottom))
	return nil
}

func (c *generateCommand) model() (m model.Model, err error) {
	if c.MeanDegree == 0 {
		return m, errors.New("the mean degree is 0: it must be above 0")
	}
	m = model.Model{N: c.Top, M: c.Bottom, Beta: c.Beta, MeanDegree: c.MeanDegree}
	if m.Top, err = parseLaw(bigraph.Top, c.GammaTop, c.MeanDegree, c.CutoffTop); err != nil {
		return m, err
	}
	m.Bottom, err = parseLaw(bigraph.Bottom, c.GammaBottom, c.MeanDegree*float64(c.Top)/float64(c.Bottom), c.CutoffBottom)
	return m, err
}

func parseLaw(side bigraph.Side, gamma string, mean, cutoff float64) (model.Law, error) {
	if gamma == "poisson" {
		if cutoff != 0 {
			return nil, fmt.Errorf("--cutoff-%v needs a power law, and --gamma-%[1]v is poisson", side)
		}
		return model.Constant(mean), nil
	}
	exponent, err := strconv.ParseFloat(gamma, 64)
	if err != nil {
		return nil, fmt.Errorf("--gamma-%v is %q: give a number such as 2.5, or poisson", side, gamma)
	}
	return model.ScaleFreeUpTo(exponent, mean, cutoff), nil
}

func (c *generateCommand) writeTruth(ctx context.Context, con *console, g *bigraph.Graph, ring *model.Ring) error {
	disk := ring.Disk(1)
	kappas := [][]float64{ring.Top.Kappa, ring.Bottom.Kappa}
	return outputFlags{Output: c.Truth}.table(ctx, con, []string{"side", "name", "kappa", "theta", "radius"}, func(t *graphio.Table) error {
		for i, points := range []model.Points{disk.Top, disk.Bottom} {
			side, names := bigraph.Side(i), g.Names(bigraph.Side(i))
			for node, kappa := range kappas[side] {
				if err := t.Text(side.String()).Text(names.Name(node)).Float(kappa).Float(points.Theta[node]).Float(points.Radius[node]).End(); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
