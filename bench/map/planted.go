package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/notebooks/geometry/recovery"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/model"
)

// A planted network is a connected graph with the true angles of its top nodes.
type planted struct {
	name   string
	graph  *bigraph.Graph
	angles []float64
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
	m := model.Model{N: tops, M: bottoms, Top: top, Bottom: bottom, Beta: beta, MeanDegree: degree}
	network := harness.Must(m.Sample(context.Background(), model.Options{Seed: seed}))
	members, others := network.Graph.Components().Members(0)
	p := planted{name: fmt.Sprintf("%d × %d, γ %s/%s, β %v", tops, bottoms, topName, bottomName, beta), graph: network.Graph.Subgraph(members, others)}
	for _, node := range members {
		p.angles = append(p.angles, network.Top.Theta[node])
	}
	return p
}

func load(folder string) planted {
	g, _, err := graphio.Read(context.Background(), filepath.Join(folder, "edges.tsv"), graphio.Options{})
	harness.Check(err)
	g = g.Subgraph(g.Components().Members(0))
	var truth struct{ Beta float64 }
	harness.Check(json.Unmarshal(harness.Must(os.ReadFile(filepath.Join(folder, "parameters.json"))), &truth))
	angles := nodesOf(g.TopNames(), readPlaces(0, filepath.Join(folder, "top.tsv"))).Theta
	return planted{fmt.Sprintf("%s, β %v", filepath.Base(folder), truth.Beta), g, angles}
}

// write leaves out the header, which B-Mercator would take for an edge.
func (p planted) write(path string) {
	var text bytes.Buffer
	harness.Check(graphio.WriteGraph(context.Background(), &text, graphio.TSV, p.graph))
	_, edges, _ := bytes.Cut(text.Bytes(), []byte("\n"))
	harness.Check(os.WriteFile(path, edges, 0o600))
}

func (p planted) angleError(r result) float64 {
	return recovery.Align(nodesOf(p.graph.TopNames(), r.places).Theta, p.angles).Error
}

type place struct{ kappa, theta float64 }

// readPlaces reads rows of a name, κ and θ, which start at the given column. The first line is a header.
func readPlaces(column int, paths ...string) map[string]place {
	places := map[string]place{}
	for _, path := range paths {
		_, rows, _ := strings.Cut(string(harness.Must(os.ReadFile(path))), "\n")
		for row := range strings.Lines(rows) {
			if fields := strings.Fields(row); len(fields) > 0 && !strings.HasPrefix(fields[0], "#") {
				number := func(at int) float64 { return harness.Must(strconv.ParseFloat(fields[column+at], 64)) }
				places[fields[column]] = place{number(1), number(2)}
			}
		}
	}
	return places
}

func nodesOf(names *bigraph.Names, places map[string]place) (nodes model.Nodes) {
	for node := range names.Len() {
		at, found := places[names.Name(node)]
		if !found {
			log.Fatalf("there are no coordinates for %s", names.Name(node))
		}
		nodes.Kappa, nodes.Theta = append(nodes.Kappa, at.kappa), append(nodes.Theta, at.theta)
	}
	return nodes
}
