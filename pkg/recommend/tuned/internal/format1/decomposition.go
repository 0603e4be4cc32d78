package format1

import (
	"math"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
	"github.com/twomode-go/twomode/pkg/internal/spectral"
)

// A normalization turns a graph's weights w into the matrix A: first to (w/mean w)^Power,
// then times (dᵢ + Share·mean d)^−Top·(dⱼ + Share·mean d)^−Bottom, and then over σ₁.
type normalization struct {
	Power  float64 `json:"power"`
	Top    float64 `json:"top"`
	Bottom float64 `json:"bottom"`
	Share  float64 `json:"share"`
}

// A decomposition is A, with its leading singular vectors.
type decomposition struct {
	graph         *bigraph.Graph // with its own weights
	normalization normalization
	mean          float64        // of those weights
	reweighted    *bigraph.Graph // with the weights (w/mean w)^Power
	scaler        *spectral.Scaler
	degrees       []float32 // of the bottom nodes in reweighted, as shares of the largest
	counts        []float32 // the same by number of edges

	largest    float64             // the scaler's matrix over this is A
	vectors    embedding.Embedding // each side's singular vectors times σ, whose cosines mean the most
	basis      linalg.Matrix       // Q
	unembedded [2][]uint8          // by side and node, 1 where the vectors do not cover it

	matrix func() *spectral.Matrix // A, made on first use
}

func newDecomposition(g *bigraph.Graph, how normalization) *decomposition {
	mean := g.TotalWeight() / float64(g.NumEdges())
	s := &decomposition{graph: g, normalization: how, mean: mean, reweighted: g.Unweighted()}
	if how.Power != 0 {
		s.reweighted = g.Reweighted(func(edge bigraph.Edge) float32 { return s.reweight(edge.Weight) })
	}
	scaling := spectral.Scaling{Top: how.Top, Bottom: how.Bottom, Share: how.Share}
	s.scaler = spectral.NewScaler(s.reweighted, scaling)
	s.degrees, s.counts = shares(s.reweighted.Transpose()), shares(s.reweighted.Transpose().Unweighted())
	s.matrix = sync.OnceValue(func() *spectral.Matrix { return s.scaler.Matrix().Times(1 / s.largest) })
	return s
}

func shares(g *bigraph.Graph) []float32 {
	degrees, largest := spectral.WeightedDegrees(g), 0.0
	for _, degree := range degrees {
		largest = max(largest, degree)
	}
	shares := make([]float32, len(degrees))
	for node, degree := range degrees {
		shares[node] = float32(degree / largest)
	}
	return shares
}

// reweight keeps its result within eight orders of magnitude, so that no edge is lost in rounding.
func (s *decomposition) reweight(weight float32) float32 {
	return float32(min(1e4, max(1e-4, math.Pow(float64(weight)/s.mean, s.normalization.Power))))
}

// setVectors takes the singular vectors in the form that is stored, and derives Q from them.
func (s *decomposition) setVectors(largest float64, vectors embedding.Embedding, unembedded [2][]uint8) {
	s.largest, s.vectors, s.unembedded = largest, vectors, unembedded
	s.basis = linalg.NewMatrix(vectors.Bottom.Dims())
	inverses := make([]float32, s.basis.Cols)
	for i, value := range vectors.SingularValues {
		inverses[i] = float32(1 / value)
	}
	linalg.ForRows(s.basis, func(lo, hi int) {
		for bottom := lo; bottom < hi; bottom++ {
			kernel.Times(s.basis.Row(bottom), vectors.Bottom.Row(bottom), inverses)
		}
	})
}

// A query is a history as the filter sees it.
type query struct {
	bottoms []int32
	x       []float32 // its row of A
	sum     float32   // Σx
	vector  []float32 // x·Q
}

func (s *decomposition) query(history ranking.History) query {
	weights := make([]float32, len(history.Weights))
	for i, weight := range history.Weights {
		weights[i] = s.reweight(weight)
	}
	q := query{bottoms: history.Bottoms, x: s.scaler.Row(history.Bottoms, weights)}
	kernel.Scale(float32(1/s.largest), q.x, q.x)
	if len(q.bottoms) == 0 {
		q.sum = 1 // which leaves popularity
	}
	q.vector = make([]float32, s.vectors.Dim())
	for i, bottom := range q.bottoms {
		q.sum += q.x[i] * s.popularityWeight(int(bottom))
		kernel.Axpy(q.x[i], s.basis.Row(int(bottom)), q.vector)
	}
	return q
}

// popularityWeight is the weight of an edge to a bottom node in the popularity term. In a
// small component that term only breaks ties, so that the component's own nodes come first.
func (s *decomposition) popularityWeight(bottom int) float32 {
	const tieBreak = 1e-6
	if s.unembedded[bigraph.Bottom][bottom] != 0 {
		return tieBreak
	}
	return 1
}

// unitQueries are rows with a single 1, whose scores are rows of the filter itself.
func (s *decomposition) unitQueries(bottoms []int32) []query {
	queries := make([]query, len(bottoms))
	for i, bottom := range bottoms {
		queries[i] = query{bottoms[i : i+1], []float32{1}, 1, s.basis.Row(int(bottom))}
	}
	return queries
}

func (s *decomposition) queries(tops []int32) []query {
	queries := make([]query, len(tops))
	for i, top := range tops {
		queries[i] = s.query(ranking.HistoryOf(s.graph, int(top)))
	}
	return queries
}
