package classic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/archive"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
	"github.com/twomode-go/twomode/pkg/progress"
)

// EASE (Steck, Embarrassingly shallow autoencoders for sparse data, 2019) predicts each column
// of the adjacency matrix X from the others by ridge regression. With P = (XᵀX + λI)⁻¹, a row x scores
//
//	x − x·P / diag(P).
//
// It inverts a matrix as large as the graph's smaller side, in time that grows as the cube.
type EASE struct {
	// Lambda is λ, at least 1. If it is 0 it is chosen on held-out edges.
	Lambda float64 `json:"lambda"`
	// Nodes limits the smaller side: only this many of its nodes, those of highest degree, take part; 0 for 8,192.
	Nodes    int           `json:"nodes"`
	Seed     uint64        `json:"seed"`
	Progress progress.Func `json:"-"`
}

// defaultNodes make a matrix of 256 MiB, which takes some seconds to invert.
const defaultNodes = 8192

// lambdas span those that suit the catalogue's networks. The first is for one too small to validate on.
var lambdas = []float64{30, 10, 100, 300, 1000}

// Name is "ease".
func (EASE) Name() string { return "ease" }

// Work estimates the core-seconds of Fit, from counts alone.
func (e EASE) Work(g *bigraph.Graph) float64 {
	const cubeWork = 3e-11 // from timed inversions
	work := cubeWork * math.Pow(float64(e.order(g)), 3)
	if e.Lambda == 0 {
		work *= float64(len(lambdas) + 1)
	}
	return work
}

func (e EASE) order(g *bigraph.Graph) int {
	return min(cmp.Or(e.Nodes, defaultNodes), g.NumTop(), g.NumBottom())
}

// Fit implements embedding.Method.
func (e EASE) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	switch {
	case e.Lambda != 0 && !(e.Lambda >= 1 && e.Lambda <= math.MaxFloat32):
		return nil, fmt.Errorf("λ is %v: it must be at least 1", e.Lambda)
	case e.Nodes < 0:
		return nil, fmt.Errorf("the limit is %d nodes: it must be positive", e.Nodes)
	case g.NumEdges() == 0:
		return nil, errors.New("the graph has no edge to learn from")
	}
	const bytesAnEntry = 8 // the matrix, and the blocks that invert it
	order := float64(e.order(g))
	if err := memory.Check(fmt.Sprintf("EASE on %.0f nodes", order), bytesAnEntry*order*order); err != nil {
		return nil, err
	}
	done := e.Progress.Counter("inverting", len(lambdas)+1)
	fit := func(g *bigraph.Graph, lambda float64) (embedding.Scorer, error) {
		defer done.Add(1)
		r := newRegression(g, e.order(g), lambda)
		return r, r.solve(ctx)
	}
	if e.Lambda == 0 {
		var err error
		if e.Lambda, err = choose(ctx, g, e.Seed, lambdas, fit); err != nil {
			return nil, err
		}
	}
	return fit(g, e.Lambda)
}

// A regression is the Scorer of EASE. With H = I − λP, a row scores (xH − x·diag H)/(1 − diag H). If top
// nodes are the fewer, it uses H = Xᵀ(XXᵀ + λI)⁻¹X, which is the same by the Woodbury identity.
type regression struct {
	ranking.Hooks
	graph   *bigraph.Graph
	lambda  float64
	byTop   bool
	members []int32        // the nodes of the smaller side that take part
	part    *bigraph.Graph // those, on top, with all of the other side
	inverse linalg.Matrix  // of the part's Gram matrix plus λI
	// leverage is diag H, by bottom node.
	leverage []float32
}

func newRegression(g *bigraph.Graph, order int, lambda float64) *regression {
	g = g.Unweighted()
	r := &regression{graph: g, lambda: lambda, byTop: g.NumTop() < g.NumBottom()}
	view := g.Transpose()
	if r.byTop {
		view = g
	}
	byDegree := ranking.Order(ranking.Popularity(view.Transpose()))
	r.members = slices.Sorted(slices.Values(byDegree[:order]))
	r.part = view.Subgraph(r.members, view.Transpose().TopNodes())
	r.Hooks = ranking.Hooks{Owner: r, History: func(dst []float32, h ranking.History) { r.score(dst, h.Bottoms) }}
	r.Again = func(method any) any {
		again, _ := method.(EASE)
		again.Lambda = lambda
		return again
	}
	return r
}

