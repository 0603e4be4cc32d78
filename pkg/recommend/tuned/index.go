package tuned

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/neighbors"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
	"github.com/twomode-go/twomode/pkg/internal/spectral"
	"github.com/twomode-go/twomode/pkg/recommend/internal/trend"
)

// settings are all that a fit chooses, but for the ranker's weights.
type settings struct {
	Weights weightScale `json:"weights"`
	Power   int         `json:"power"` // an edge counts as its liking to this power
	Rank    int         `json:"rank"`  // the most singular vectors
	// Horizon is the time that the latest tenth of the events span, and 0 if time is not used.
	Horizon  float64 `json:"horizon,omitempty"`
	HalfLife float64 `json:"half_life,omitempty"` // of the trend that predicts best
	Repeats  bool    `json:"repeats,omitempty"`   // whether seen nodes are ranked with the others
}

// affinity is how much an edge of this weight counts.
func (s settings) affinity(weight float32) float32 {
	affinity, liking := float32(1), s.Weights.liking(weight)
	for range s.Power {
		affinity *= liking
	}
	return affinity
}

// affinities is g with each weight replaced by its affinity.
func (s settings) affinities(g *bigraph.Graph) *bigraph.Graph {
	if s.Power == 0 {
		return g.Unweighted()
	}
	return g.Reweighted(func(e bigraph.Edge) float32 { return s.affinity(e.Weight) })
}

const (
	// degreeExponent discounts an edge by the degree of each end. It did best on validation edges of gowalla and dblp.
	degreeExponent = 0.35
	// tableWidth is the number of neighbors that a bottom node keeps. Up to 256 were no better on gowalla.
	tableWidth = 96
	// svdTolerance is the relative error of a singular value. The ranker did no better with 0.05.
	svdTolerance = 0.3
)

// tieExponents are those of AᵀA for the discounted edges A, but favor popular ends a little.
var tieExponents = neighbors.Exponents{From: degreeExponent, Through: 2 * degreeExponent, To: 0.3}

// An index is what the recommender knows of one graph under some settings.
type index struct {
	settings
	graph    *bigraph.Graph // with its own weights
	affine   *bigraph.Graph // with affinities for weights
	ties     *neighbors.Table
	discount [2][]float32 // by side and node, a power of its degree
	popular  ranking.Prior
	prior    ranking.Prior // the trend if there is one, and else popular
	timeline *timeline     // nil if time is not used

	// Only the ranker needs these.
	vectors        embedding.Embedding // each side's singular vectors, times σ
	inverseSquares []float32           // 1/σ²
	traits         []traits            // by bottom node

	places     func() []int32 // by top node, its place in an order that keeps similar ones together
	workspaces sync.Pool
}

func newIndex(g *bigraph.Graph, s settings) *index {
	x := &index{settings: s, graph: g, affine: s.affinities(g)}
	x.ties = neighbors.Cooccurrence(x.affine, tieExponents, tableWidth)
	x.discount[bigraph.Top] = neighbors.DegreePowers(x.affine, -0.5)
	x.discount[bigraph.Bottom] = neighbors.DegreePowers(x.affine.Transpose(), -degreeExponent)
	x.popular = ranking.NewPrior(ranking.Popularity(g))
	x.prior = x.popular
	if s.Horizon > 0 {
		x.timeline = newTimeline(g, s.Horizon)
		x.prior = ranking.NewPrior(trend.Decayed(g, s.HalfLife))
	}
	x.places = sync.OnceValue(func() []int32 {
		order, _ := linalg.ClusterRows(context.Background(), g) // it fails only if cancelled
		places := make([]int32, g.NumTop())
		for place, top := range order {
			places[top] = int32(place)
		}
		return places
	})
	x.workspaces.New = func() any { return newWorkspace(x) }
	return x
}

