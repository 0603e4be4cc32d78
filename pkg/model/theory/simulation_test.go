package theory_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/model/theory"
)

// common counts the neighbors that a top node shares with each other one.
func common(g *bigraph.Graph, top int) map[int32]int {
	counts := map[int32]int{}
	for _, bottom := range g.Neighbors(top) {
		for _, other := range g.Transpose().Neighbors(int(bottom)) {
			counts[other]++
		}
	}
	delete(counts, int32(top))
	return counts
}

func TestTheoryPredictsASample(t *testing.T) {
	const tolerance = 0.05
	m := model.Model{N: 30_000, M: 45_000, Top: model.ScaleFreeUpTo(2.5, 6, 40), Bottom: model.ScaleFreeUpTo(3, 4, 20), Beta: 2.5}
	network := fixture.Must(m.Sample(t.Context(), model.Options{Seed: 1}))
	g, table := network.Graph, fixture.Must(theory.NewTable(m))

	var degrees, commons [4]float64
	var neighborDegrees, intersections, unions float64
	for top := range m.N {
		k := g.Degree(top)
		if k < len(degrees) {
			degrees[k] += 1 / float64(m.N)
		}
		inWindow := math.Abs(network.Top.Kappa[top]-8) < 1
		for _, count := range common(g, top) {
			if count < len(commons) {
				commons[count] += 1 / float64(m.N*(m.N-1))
			}
			if inWindow {
				intersections += float64(count * (count - 1) / 2)
			}
		}
		for _, bottom := range g.Neighbors(top) {
			degree := g.Transpose().Degree(int(bottom))
			neighborDegrees += float64(degree) / float64(g.NumEdges())
			if inWindow {
				unions += float64((degree - 1) * (k - 1))
			}
		}
	}
	distribution := table.Distribution()
	for i := 1; i < 4; i++ {
		near(t, fmt.Sprint("Eq. 20 at ", i), theory.DegreeProbability(m.Top, i), degrees[i], tolerance)
		near(t, fmt.Sprint("Eq. 33 at ", i), distribution(i), commons[i], tolerance)
	}
	near(t, "Eq. 33 at 0", distribution(0), 1, 0.002)
	near(t, "Eq. 22", theory.NeighborDegree(m), neighborDegrees, tolerance)
	near(t, "Eq. F1", table.Clustering(8), intersections/(unions-intersections), tolerance)
}

func TestPairFormulasPredictRepeatedSamples(t *testing.T) {
	const draws, angle = 2000, 0.5
	pair := theory.Pair{Kappa1: 6, Kappa2: 12}
	m := model.Model{N: 2, M: 200, Top: model.Values{6, 12}, Bottom: model.ScaleFreeUpTo(2.5, 1, 5), Beta: 2}
	var linked, single, conditional float64
	for seed := range uint64(draws) {
		ring := fixture.Must(m.Place(t.Context(), model.Options{Seed: seed}))
		ring.Top.Theta = []float64{0, angle}
		count := common(fixture.Must(ring.Connect(t.Context(), model.Options{Seed: seed})), 0)[1]
		linked += float64(min(count, 1)) / draws
		if count == 1 {
			single += 1.0 / draws
		}
		conditional += theory.LinkProbability(ring, 0, 1) / draws
	}
	near(t, "Eq. 32", theory.CommonNeighborProbability(m, pair, angle, 1), single, 0.1)
	near(t, "Eq. 39", conditional, linked, 0.06)
	near(t, "the mean of Eq. 39", theory.MeanLinkProbability(m, pair, angle), conditional, 0.02)
}
