package classic

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/archive"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/neighbors"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
)

// Walk is RP3β (Paudel, Christoffel, Newell and Bernstein, 2016): a random walk of three
// steps from the top node, with popular ends discounted. With d the degrees, u scores j by
//
//	Σ (dᵤ·dᵢ·dᵥ)^−α · dⱼ^−β   over the paths u–i–v–j.
//
// Popularity orders the nodes that no path reaches.
type Walk struct {
	// Alpha, up to 2, and Beta, from 0 to 2, are α and β. If both are 0 they are chosen on held-out edges.
	Alpha float64 `json:"alpha"`
	Beta  float64 `json:"beta"`
	// Neighbors is how many ends j are kept for each i; 0 for 200.
	Neighbors int `json:"neighbors"`
	// Plain is the walk's exact probability instead: α is 1, β is 0, and every end is kept.
	Plain bool   `json:"plain"`
	Seed  uint64 `json:"seed"`
}

const (
	// defaultNeighbors is in the middle of the range that published tunings of RP3β choose.
	defaultNeighbors = 200
	maxExponent      = 2
	// tieBreak scales popularity to below the score of any path.
	tieBreak = 1e-25
)

// The exponents to choose among. The first of each is for a graph too small to validate on.
var (
	alphas = []float64{0.7, 1, 0.4}
	betas  = []float64{0.3, 0, 0.15, 0.5}
)

// Name is "walk".
func (Walk) Name() string { return "walk" }

// Fit implements embedding.Method.
func (w Walk) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	if err := w.check(); err != nil {
		return nil, err
	}
	switch {
	case w.Plain:
		w.Alpha, w.Beta = 1, 0
	case w.Alpha == 0 && w.Beta == 0:
		var grid []Walk
		for _, alpha := range alphas {
			for _, beta := range betas {
				w.Alpha, w.Beta = alpha, beta
				grid = append(grid, w)
			}
		}
		fit := func(g *bigraph.Graph, w Walk) (embedding.Scorer, error) { return newWalker(g, w), nil }
		var err error
		if w, err = choose(ctx, g, w.Seed, grid, fit); err != nil {
			return nil, err
		}
	}
	return newWalker(g, w), ctx.Err()
}

func (w Walk) check() error {
	if !(w.Alpha >= 0 && w.Alpha <= maxExponent && w.Beta >= 0 && w.Beta <= maxExponent) {
		return fmt.Errorf("α is %v and β is %v: each must be from 0 to %d", w.Alpha, w.Beta, maxExponent)
	}
	if w.Neighbors < 0 {
		return fmt.Errorf("a node cannot have %d neighbors", w.Neighbors)
	}
	return nil
}

// A walker is the Scorer of Walk.
type walker struct {
	ranking.Hooks
	settings      Walk
	graph         *bigraph.Graph
	table         *neighbors.Table
	popularity    ranking.Prior
	bottoms, tops *neighbors.Pool
	buffers       sync.Pool // of *[]float32
}

func newWalker(g *bigraph.Graph, settings Walk) *walker {
	g = g.Unweighted()
	exponents := neighbors.Exponents{From: settings.Alpha, Through: settings.Alpha, To: settings.Beta}
	w := &walker{
		settings: settings, graph: g,
		table:      neighbors.Cooccurrence(g, exponents, cmp.Or(settings.Neighbors, defaultNeighbors)),
		popularity: ranking.NewPrior(ranking.Popularity(g)),
		bottoms:    neighbors.NewPool(g.NumBottom()), tops: neighbors.NewPool(g.NumTop()),
		buffers: sync.Pool{New: func() any { return new([]float32) }},
	}
	w.Hooks = ranking.Hooks{Owner: w, Fill: ranking.SparseFill(w.rowOf, w.popularity), History: w.scoreHistory}
	w.Again = func(any) any { return settings }
	if !settings.Plain {
		w.Reasons = w.explain
	}
	return w
}

func (w *walker) String() string {
	return fmt.Sprintf("α = %g and β = %g", w.settings.Alpha, w.settings.Beta)
}

// firstStep is dᵤ^−α.
func (w *walker) firstStep(degree int) float32 {
	return float32(math.Pow(float64(degree), -w.settings.Alpha))
}

func (w *walker) row(history []int32, use func(ranking.SparseRow)) {
	sum := w.bottoms.Get()
	defer w.bottoms.Put(sum)
	first := w.firstStep(len(history))
	if w.settings.Plain {
		w.addPlain(sum, first, history)
	} else {
		for _, bottom := range history {
			sum.AddEntries(first, w.table.Row(bottom))
		}
	}
	scores := w.buffers.Get().(*[]float32)
	defer w.buffers.Put(scores)
	*scores = (*scores)[:0]
	for _, bottom := range sum.Nodes() {
		*scores = append(*scores, sum.At(bottom))
	}
	use(ranking.SparseRow{Nodes: sum.Nodes(), Scores: *scores, Factor: tieBreak})
}

// addPlain takes the last two steps over every edge.
func (w *walker) addPlain(sum *neighbors.Sum, first float32, history []int32) {
	tops, view := w.tops.Get(), w.graph.Transpose()
	defer w.tops.Put(tops)
	for _, bottom := range history {
		tops.AddEdges(first/float32(view.Degree(int(bottom))), view, bottom, math.MaxInt)
	}
	for _, top := range tops.Nodes() {
		sum.AddEdges(tops.At(top)/float32(w.graph.Degree(int(top))), w.graph, top, math.MaxInt)
	}
}

func (w *walker) rowOf(top int32, use func(ranking.SparseRow)) {
	w.row(w.graph.Neighbors(int(top)), use)
}

func (w *walker) Score(top, bottom int) float32 {
	return ranking.SparseScorer(w.rowOf).Score(top, bottom, w.popularity)
}

func (w *walker) ScoreRows(dst []float32, tops []int32) {
	ranking.SparseScorer(w.rowOf).ScoreRows(dst, tops, w.popularity)
}

// ScoresByRow tells package eval to ask for rows, not pairs.
func (w *walker) ScoresByRow() {}

func (w *walker) scoreHistory(dst []float32, history ranking.History) {
	w.row(history.Bottoms, func(row ranking.SparseRow) { row.Expand(dst, w.popularity) })
}

func (w *walker) explain(history ranking.History, bottoms []int32) linalg.Matrix {
	shares := w.table.Among(history.Bottoms, bottoms)
	kernel.Scale(w.firstStep(len(history.Bottoms)), shares.Data, shares.Data)
	return shares
}

func init() {
	store := func(w *walker, a *archive.Archive) { a.PutSettings(w.settings) }
	archive.Register("walk", store, func(a *archive.Archive, g *bigraph.Graph) (*walker, error) {
		var settings Walk
		a.Settings(&settings)
		return newWalker(g, settings), settings.check()
	})
}
