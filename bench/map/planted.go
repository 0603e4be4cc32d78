package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding/latent"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/model"
)

// A planted network is a connected graph with the true directions of its top nodes.
type planted struct {
	name       string
	graph      *bigraph.Graph
	directions [][]float64
}

func draw(tops, bottoms int, gammaTop, gammaBottom, degree, beta float64, seed uint64) planted {
	law := func(gamma, mean float64) (model.Law, string) {
		if gamma == poisson {
			return model.Constant(mean), "ps"
		}
		return model.ScaleFree(gamma, mean), fmt.Sprint(gamma)
	}
	top, topName := law(gammaTop, degree)
	bottom, bottomName := law(gammaBottom, degree*float64(tops)/float64(bottoms))
	ctx, options := context.Background(), model.Options{Seed: seed}
	var g *bigraph.Graph
	var direction func(node int32) []float64
	if *dim == 1 {
		m := model.Model{N: tops, M: bottoms, Top: top, Bottom: bottom, Beta: beta, MeanDegree: degree}
		network := harness.Must(m.Sample(ctx, options))
		g, direction = network.Graph, func(node int32) []float64 { return onCircle(network.Top.Theta[node]) }
	} else {
		m := model.Spherical{N: tops, M: bottoms, Top: top, Bottom: bottom, Dim: *dim, Beta: beta, MeanDegree: degree}
		drawn, truth, err := m.Sample(ctx, options)
		harness.Check(err)
		g, direction = drawn, func(node int32) []float64 { return truth.Top.Direction[node] }
	}
	members, others := g.Components().Members(0)
	name := fmt.Sprintf("%d × %d, γ %s/%s, β %v", tops, bottoms, topName, bottomName, beta)
	p := planted{name: name, graph: g.Subgraph(members, others)}
	for _, node := range members {
		p.directions = append(p.directions, direction(node))
	}
	return p
}

func onCircle(angle float64) []float64 { return []float64{math.Cos(angle), math.Sin(angle)} }

func load(folder string) planted {
	g := harness.ReadGraph(context.Background(), filepath.Join(folder, "edges.tsv"), graphio.Options{})
	g = g.Subgraph(g.Components().Members(0))
	var truth struct{ Beta float64 }
	harness.Check(json.Unmarshal(harness.Must(os.ReadFile(filepath.Join(folder, "parameters.json"))), &truth))
	directions := nodesOf(g.TopNames(), readPlaces(0, 2, filepath.Join(folder, "top.tsv"))).Direction
	return planted{fmt.Sprintf("%s, β %v", filepath.Base(folder), truth.Beta), g, directions}
}

// write leaves out the header, which B-Mercator would take for an edge.
func (p planted) write(path string) {
	var text bytes.Buffer
	harness.Check(graphio.WriteGraph(context.Background(), &text, graphio.TSV, p.graph))
	_, edges, _ := bytes.Cut(text.Bytes(), []byte("\n"))
	harness.Check(os.WriteFile(path, edges, 0o600))
}

// angleError is the mean angle between a top node's true direction and that in the aligned map.
func (p planted) angleError(r result) float64 {
	mapOf := func(directions [][]float64) *latent.Map {
		nodes := len(directions)
		top := latent.Coordinates{Direction: directions, Theta: make([]float64, nodes), Component: make([]int32, nodes)}
		return &latent.Map{Graph: p.graph, Dim: *dim, Top: top}
	}
	found := mapOf(nodesOf(p.graph.TopNames(), r.places).Direction)
	return harness.Must(found.AlignTo(mapOf(p.directions))).Mean
}

type place struct {
	kappa     float64
	direction []float64
}

// readPlaces reads rows that have a name and then κ at one column, and an angle or a vector at another.
// The first line is a header.
func readPlaces(name, direction int, paths ...string) map[string]place {
	places := map[string]place{}
	for _, path := range paths {
		_, rows, _ := strings.Cut(string(harness.Must(os.ReadFile(path))), "\n")
		for row := range strings.Lines(rows) {
			fields := strings.Fields(row)
			if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
				continue
			}
			number := func(column int) float64 { return harness.Must(strconv.ParseFloat(fields[column], 64)) }
			vector := onCircle(number(direction))
			if *dim > 1 {
				vector = make([]float64, *dim+1)
				for axis := range vector {
					vector[axis] = number(direction + axis)
				}
				floats.Scale(1/floats.Norm(vector, 2), vector)
			}
			places[fields[name]] = place{number(name + 1), vector}
		}
	}
	return places
}

func nodesOf(names *bigraph.Names, places map[string]place) (nodes model.SphereNodes) {
	for node := range names.Len() {
		at, found := places[names.Name(node)]
		if !found {
			log.Fatalf("there are no coordinates for %s", names.Name(node))
		}
		nodes.Kappa = append(nodes.Kappa, at.kappa)
		nodes.Direction = append(nodes.Direction, slices.Clone(at.direction)) // aligning turns it in place
	}
	return nodes
}
