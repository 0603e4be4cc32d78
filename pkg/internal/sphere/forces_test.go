package sphere

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

func randomSampler(nodes int, hidden float64) *sampler {
	start := [2]linalg.Matrix{linalg.NewMatrix(nodes, 4), linalg.NewMatrix(nodes, 4)}
	linalg.Randomize(start[0], 1)
	linalg.Randomize(start[1], 2)
	return newSampler(fixture.Skewed(nodes, nodes, 8*nodes, 1), start, Options{Beta: 4, Hidden: hidden, Effort: Quick})
}

// meanForce is the force on the first node of a panel, averaged over some samples of its partners.
func meanForce(s *sampler, panel, samples int) (node int32, mean []float32) {
	top, bottom, w := &s.sides[0], &s.sides[1], s.worker(0, 1, 0)
	leaf := top.forest.leaves[panel]
	nodes, strata := top.forest.nodes(leaf), s.stratify(w, bigraph.Top, leaf, 1)
	mean, force := make([]float32, top.rows.Cols), make([]float32, top.rows.Cols)
	for range samples {
		w.sumPairs(top, bottom, nodes, strata, s.link())
		w.gradient(force, top, bottom, nodes[0], 0, s.link())
		kernel.Axpy(1/float32(samples), force, mean)
	}
	return nodes[0], mean
}

// nodeLikelihood sums over all the pairs of a top node, were it at the given row.
func nodeLikelihood(s *sampler, node int32, row []float64) (sum float64) {
	bottom, axes := s.sides[1].rows, len(row)-1
	for other := range bottom.Rows {
		chord := 0.0
		for k, y := range bottom.Row(other)[:axes] {
			chord += (row[k] - float64(y)) * (row[k] - float64(y))
		}
		angle, _ := kernel.SquaredAngle(float32(chord))
		odds := math.Exp2(row[axes]+float64(bottom.Row(other)[axes])) * math.Pow(float64(angle), -s.beta/2)
		p := (1 - float64(s.hidden)) * odds / (1 + odds)
		if !s.sides[0].graph.HasEdge(int(node), other) {
			p = 1 - p
		}
		sum += math.Log(p)
	}
	return sum
}

func TestTheSampledForceIsTheGradientOnAverage(t *testing.T) {
	for _, hidden := range []float64{0, 0.3} {
		s := randomSampler(1500, hidden)
		for _, panel := range []int{0, 40, 90} {
			node, got := meanForce(s, panel, 2000)
			x, rng := s.sides[0].rows.Row(int(node)), rand.New(rand.NewPCG(1, 1))
			way := []float32{rng.Float32(), -rng.Float32(), rng.Float32(), rng.Float32(), 0.5}
			kernel.Axpy(-dot(x[:4], way), x[:4], way[:4])
			at := func(step float64) float64 {
				row := make([]float64, len(x))
				for k := range row {
					row[k] = float64(x[k]) + step*float64(way[k])
				}
				row[4] = float64(x[4]) + step*float64(way[4])*math.Log2E
				return nodeLikelihood(s, node, row)
			}
			const step = 1e-3
			want := (at(step) - at(-step)) / (2 * step)
			if slope := float64(dot(got, way)); math.Abs(slope-want) > 0.02*float64(sqrt(dot(got, got)))+0.05 {
				t.Errorf("hidden %v, panel %d: the slope is %.3f, and %.3f by differences", hidden, panel, slope, want)
			}
		}
	}
}

func TestPartitionPutsTheLeastKeysFirst(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for n := 2; n < 60; n++ {
		keys, nodes, count := make([]float32, n), make([]int32, n), 1+rng.IntN(n-1)
		for i := range keys {
			nodes[i] = rng.Int32N(9)
			keys[i] = float32(nodes[i])
		}
		partition(keys, nodes, count)
		if slices.Max(nodes[:count]) > slices.Min(nodes[count:]) {
			t.Fatalf("the first %d of %v are not the least", count, nodes)
		}
	}
}
