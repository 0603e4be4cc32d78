package main

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/model"
)

// A shape draws a graph of about so many edges.
type shape func(edges int, random *rand.Rand) *bigraph.Graph

var shapes = map[string]shape{
	"lopsided": lopsided, "hub": hub, "components": components, "dense": dense, "names": longNames,
}

// lopsided has five edges a top node, and √edges/3 bottom nodes of very unequal popularity.
func lopsided(edges int, random *rand.Rand) *bigraph.Graph {
	var list edgeList
	tops, bottoms := edges/5, int(math.Sqrt(float64(edges))/3)
	for top := range tops {
		taste := random.Float64()
		for range 1 + random.IntN(9) {
			place := taste + 0.1*random.NormFloat64()
			list.add(top, int(float64(bottoms)*math.Pow(place-math.Floor(place), 2)))
		}
	}
	return list.graph()
}

// hub has one bottom node that every top node is joined to. The other edges join nodes that are near on a ring.
func hub(edges int, random *rand.Rand) *bigraph.Graph {
	var list edgeList
	tops, bottoms := edges/10, edges/8
	for top := range tops {
		list.add(top, 0)
		place := random.IntN(bottoms)
		for range 1 + random.IntN(17) {
			step := int(20 * math.Tan(math.Pi*(random.Float64()-0.5)))
			list.add(top, 1+((place+step)%bottoms+bottoms)%bottoms)
		}
	}
	return list.graph()
}

// components has about 6√edges random components, of exponentially distributed sizes.
func components(edges int, random *rand.Rand) *bigraph.Graph {
	var list edgeList
	for tops, bottoms := 0, 0; len(list.Top) < edges; {
		size := 1 + int(random.ExpFloat64()*math.Sqrt(float64(edges))/6)
		n, m := size/6+2, size/10+2
		for range size {
			list.add(tops+random.IntN(n), bottoms+random.IntN(m))
		}
		tops, bottoms = tops+n, bottoms+m
	}
	return list.graph()
}

// dense is square and half full, with ratings from 1 to 5.
func dense(edges int, random *rand.Rand) *bigraph.Graph {
	var list edgeList
	n := int(math.Sqrt(2 * float64(edges)))
	for top := range n {
		taste := 2 * math.Pi * random.Float64()
		for bottom := range n {
			if liking := 0.5 + 0.3*math.Cos(taste+float64(bottom)); random.Float64() < liking {
				list.add(top, bottom)
				list.Weights = append(list.Weights, float32(1+int(3*liking+2.5*random.Float64())))
			}
		}
	}
	return list.graph()
}

// longNames is a scale-free S¹×S¹ graph whose names have about 60 bytes, and differ only at the end.
func longNames(edges int, random *rand.Rand) *bigraph.Graph {
	s1 := model.Model{
		N: edges / 12, M: edges / 20, Top: model.ScaleFree(2.8, 12), Bottom: model.ScaleFree(2.3, 20),
		Beta: 1.8, MeanDegree: 12,
	}
	g := harness.Must(s1.Sample(context.Background(), model.Options{Seed: random.Uint64()})).Graph
	return harness.Must(g.Renamed(
		bigraph.Numbered("Département de géographie, équipe des réseaux, membre ", g.NumTop()),
		bigraph.Numbered("Proceedings of the Society for the Study of Networks, no. ", g.NumBottom()))).Threshold(1, 1)
}

type edgeList struct {
	bigraph.EdgeList
	tops, bottoms int
}

func (l *edgeList) add(top, bottom int) {
	l.Top, l.Bottom = append(l.Top, int32(top)), append(l.Bottom, int32(bottom))
	l.tops, l.bottoms = max(l.tops, top+1), max(l.bottoms, bottom+1)
}

// graph counts a repeated pair once, and leaves out the nodes without an edge.
func (l *edgeList) graph() *bigraph.Graph {
	g := harness.Must(bigraph.FromEdges(bigraph.Numbered("t", l.tops), bigraph.Numbered("b", l.bottoms), l.EdgeList))
	if l.Weights == nil {
		g = g.Unweighted()
	}
	return g.Threshold(1, 1)
}
