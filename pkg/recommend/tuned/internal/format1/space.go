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

// A space is A, with its leading singular vectors.
type space struct {
	graph    *bigraph.Graph // with its own weights
	weighing normalization
	mean     float64 // of those
	weighed  *bigraph.Graph
	scaler   *spectral.Scaler
	degrees  []float32 // of the bottom nodes in weighed, as shares of the largest
	counts   []float32 // the same by number of edges

	largest float64             // the scaler's matrix over this is A
	vectors embedding.Embedding // each side's singular vectors times σ, whose cosines mean the most
	basis   linalg.Matrix       // Q
	missed  [2][]uint8          // by side and node, 1 where the vectors miss it

	// Made on first use.
	matrix func() *spectral.Matrix
}

func newSpace(g *bigraph.Graph, weighing normalization) *space {
	s := &space{graph: g, weighing: weighing, mean: g.TotalWeight() / float64(g.NumEdges()), weighed: g.Unweighted()}
	if weighing.Power != 0 {
		s.weighed = g.Reweighted(func(edge bigraph.Edge) float32 { return s.weigh(edge.Weight) })
	}
	scaling := spectral.Scaling{Top: weighing.Top, Bottom: weighing.Bottom, Share: weighing.Share}
	s.scaler = spectral.NewScaler(s.weighed, scaling)
	s.degrees, s.counts = shares(s.weighed.Transpose()), shares(s.weighed.Transpose().Unweighted())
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

// weigh keeps its result within eight orders of magnitude, so that no edge is lost in rounding.
func (s *space) weigh(weight float32) float32 {
	return float32(min(1e4, max(1e-4, math.Pow(float64(weight)/s.mean, s.weighing.Power))))
}

// adopt takes a decomposition in the form that is stored, so that a loaded model scores as the fitted one does.
func (s *space) adopt(largest float64, vectors embedding.Embedding, missed [2][]uint8) {
	s.largest, s.vectors, s.missed, s.basis = largest, vectors, missed, linalg.NewMatrix(vectors.Bottom.Dims())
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

func (s *space) query(history ranking.History) query {
	q := s.bareQuery(history)
	q.vector = make([]float32, s.vectors.Dim())
	for i, bottom := range q.bottoms {
		kernel.Axpy(q.x[i], s.basis.Row(int(bottom)), q.vector)
	}
	return q
}

// bareQuery has no vector.
func (s *space) bareQuery(history ranking.History) query {
	weights := make([]float32, len(history.Weights))
	for i, weight := range history.Weights {
		weights[i] = s.weigh(weight)
	}
	q := query{bottoms: history.Bottoms, x: s.scaler.Row(history.Bottoms, weights)}
	kernel.Scale(float32(1/s.largest), q.x, q.x)
	if len(q.bottoms) == 0 {
		q.sum = 1 // which leaves popularity
	}
	for i, bottom := range q.bottoms {
		q.sum += q.x[i] * s.pull(int(bottom))
	}
	return q
}

// pull is how far an edge to a bottom node draws a list toward the popular. From a
// small component it only breaks ties, so that the component's own nodes come first.
func (s *space) pull(bottom int) float32 {
	if s.missed[bigraph.Bottom][bottom] != 0 {
		return 1e-6
	}
	return 1
}

// unitQueries are rows with a single 1, whose scores are rows of the filter itself.
func (s *space) unitQueries(bottoms []int32) []query {
	queries := make([]query, len(bottoms))
	for i, bottom := range bottoms {
		queries[i] = query{bottoms[i : i+1], []float32{1}, 1, s.basis.Row(int(bottom))}
	}
	return queries
}

func (s *space) queries(tops []int32) []query {
	queries := make([]query, len(tops))
	for i, top := range tops {
		queries[i] = s.query(ranking.HistoryOf(s.graph, int(top)))
	}
	return queries
}