func (r *regression) solve(ctx context.Context) error {
	const rowsPerChunk = 64
	order, others := len(r.members), r.part.Transpose()
	r.inverse = linalg.NewMatrix(order, order)
	parallel.Do(order, rowsPerChunk, func(_, lo, hi int) {
		for i := lo; i < hi && ctx.Err() == nil; i++ {
			row := r.inverse.Row(i)
			row[i] = float32(r.lambda)
			for _, other := range r.part.Neighbors(i) {
				for _, j := range others.Neighbors(int(other)) {
					row[j]++
				}
			}
		}
	})
	if err := linalg.InvertPositive(ctx, r.inverse); err != nil {
		return err
	}
	r.leverage = make([]float32, r.graph.NumBottom())
	if !r.byTop {
		for i, bottom := range r.members {
			r.leverage[bottom] = 1 - float32(r.lambda)*r.inverse.Row(i)[i]
		}
		return nil
	}
	return parallel.For(ctx, len(r.leverage), rowsPerChunk, func(_, lo, hi int) {
		for bottom := lo; bottom < hi; bottom++ {
			for _, i := range others.Neighbors(bottom) {
				r.leverage[bottom] += sumAt(r.inverse.Row(int(i)), others.Neighbors(bottom))
			}
		}
	})
}

func sumAt(values []float32, places []int32) (sum float32) {
	for _, place := range places {
		sum += values[place]
	}
	return sum
}

func (r *regression) score(dst []float32, history []int32) {
	dst = dst[:len(r.leverage)]
	if r.byTop {
		r.smoothByTop(dst, history)
	} else {
		r.smoothByBottom(dst, history)
	}
	for _, bottom := range history {
		dst[bottom] -= r.leverage[bottom]
	}
	const leastResidual = 1e-6 // 1 − diag H is at least λ/(λ + degree), but for rounding
	for bottom, leverage := range r.leverage {
		dst[bottom] /= max(leastResidual, 1-leverage)
	}
}

// smoothByBottom sets dst to x − λ·x·P.
func (r *regression) smoothByBottom(dst []float32, history []int32) {
	sum := make([]float32, len(r.members))
	for _, bottom := range history {
		if i, member := slices.BinarySearch(r.members, bottom); member {
			kernel.Axpy(float32(-r.lambda), r.inverse.Row(i), sum)
			sum[i]++
		}
	}
	clear(dst)
	for i, bottom := range r.members {
		dst[bottom] = sum[i]
	}
}

// smoothByTop sets dst to x·Xᵀ·(XXᵀ + λI)⁻¹·X.
func (r *regression) smoothByTop(dst []float32, history []int32) {
	view := r.part.Transpose()
	shared, weights := make([]float32, len(r.members)), make([]float32, len(r.members))
	for _, bottom := range history {
		for _, i := range view.Neighbors(int(bottom)) {
			shared[i]++
		}
	}
	for i, count := range shared {
		if count > 0 {
			kernel.Axpy(count, r.inverse.Row(i), weights)
		}
	}
	for bottom := range dst {
		dst[bottom] = sumAt(weights, view.Neighbors(bottom))
	}
}

func (r *regression) Score(top, bottom int) float32 {
	row := make([]float32, len(r.leverage))
	r.score(row, r.graph.Neighbors(top))
	return row[bottom]
}

func (r *regression) ScoreRows(dst []float32, tops []int32) {
	for row, top := range tops {
		r.score(dst[row*len(r.leverage):], r.graph.Neighbors(int(top)))
	}
}

// ScoresByRow tells package eval to ask for rows, not pairs.
func (r *regression) ScoresByRow() {}

func (r *regression) String() string {
	if all := min(r.graph.NumTop(), r.graph.NumBottom()); len(r.members) < all {
		return fmt.Sprintf("λ = %g, on the %d of the smaller side's %d nodes that have the most edges",
			r.lambda, len(r.members), all)
	}
	return fmt.Sprintf("λ = %g", r.lambda)
}

func init() { archive.Register("ease", (*regression).store, restoreRegression) }

func (r *regression) store(a *archive.Archive) {
	a.PutSettings(EASE{Lambda: r.lambda, Nodes: len(r.members)})
	a.PutMatrix("inverse", r.inverse)
	archive.Put(a, "leverage", r.leverage)
}

func restoreRegression(a *archive.Archive, g *bigraph.Graph) (*regression, error) {
	var settings EASE
	a.Settings(&settings)
	order := max(0, settings.order(g))
	r := newRegression(g, order, settings.Lambda)
	r.inverse, r.leverage = a.Matrix("inverse", order, order), archive.Get[float32](a, "leverage", g.NumBottom())
	return r, nil
}
