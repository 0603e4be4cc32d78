package spectral

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/cluster"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

var regularized = Scaling{Top: 0.5, Bottom: 0.5, Share: 1}

// streamAll has small graphs treated as large ones are, for the length of a test.
func streamAll(t *testing.T) {
	t.Helper()
	usual := streamedEdges
	streamedEdges = 0
	t.Cleanup(func() { streamedEdges = usual })
}

// inTeam decomposes g on several ranks, which must agree, and returns the result of rank 0.
func inTeam(t *testing.T, size int, g *bigraph.Graph, rank int) *Decomposition {
	t.Helper()
	all := fixture.InTeam(size, func(team cluster.Team) *Decomposition {
		m, err := NormalizeIn(t.Context(), team, g, regularized)
		if err != nil {
			panic(err)
		}
		d, err := m.SVD(t.Context(), Options{Rank: rank})
		if err != nil {
			panic(err)
		}
		return d
	})
	for _, d := range all {
		if !slices.Equal(d.Values, all[0].Values) || !reflect.DeepEqual(d.Components, g.Components()) {
			t.Fatalf("the %d ranks differ in their values or components", size)
		}
	}
	return all[0]
}

func TestTeamsMatchDense(t *testing.T) {
	streamAll(t)
	graphs := fixture.Awkward()
	graphs["tall"], graphs["wide"] = fixture.Blocks(400, 260, 10, 8, 1), fixture.Blocks(260, 400, 10, 8, 1)
	graphs["long ring"] = listed(600, func(i int) string { return fmt.Sprint("t", i/2*7%300, " b", (i+1)/2%300) })
	graphs["zeros in parts"] = listed(400, func(i int) string { return fmt.Sprint("t", i%100, " b", i%100/10*10+i*i%97%10, " ", i%3) })
	graphs["two large parts"] = listed(4000, func(i int) string { return fmt.Sprint("t", i%2, "-", i%251, " b", i%2, "-", i*i%499, " ", 1+i%7) })
	for name, g := range graphs {
		for _, size := range []int{1, 2, 5} {
			t.Run(fmt.Sprint(name, size), func(t *testing.T) { compareToDense(t, Normalize(g, regularized), 15, inTeam(t, size, g, 15)) })
		}
	}
}

func TestStreamsAndTeamsGiveTheSameVectors(t *testing.T) {
	tall := fixture.Skewed(5000, 2500, 200_000, 1)
	for _, g := range []*bigraph.Graph{tall, fixture.Skewed(2500, 5000, 200_000, 1)} {
		want := inTeam(t, 1, g, 8)
		t.Run(g.String(), func(t *testing.T) {
			streamAll(t)
			for _, size := range []int{1, 3} {
				got := inTeam(t, size, g, 8)
				for column := range got.Values {
					var left, right float64
					for row := range got.Left.Rows {
						left += got.Left.At(row, column) * want.Left.At(row, column)
					}
					for row := range got.Right.Rows {
						right += got.Right.At(row, column) * want.Right.At(row, column)
					}
					if !(math.Abs(left*right-1) < 1e-3) {
						t.Errorf("on %d ranks, vectors %d have cosines %v and %v with the usual ones", size, column, left, right)
					}
				}
			}
		})
	}
	streamAll(t)
	solve := func() SVD { return inTeam(t, 1, tall, 8).SVD }
	if !Normalize(tall, regularized).streamed() || !reflect.DeepEqual(fixture.WithThreads(1, solve), fixture.WithThreads(5, solve)) {
		t.Error("streams on 1 and 5 threads differ")
	}
}

func TestRanksWithDifferentGraphsAreRefused(t *testing.T) {
	for _, err := range fixture.InTeam(2, func(team cluster.Team) error {
		_, err := NormalizeIn(t.Context(), team, fixture.Blocks(20+team.Rank(), 20, 2, 3, 1), Symmetric)
		return err
	}) {
		if err == nil {
			t.Error("no error")
		}
	}
}
