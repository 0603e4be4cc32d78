package report

import (
	"context"
	"strings"

	"github.com/twomode-go/twomode/gonbutil"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/metric/centrality"
)

func (a *analysis) hubs(ctx context.Context, s *Section) error {
	const listed = 8
	s.find("%s", strings.Join(gonbutil.Map(sides[:], a.bestConnected), " "))
	edges := float64(a.g.NumEdges())
	s.say("A node's degree is its number of edges. The mean is %v among the %s and %v among the %s. On these axes, "+
		"a straight tail means that a few hubs have very many, and a hump means that the nodes are much alike.",
		edges/float64(a.g.NumTop()), a.nouns[0], edges/float64(a.g.NumBottom()), a.nouns[1])
	if err := s.draw(gonbutil.Degrees("Degrees", a.g)); err != nil {
		return err
	}
	scores, err := centrality.BiRank(ctx, a.g, centrality.RankOptions{})
	if err != nil {
		return err
	}
	s.say("BiRank scores a node highly if its neighbors score highly, so it can differ from the degree.")
	for _, side := range sides {
		rows := [][]any{{a.nouns[side], "BiRank", "degree"}}
		for _, node := range first(scores.Ranking(a.g, side), listed) {
			rows = append(rows, []any{node.Name, node.Score, node.Degree})
		}
		s.table("The most central "+a.nouns[side], rows)
	}
	return nil
}

// bestConnected names a side's hubs, in a sentence.
func (a *analysis) bestConnected(side bigraph.Side) string {
	g := a.g.From(side)
	nodes := byDegree(g)
	most, median := g.Degree(int(nodes[0])), g.Degree(int(nodes[len(nodes)/2]))
	if most == median {
		return gonbutil.Text("The %s have no hubs: most have a degree of %d, and none has more.", a.nouns[side], most)
	}
	hubs := gonbutil.Map(first(nodes, usualExamples), func(node int32) string {
		return gonbutil.Text("%s (%d)", g.TopNames().Label(int(node)), g.Degree(int(node)))
	})
	return gonbutil.Text("The %s with the most edges are %s.", a.nouns[side], series(hubs))
}
