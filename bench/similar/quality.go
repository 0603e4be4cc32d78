package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/gebe"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/similar"
)

const (
	heldOutShare = 0.2
	hitCount     = 100 // the most popular items, whose lists are checked for evidence
	thinDegree   = 3   // an item with fewer edges has too little behind it
)

var shrinkages = []float64{0, 10, 100, 1000}

// load returns a network with the users on top. In condmat a paper is a user, and its authors are its items.
func load(ctx context.Context, name string) *bigraph.Graph {
	switch name {
	case "online-retail": // guests and returns are the bad rows
		path := filepath.Join(os.Getenv("TWOMODE_DATA"), name, "online-retail.csv.gz")
		options := graphio.Options{Columns: []string{"CustomerID", "StockCode", "Quantity"}, SkipBadRows: true}
		return harness.ReadGraph(ctx, path, options)
	case "condmat":
		return harness.Must(dataset.Load(ctx, name)).Transpose()
	}
	return harness.Must(dataset.Load(ctx, name))
}

// quality prints each method's recall, and in brackets the share of thin items in the lists of hits.
func quality(ctx context.Context) {
	columns := []string{"Network", "Overlap", "gebep's cosine"}
	for _, shrinkage := range shrinkages {
		columns = append(columns, fmt.Sprint("kNN, h = ", shrinkage))
	}
	harness.Header(columns...)
	for _, name := range []string{"movietweetings", "lastfm-2k", "condmat", "online-retail"} {
		g := load(ctx, name)
		rng, heldOut := rand.New(rand.NewPCG(*seed, 0)), make([]bool, g.NumTop())
		for user := range heldOut {
			heldOut[user] = rng.Float64() < heldOutShare
		}
		train := g.FilterEdges(func(_ int, e bigraph.Edge) bool { return !heldOut[e.Top] })
		items, options := train.Transpose().TopNodes(), similar.Options{N: listLength}
		cells := []any{name}
		judge := func(lists [][]embedding.Scored) {
			cells = append(cells, fmt.Sprintf("%.4f (%.1f%%)", recall(g, heldOut, lists), 100*thinShare(train, lists)))
		}
		judge(harness.Must(similar.NewIndex(train, bigraph.Bottom).Lists(ctx, items, options)))
		model := harness.Must(embedding.Fit(ctx, train, gebe.GEBEP{}))
		judge(harness.Must(similar.ByCosine(ctx, model, bigraph.Bottom, items, options)))
		for _, shrinkage := range shrinkages {
			judge(itemKNN(train, shrinkage))
		}
		harness.Row(cells...)
	}
}

// recall is the mean, over the held-out users with several items and then over each of those
// items, of how many of the user's others are in its list, as a share of how many could be.
func recall(g *bigraph.Graph, heldOut []bool, lists [][]embedding.Scored) float64 {
	sum, users := 0.0, 0.0
	for user, held := range heldOut {
		items := g.Neighbors(user)
		if !held || len(items) < 2 {
			continue
		}
		found := 0.0
		for _, item := range items {
			for _, other := range lists[item] {
				if g.HasEdge(user, other.Node) {
					found++
				}
			}
		}
		sum += found / float64(len(items)*min(listLength, len(items)-1))
		users++
	}
	return sum / users
}

func thinShare(train *bigraph.Graph, lists [][]embedding.Scored) float64 {
	degrees, items := train.Degrees(bigraph.Bottom), train.Transpose().TopNodes()
	slices.SortStableFunc(items, func(a, b int32) int { return cmp.Compare(degrees[b], degrees[a]) })
	thin, listed := 0.0, 0.0
	for _, hit := range items[:hitCount] {
		for _, other := range lists[hit] {
			listed++
			if degrees[other.Node] < thinDegree {
				thin++
			}
		}
	}
	return thin / listed
}

// itemKNN ranks by common users/(√(product of the degrees) + shrinkage).
func itemKNN(g *bigraph.Graph, shrinkage float64) [][]embedding.Scored {
	byItem := g.Transpose()
	lists, common := make([][]embedding.Scored, g.NumBottom()), make([]float64, g.NumBottom())
	for item := range lists {
		for _, user := range byItem.Neighbors(item) {
			for _, other := range g.Neighbors(int(user)) {
				common[other]++
			}
		}
		var list []embedding.Scored
		for other, count := range common {
			if count > 0 && other != item {
				score := count / (math.Sqrt(float64(byItem.Degree(item)*byItem.Degree(other))) + shrinkage)
				list = append(list, embedding.Scored{Node: other, Score: float32(score)})
			}
		}
		clear(common)
		slices.SortFunc(list, func(a, b embedding.Scored) int {
			return cmp.Or(cmp.Compare(b.Score, a.Score), a.Node-b.Node)
		})
		lists[item] = slices.Clone(list[:min(listLength, len(list))])
	}
	return lists
}
