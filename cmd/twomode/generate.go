package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/model"
)

type generateCommand struct {
	Top          int      `default:"1000" help:"The number of top nodes."`
	Bottom       int      `default:"1000" help:"The number of bottom nodes."`
	GammaTop     string   `default:"2.5" help:"The exponent of the top degrees, or poisson."`
	GammaBottom  string   `default:"2.5" help:"The exponent of the bottom degrees, or poisson."`
	CutoffTop    float64  `placeholder:"K" help:"End the top power law at this hidden degree. It allows an exponent from 1 to 2."`
	CutoffBottom float64  `placeholder:"K" help:"The same at the bottom."`
	MeanDegree   float64  `default:"10" help:"The expected mean degree of the top nodes, those with no edge included."`
	Dim          int      `default:"1" help:"The dimension of the sphere, from 1 (a circle) to 16."`
	Beta         float64  `default:"2" help:"0 or more. The larger, the more edges keep to near nodes; below --dim, few do."`
	NonMetric    bool     `help:"Give each pair a random distance of its own: the same degrees, and no geometry."`
	Blocks       positive `placeholder:"B" help:"Draw from a degree-corrected block model with this many blocks instead."`
	Mixing       float64  `default:"0.2" help:"With --blocks, the share of edges that run between blocks."`
	Seed         uint64   `default:"0" help:"The same seed gives the same network."`
	Truth        string   `file:"write" placeholder:"FILE" help:"Also write every node's true coordinates or block to this file."`
	outputFlags
}

// A drawing is a graph with what its model knows of each node.
type drawing struct {
	graph    *bigraph.Graph
	settings string   // for the note on standard error
	columns  []string // of the truth, after the side and the name
	truth    func(row *graphio.Table, side bigraph.Side, node int)
}

func (c *generateCommand) Run(ctx context.Context, con *console) error {
	draw, err := c.drawer(con)
	if err != nil {
		return err
	}
	m, err := c.model()
	if err != nil {
		return err
	}
	network, err := draw(ctx, m, model.Options{Seed: c.Seed, Progress: con.progress})
	if err != nil {
		return err
	}
	g := network.graph
	if err := c.writeGraph(ctx, con, g); err != nil {
		return err
	}
	if c.Truth != "" {
		if err := c.writeTruth(ctx, con, network); err != nil {
			return err
		}
	}
	degree := float64(g.NumEdges()) / float64(c.Top)
	con.note("generated %v (mean degree %.4g, %s); %d top and %d bottom nodes have no edge",
		g, degree, network.settings, loneNodes(g, bigraph.Top), loneNodes(g, bigraph.Bottom))
	return nil
}

type drawer func(context.Context, model.Model, model.Options) (drawing, error)

// drawer picks the model that the flags ask for.
func (c *generateCommand) drawer(con *console) (drawer, error) {
	geometric := con.firstGiven("dim", "beta", "non-metric")
	switch {
	case c.Blocks > 0 && geometric != "":
		return nil, fmt.Errorf("a block model has no geometry: leave out --blocks or %s", geometric)
	case c.Blocks > 0:
		return c.drawBlocks, nil
	case con.firstGiven("mixing") != "":
		return nil, errors.New("--mixing is the share of edges between blocks: give --blocks too")
	case c.Dim == 1 && c.Beta > 1:
		return c.drawOnRing, nil
	case c.NonMetric:
		return nil, errors.New("--non-metric needs --dim 1 and a --beta above 1")
	}
	return c.drawOnSphere, nil
}

func (c *generateCommand) drawOnRing(ctx context.Context, m model.Model, options model.Options) (drawing, error) {
	ring, err := m.Place(ctx, options)
	if err != nil {
		return drawing{}, err
	}
	connect := ring.Connect
	if c.NonMetric {
		connect = ring.ConnectNonMetric
	}
	g, err := connect(ctx, options)
	disk := ring.Disk(1)
	nodes, points := [2]model.Nodes{ring.Top, ring.Bottom}, [2]model.Points{disk.Top, disk.Bottom}
	truth := func(row *graphio.Table, side bigraph.Side, node int) {
		row.Float(nodes[side].Kappa[node]).Float(nodes[side].Theta[node]).Float(points[side].Radius[node])
	}
	return drawing{g, fmt.Sprint("mu ", ring.Mu), []string{"kappa", "theta", "radius"}, truth}, err
}