// cacheOrder returns the order in which to make the lists of tops. Similar top nodes read the same
// rows, so it is faster to take them together, if there are enough to repay clustering the graph.
func (x *index) cacheOrder(tops []int32) []int32 {
	const edgesPerList = 2000 // clustering this many takes about the time that the order saves on one list
	order := make([]int32, len(tops))
	for i := range order {
		order[i] = int32(i)
	}
	if len(tops)*edgesPerList > x.graph.NumEdges() && x.graph.NumEdges() > cachedEdges {
		places := x.places()
		slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(places[tops[a]], places[tops[b]]) })
	}
	return order
}

// cachedEdges make an index so small that it stays in cache in any order.
const cachedEdges = 200_000

// traits are the features of a bottom node that are the same in every list.
type traits struct {
	inverse, coarseInverse float32 // of the length of its singular vector
	logDegree              float32
	logActivity            float32 // the mean log degree of its top nodes
	liking                 float32 // the mean liking of its edges less 1, shrunk toward 0
}

// likingShrinkage is the number of usual edges that a node's mean liking starts from.
const likingShrinkage = 3

// setVectors prepares the index for the ranker.
func (x *index) setVectors(vectors embedding.Embedding) {
	x.vectors = vectors
	inverses := make([]float32, vectors.Dim())
	x.inverseSquares = make([]float32, vectors.Dim())
	for i, value := range vectors.SingularValues {
		inverses[i] = float32(1 / max(value, leastLength))
		x.inverseSquares[i] = inverses[i] * inverses[i]
	}
	x.traits = make([]traits, x.graph.NumBottom())
	view := x.graph.Transpose()
	parallel.Do(len(x.traits), 1024, func(_, lo, hi int) {
		vector := make([]float32, vectors.Dim())
		for bottom := lo; bottom < hi; bottom++ {
			kernel.Times(vector, vectors.Bottom.Row(bottom), inverses)
			degree := float32(view.Degree(bottom))
			t := traits{inverse: inverseLength(vector), coarseInverse: inverseLength(vector[:x.coarseRank()])}
			t.logDegree = log(1 + degree)
			for _, top := range view.Neighbors(bottom) {
				t.logActivity += log(float32(x.graph.Degree(int(top)))) / degree
			}
			for _, weight := range view.Weights(bottom) {
				t.liking += (x.Weights.liking(weight) - 1) / (degree + likingShrinkage)
			}
			x.traits[bottom] = t
		}
	})
}

// coarseRank is that of a second set of cosines, which see broader tastes.
func (x *index) coarseRank() int { return x.vectors.Dim() / 4 }

// leastLength is that below which a singular vector's row is rounding error.
const leastLength = 1e-6

func inverseLength(vector []float32) float32 {
	return float32(1 / max(leastLength, linalg.Norm(vector)))
}

// decompose returns the leading singular vectors of the normalized affinities, times σ/σ₁, and
// marks the nodes that they do not hold.
func (m Method) decompose(ctx context.Context, x *index) (embedding.Embedding, [2][]uint8, error) {
	scaling := spectral.Scaling{Top: degreeExponent, Bottom: degreeExponent}
	d, err := spectral.Normalize(x.affine, scaling).SVD(ctx, spectral.Options{
		Rank: x.Rank, Tolerance: svdTolerance, Seed: m.Seed, LargeFirst: true, Progress: m.Progress,
	})
	if err != nil {
		return embedding.Embedding{}, [2][]uint8{}, err
	}
	vectors := embedding.Embedding{Top: embedding.Matrix(d.Left), Bottom: embedding.Matrix(d.Right)}
	scales := make([]float32, len(d.Values))
	for i, value := range d.Values {
		vectors.SingularValues = append(vectors.SingularValues, value/d.Largest)
		scales[i] = float32(value / d.Largest)
	}
	linalg.ScaleColumns(d.Left, scales)
	linalg.ScaleColumns(d.Right, scales)
	return vectors, d.Unembedded(), nil
}
