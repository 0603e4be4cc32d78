package model_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/model"
)

func spherical(nodes, dim int, beta float64) model.Spherical {
	return model.Spherical{
		N: nodes, Top: model.ScaleFree(2.3, 10), M: nodes / 2, Bottom: model.ScaleFree(2.7, 20), Dim: dim, Beta: beta,
	}
}

// Pairs are grouped by the octave of their odds. Each group's count of edges must be within
// five standard deviations of the sum of its probabilities, worked out here from the formula.
func TestSphereJoinsPairsWithTheirProbability(t *testing.T) {
	for _, m := range []model.Spherical{
		spherical(900, 1, 0), spherical(900, 1, 0.7), spherical(900, 1, 1), spherical(900, 1, 3),
		spherical(900, 2, 1.5),
		spherical(900, 2, 5), spherical(900, 3, 3), spherical(900, 4, 60), spherical(900, 8, 4),
		spherical(900, 16, 24),
	} {
		const draws = 10
		s := fixture.Must(m.Place(t.Context(), model.Options{Seed: 1}))
		dim, radius := float64(m.Dim), model.SphereRadius(m.N, m.Dim)
		chance := func(top, bottom int) (p float64, group int) {
			angle := model.AngleBetween(s.Top.Direction[top], s.Bottom.Direction[bottom])
			scale := s.Mu * s.Top.Kappa[top] * s.Bottom.Kappa[bottom]
			odds := math.Pow(scale, max(1, m.Beta/dim)) / math.Pow(radius*angle, m.Beta)
			return 1 / (1 + 1/odds), 16 + min(6, max(-16, math.Ilogb(odds)))
		}
		var got, want, variance [23]float64
		for top := range m.N {
			for bottom := range m.M {
				p, group := chance(top, bottom)
				want[group] += draws * p
				variance[group] += draws * p * (1 - p)
			}
			if p, _ := chance(top, 0); math.Abs(s.Probability(top, 0)-p) > 1e-9*p {
				t.Fatalf("D %d, β %v: Probability is %v, want %v", m.Dim, m.Beta, s.Probability(top, 0), p)
			}
		}
		for seed := range uint64(draws) {
			for _, edge := range fixture.Must(s.Connect(t.Context(), model.Options{Seed: seed})).Edges() {
				_, group := chance(edge.Top, edge.Bottom)
				got[group]++
			}
		}
		for group := range got {
			if math.Abs(got[group]-want[group]) > 5*math.Sqrt(variance[group])+1 {
				t.Errorf("D %d, β %v, odds 2^%d: %v edges, want %.1f", m.Dim, m.Beta, group-16, got[group], want[group])
			}
		}
	}
}

func TestSphericalHasItsMeanDegreeOnAnyThreads(t *testing.T) {
	for _, m := range []model.Spherical{
		spherical(6000, 1, 0.01), spherical(6000, 1, 1), spherical(6000, 2, 500),
		spherical(6000, 3, 2), spherical(4000, 16, 30),
	} {
		sample := func() []int32 {
			g, _, err := m.Sample(t.Context(), model.Options{Seed: 2})
			return fixture.Must(g, err).Rows().Neighbors
		}
		one, four := fixture.WithThreads(1, sample), fixture.WithThreads(4, sample)
		if degree := float64(len(one)) / float64(m.N); math.Abs(degree-10) > 0.25 || !slices.Equal(one, four) {
			t.Errorf("D %d, β %v: mean degree %v; %d and %d edges", m.Dim, m.Beta, degree, len(one), len(four))
		}
	}
}

func TestSphereRadiusGivesDensityOne(t *testing.T) {
	circle, sphere := model.SphereRadius(100, 1), model.SphereRadius(100, 2)
	if math.Abs(2*math.Pi*circle-100) > 1e-9 || math.Abs(4*math.Pi*sphere*sphere-100) > 1e-9 {
		t.Errorf("the radii are %v and %v", circle, sphere)
	}
}

func TestSphereJoinsNodesInOnePlace(t *testing.T) {
	nodes := model.SphereNodes{
		Kappa: slices.Repeat([]float64{1}, 50), Direction: slices.Repeat([][]float64{{0, 0, 1}}, 50),
	}
	nodes.Kappa[0] = 0
	s := model.Sphere{Top: nodes, Bottom: nodes, Dim: 2, Beta: 3, Mu: 1}
	if g := fixture.Must(s.Connect(t.Context(), model.Options{})); g.NumEdges() != 49*49 {
		t.Errorf("got %v", g)
	}
	s.Dim = 3
	if _, err := s.Connect(t.Context(), model.Options{}); !strings.Contains(fmt.Sprint(err), "unit vector of 4") {
		t.Errorf("got %v", err)
	}
}

func TestBlockModelHasItsDegreesAndMixing(t *testing.T) {
	for _, mixing := range []float64{0, 0.2, 1} {
		m := model.BlockModel{
			N: 20_000, Top: model.ScaleFreeUpTo(2.5, 10, 200), M: 10_000, Bottom: model.Constant(20),
			Blocks: 7, Mixing: mixing,
		}
		network := fixture.Must(m.Sample(t.Context(), model.Options{Seed: 1}))
		g, between := network.Graph, 0.0
		var hubDegrees, hubKappas float64
		for _, edge := range g.Edges() {
			if network.Top.Block[edge.Top] != network.Bottom.Block[edge.Bottom] {
				between++
			}
		}
		for top, kappa := range network.Top.Kappa {
			if kappa > 30 {
				hubDegrees, hubKappas = hubDegrees+float64(g.Degree(top)), hubKappas+kappa
			}
		}
		edges := float64(g.NumEdges())
		if math.Abs(edges/200_000-1) > 0.01 || math.Abs(between/edges-mixing) > 0.01 ||
			math.Abs(hubDegrees/hubKappas-1) > 0.06 {
			t.Errorf("mixing %v: %v, %v between blocks, hubs at %v of κ", mixing, g, between, hubDegrees/hubKappas)
		}
	}
}

func BenchmarkSphere(b *testing.B) {
	for _, m := range []model.Spherical{
		spherical(100_000, 1, 0.5), spherical(100_000, 1, 2), spherical(100_000, 2, 4), spherical(100_000, 4, 8),
		spherical(20_000, 8, 12), spherical(20_000, 16, 24),
	} {
		b.Run(fmt.Sprint("D=", m.Dim, ",beta=", m.Beta), func(b *testing.B) {
			for b.Loop() {
				g, _, err := m.Sample(b.Context(), model.Options{})
				fixture.Must(g, err)
			}
		})
	}
}