func (c *generateCommand) drawOnSphere(ctx context.Context, m model.Model, options model.Options) (drawing, error) {
	spherical := model.Spherical{
		N: m.N, M: m.M, Top: m.Top, Bottom: m.Bottom, MeanDegree: m.MeanDegree, Dim: c.Dim, Beta: c.Beta,
	}
	g, sphere, err := spherical.Sample(ctx, options)
	if err != nil {
		return drawing{}, err
	}
	nodes := [2]model.SphereNodes{sphere.Top, sphere.Bottom}
	var radii [2][]float64
	radii[bigraph.Top], radii[bigraph.Bottom], _ = sphere.Radii()
	truth := func(row *graphio.Table, side bigraph.Side, node int) {
		row.Float(nodes[side].Kappa[node])
		addDirection(row, nodes[side].Direction[node])
		row.Float(radii[side][node])
	}
	columns := slices.Concat([]string{"kappa"}, directionColumns(c.Dim), []string{"radius"})
	return drawing{g, fmt.Sprint("mu ", sphere.Mu), columns, truth}, nil
}

// directionColumns names the columns of a place on a sphere: an angle on the circle, and otherwise a unit vector.
func directionColumns(dim int) (columns []string) {
	if dim == 1 {
		return []string{"theta"}
	}
	for axis := range dim + 1 {
		columns = append(columns, fmt.Sprint("x", axis))
	}
	return columns
}

// addDirection fills the cells of directionColumns.
func addDirection(row *graphio.Table, direction []float64) {
	if len(direction) == 2 {
		row.Float(math.Pi + math.Atan2(-direction[1], -direction[0])) // from 0 to 2π
		return
	}
	for _, x := range direction {
		row.Float(x)
	}
}

func (c *generateCommand) drawBlocks(ctx context.Context, m model.Model, options model.Options) (drawing, error) {
	blocks := model.BlockModel{
		N: m.N, M: m.M, Top: m.Top, Bottom: m.Bottom, MeanDegree: m.MeanDegree, Blocks: int(c.Blocks), Mixing: c.Mixing,
	}
	network, err := blocks.Sample(ctx, options)
	if err != nil {
		return drawing{}, err
	}
	nodes := [2]model.BlockNodes{network.Top, network.Bottom}
	truth := func(row *graphio.Table, side bigraph.Side, node int) {
		row.Float(nodes[side].Kappa[node]).Int(int(nodes[side].Block[node]))
	}
	return drawing{network.Graph, fmt.Sprint("blocks ", c.Blocks), []string{"kappa", "block"}, truth}, nil
}

func (c *generateCommand) model() (m model.Model, err error) {
	if c.MeanDegree == 0 {
		return m, errors.New("the mean degree is 0: it must be above 0")
	}
	m = model.Model{N: c.Top, M: c.Bottom, Beta: c.Beta, MeanDegree: c.MeanDegree}
	if m.Top, err = parseLaw(bigraph.Top, c.GammaTop, c.MeanDegree, c.CutoffTop); err != nil {
		return m, err
	}
	bottomDegree := c.MeanDegree * float64(c.Top) / float64(c.Bottom)
	m.Bottom, err = parseLaw(bigraph.Bottom, c.GammaBottom, bottomDegree, c.CutoffBottom)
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

func (c *generateCommand) writeTruth(ctx context.Context, con *console, network drawing) error {
	columns := append([]string{"side", "name"}, network.columns...)
	return outputFlags{Output: c.Truth}.table(ctx, con, columns, func(t *graphio.Table) error {
		for _, side := range []bigraph.Side{bigraph.Top, bigraph.Bottom} {
			names := network.graph.Names(side)
			for node := range names.Len() {
				network.truth(t.Text(side.String()).Text(names.Name(node)), side, node)
				if err := t.End(); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
