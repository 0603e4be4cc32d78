package classic

import (
	"context"
	"fmt"
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/archive"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
	"github.com/twomode-go/twomode/pkg/recommend/internal/trend"
)

// Trending is decayed popularity. It scores a bottom node by Σ 2^−(age/HalfLife) over its edges,
// where an edge's age runs from its latest event to the end of the log. Without times it is popularity.
type Trending struct {
	// HalfLife is in the unit of the graph's times. If it is 0 it is chosen on the latest edges.
	HalfLife float64 `json:"half_life"`
	Seed     uint64  `json:"seed"`
}

// Name is "trending".
func (Trending) Name() string { return "trending" }

// Fit implements embedding.Method.
func (t Trending) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	if !(t.HalfLife >= 0) || math.IsInf(t.HalfLife, 0) {
		return nil, fmt.Errorf("the half-life is %v: it must be a positive number", t.HalfLife)
	}
	_, horizon := trend.Clock(g)
	if horizon == 0 {
		return newTrends(g, 0), ctx.Err()
	}
	if t.HalfLife == 0 {
		fit := func(g *bigraph.Graph, halfLife float64) (embedding.Scorer, error) {
			return trend.Scorer(g, halfLife), nil
		}
		var err error
		if t.HalfLife, err = choose(ctx, g, t.Seed, trend.HalfLives(horizon), fit); err != nil {
			return nil, err
		}
	}
	return newTrends(g, t.HalfLife), ctx.Err()
}

// trends is the Scorer of Trending.
type trends struct {
	ranking.Hooks
	halfLife float64 // 0 if there are no times
	scores   []float32
}

func newTrends(g *bigraph.Graph, halfLife float64) *trends {
	t := &trends{halfLife: halfLife, scores: ranking.Popularity(g)}
	if halfLife > 0 && g.Rows().Times != nil {
		t.scores = trend.Decayed(g, halfLife)
	}
	same := func(_ int32, use func(ranking.SparseRow)) { use(ranking.SparseRow{Factor: 1}) }
	t.Hooks = ranking.Hooks{
		Owner:    t,
		Fill:     ranking.SparseFill(same, ranking.NewPrior(t.scores)),
		History:  func(dst []float32, _ ranking.History) { copy(dst, t.scores) },
		Again:    func(any) any { return Trending{HalfLife: halfLife} },
		Fallback: func() []float32 { return t.scores },
	}
	return t
}

func (t *trends) String() string {
	if t.halfLife == 0 {
		return "the edges have no times, so this is popularity"
	}
	return fmt.Sprintf("an edge counts half after %.3g, in the unit of the times", t.halfLife)
}

func (t *trends) Score(_, bottom int) float32 { return t.scores[bottom] }

func (t *trends) ScoreRows(dst []float32, tops []int32) {
	for row := range tops {
		copy(dst[row*len(t.scores):], t.scores)
	}
}

func init() {
	store := func(t *trends, a *archive.Archive) { a.PutSettings(Trending{HalfLife: t.halfLife}) }
	archive.Register("trending", store, func(a *archive.Archive, g *bigraph.Graph) (*trends, error) {
		var settings Trending
		a.Settings(&settings)
		return newTrends(g, settings.HalfLife), nil
	})
}
