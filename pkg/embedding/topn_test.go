package embedding

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"testing"

	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/memory"
)

// wholeVectors makes small whole numbers, so that products are exact and ties are common.
func wholeVectors(nodes, dim int, seed uint64) Matrix {
	m := linalg.NewMatrix(nodes, dim)
	linalg.Randomize(m, seed)
	for i, v := range m.Data {
		m.Data[i] = float32(int(v * float32(i/dim%7)))
	}
	return Matrix(m)
}

type opaque struct{ Scorer }

func TestTopNEqualsSortingEveryScore(t *testing.T) {
	g := fixture.Blocks(300, 700, 3, 40, 1)
	e := &Embedding{Top: wholeVectors(300, 5, 1), Bottom: wholeVectors(700, 5, 2)}
	tops, allowed := make([]int32, 300), make([]bool, 700)
	for i := range tops {
		tops[i], allowed[2*i] = int32(299-i), true
	}
	for _, options := range []TopNOptions{{N: 1}, {N: 25, ShowSeen: true}, {N: 1000, Allowed: allowed}} {
		for _, scorer := range []Scorer{e, opaque{e}} {
			lists, err := TopN(t.Context(), scorer, g, tops, options)
			if err != nil {
				t.Fatal(err)
			}
			for i, top := range tops {
				var want []Scored
				for bottom := range 700 {
					if (options.ShowSeen || !g.HasEdge(int(top), bottom)) && (options.Allowed == nil || allowed[bottom]) {
						want = append(want, Scored{bottom, e.Score(int(top), bottom)})
					}
				}
				slices.SortStableFunc(want, func(a, b Scored) int { return int(b.Score - a.Score) })
				if want = want[:min(len(want), options.N)]; !slices.Equal(lists[i], want) {
					t.Fatalf("%T, N = %d, top %d: got %v, want %v", scorer, options.N, top, lists[i], want)
				}
			}
		}
	}
}

func TestTopNRefusesBadRequests(t *testing.T) {
	g, e := fixture.Parse("a x"), &Embedding{Top: wholeVectors(1, 1, 1), Bottom: wholeVectors(1, 1, 1)}
	if _, err := TopN(t.Context(), e, g, []int32{1}, TopNOptions{}); err == nil {
		t.Error("a node beyond the graph was ranked")
	}
	if _, err := TopN(t.Context(), e, g, []int32{0}, TopNOptions{N: -1}); err == nil {
		t.Error("a negative N was taken")
	}
	if _, err := TopN(t.Context(), e, fixture.Parse("a x; b y"), []int32{1}, TopNOptions{}); err == nil {
		t.Error("the vectors of another graph were taken")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := TopN(ctx, e, g, []int32{0}, TopNOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling, got %v", err)
	}
}

func TestTopNRefusesListsThatCannotFit(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("not every system tells how much memory is free")
	}
	const n = 1 << 20 // which makes 16 TiB of lists
	if _, err := TopN(t.Context(), nil, fixture.Blocks(1, n, 1, 1, 1), make([]int32, n), TopNOptions{N: n}); !memory.Refused(err) {
		t.Errorf("got %v", err)
	}
}
