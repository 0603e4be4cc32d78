package report

import (
	"context"
	"slices"

	"github.com/twomode-go/twomode/gonbutil"
	"github.com/twomode-go/twomode/gonbutil/internal/globe"
	"github.com/twomode-go/twomode/gonbutil/report/internal/explorer"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/community"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/latent"
	"github.com/twomode-go/twomode/pkg/recommend"
	"github.com/twomode-go/twomode/pkg/similar"
)

// The most that a page holds. A node takes about 70 bytes with its lists, and an edge 2.
const (
	maxPageNodes = 72_000
	maxPageEdges = 1_500_000
)

// stillPoints is the most points that a still image can show apart.
const stillPoints = 15_000

// explore adds the explorer. Without a map, it still has its search and its lists.
func (a *analysis) explore(ctx context.Context, s *Section) error {
	e := explorer.Explorer{Graph: a.g, Nouns: a.nouns, Nodes: explorer.BestConnected(a.g, a.maxNodes, maxPageEdges)}
	e.Similar, e.Recommended = map[explorer.Node][]explorer.Node{}, map[explorer.Node][]explorer.Node{}
	if err := a.addSimilar(ctx, &e); err != nil {
		return err
	}
	if err := a.addRecommended(ctx, &e); err != nil {
		return err
	}
	mapErr := a.addMaps(ctx, &e)
	markup, err := e.HTML()
	if err != nil {
		return err
	}
	block := gonbutil.Output{HTML: markup, Text: "The map, with a search box", PNG: e.Still, Width: e.Width}
	s.Blocks = append(s.Blocks, block)
	if total := a.g.NumTop() + a.g.NumBottom(); len(e.Nodes) < total {
		s.say("This page holds the %d best connected of the %d nodes, and the edges among them. "+
			"All the findings are of the whole network.", len(e.Nodes), total)
	}
	if mapErr != nil {
		return mapErr
	}
	s.say("Nodes that share neighbors lie close together, and larger ones have more edges. "+
		"On the disk, hubs lie toward the center. Drag to move the map, and zoom with the buttons, two fingers, "+
		"or Ctrl and the wheel. Any network gets a map, so it is no evidence of a geometry: “%s” tests that.",
		structureTitle)
	return nil
}

// viewNames are the names of the maps, by dimension.
var viewNames = []string{1: "disk", 2: "sphere"}

// addMaps adds the sphere and the disk. It leaves out the sphere if a circle explains the network, or if
// the network is large, as the sphere takes ten times as long.
func (a *analysis) addMaps(ctx context.Context, e *explorer.Explorer) error {
	dims := []int{2, 1}
	if a.dim == 1 || a.g.NumEdges() > maxCompared {
		dims = []int{1}
	}
	tops, bottoms := a.g.Components().Members(0)
	largest, members := a.g.Subgraph(tops, bottoms), [2][]int32{tops, bottoms}
	for _, dim := range dims {
		m, err := latent.Infer(ctx, largest, latent.Options{Dim: dim, Seed: a.Seed, Progress: a.Progress})
		if err != nil {
			return err
		}
		places := globe.Places(m)
		place := func(n explorer.Node) []float64 {
			if i, found := slices.BinarySearch(members[n.Side], n.Number); found {
				return places[n.Side][i]
			}
			return nil
		}
		e.Views = append(e.Views, explorer.View{Name: viewNames[dim], Place: place})
		if e.Still != nil {
			continue
		}
		chart := gonbutil.LatentMap("The map", m).MaxPoints(stillPoints)
		if a.partition != nil {
			chart.ColorBy(community.AttributeName)
		}
		still, err := gonbutil.Panels(chart).Output()
		if err != nil {
			return err
		}
		e.Still, e.Width = still.PNG, still.Width
	}
	return nil
}

// numbers lists the nodes of one side that are on the page.
func numbers(e *explorer.Explorer, side bigraph.Side) (nodes []int32) {
	for _, node := range e.Nodes {
		if node.Side == side {
			nodes = append(nodes, node.Number)
		}
	}
	return nodes
}

func (a *analysis) addSimilar(ctx context.Context, e *explorer.Explorer) error {
	for _, side := range sides {
		nodes := numbers(e, side)
		options := similar.Options{N: listLength, Progress: a.Progress}
		lists, err := similar.NewIndex(a.g, side).Lists(ctx, nodes, options)
		if err != nil {
			return err
		}
		for i, list := range lists {
			node := explorer.Node{Side: side, Number: nodes[i]}
			e.Similar[node] = gonbutil.Map(list, func(entry embedding.Scored) explorer.Node {
				return explorer.Node{Side: side, Number: int32(entry.Node)}
			})
		}
	}
	return nil
}

func (a *analysis) addRecommended(ctx context.Context, e *explorer.Explorer) error {
	tops := numbers(e, bigraph.Top)
	if a.recommender == nil || len(tops) == 0 {
		return nil
	}
	node := func(side bigraph.Side, named recommend.Node) explorer.Node {
		number, _ := a.g.Names(side).Index(named.Name) // the recommender has the same names
		return explorer.Node{Side: side, Number: int32(number)}
	}
	options := recommend.Options{N: listLength, Progress: a.Progress}
	return a.recommender.Each(ctx, options, names(a.g.TopNames(), tops), func(entry recommend.Recommendation) error {
		top := node(bigraph.Top, entry.Top)
		e.Recommended[top] = append(e.Recommended[top], node(bigraph.Bottom, entry.Bottom))
		return nil
	})
}
