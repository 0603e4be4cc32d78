package community

import (
	"context"
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/spectral"
)

// A mixture treats each community of top nodes as a distribution over the bottom nodes, from which its members
// draw their edges. K-means knows only the leading vectors, and this uses every edge.
type mixture struct {
	graph  *bigraph.Graph // whose weights have mean 1
	labels []int32        // by top node
	sizes  []int          // by community: its top nodes
	shares []float64      // by community: its share of all weight
	// weights has, by bottom node and community, the weight between them.
	weights linalg.Matrix
}

const (
	mixtureRounds = 10
	smoothing     = 0.5 // added to each weight and to its expected value; Jeffreys' prior
)

func newMixture(g *bigraph.Graph, labels []int32, k int) *mixture {
	if g.Weighted() {
		mean := g.TotalWeight() / float64(g.NumEdges())
		g = g.Reweighted(func(edge bigraph.Edge) float32 { return float32(float64(edge.Weight) / mean) })
	}
	m := &mixture{g, labels, make([]int, k), make([]float64, k), linalg.NewMatrix(g.NumBottom(), k)}
	m.count()
	return m
}

func (m *mixture) count() {
	clear(m.sizes)
	clear(m.shares)
	clear(m.weights.Data)
	for top, label := range m.labels {
		m.sizes[label] += min(1, m.graph.Degree(top))
	}
	for _, edge := range m.graph.Edges() {
		label := m.labels[edge.Top]
		m.weights.Row(edge.Bottom)[label] += edge.Weight
		m.shares[label] += float64(edge.Weight) / float64(m.graph.NumEdges())
	}
}

// refine moves every top node to its likeliest community, until none moves. No community is left empty.
func (m *mixture) refine(ctx context.Context) error {
	for range mixtureRounds {
		chosen, err := m.choose(ctx)
		if err != nil {
			return err
		}
		moved := false
		for top, to := range chosen {
			if from := m.labels[top]; to != from && m.sizes[from] > 1 && m.graph.Degree(top) > 0 {
				m.labels[top], moved = to, true
				m.sizes[from]--
				m.sizes[to]++
			}
		}
		if !moved {
			break
		}
		m.count()
	}
	return nil
}

// choose scores the communities as a scoreTable does, with each bottom node as a block of its own.
func (m *mixture) choose(ctx context.Context) ([]int32, error) {
	g, k := m.graph, len(m.sizes)
	degrees := spectral.WeightedDegrees(g.Transpose())
	denominator := func(bottom, community int) float64 { return degrees[bottom]*m.shares[community] + smoothing }
	logAffinities, normalizers := linalg.NewMatrix(g.NumBottom(), k), make([]float64, k)
	for bottom, degree := range degrees {
		for community, weight := range m.weights.Row(bottom) {
			affinity := (float64(weight) + smoothing) / denominator(bottom, community)
			logAffinities.Row(bottom)[community] = float32(math.Log(affinity))
			normalizers[community] += affinity * degree / float64(g.NumEdges())
		}
	}
	byDegree, bySize := make([]float32, k), make([]float32, k)
	for community, size := range m.sizes {
		byDegree[community] = float32(-math.Log(normalizers[community]))
		bySize[community] = float32(math.Log(float64(size)))
	}

	chosen, scores := make([]int32, g.NumTop()), linalg.NewMatrix(g.NumTop(), k)
	err := linalg.SparseOf(g).MulThen(ctx, scores, logAffinities, func(lo, hi int) {
		for top := lo; top < hi; top++ {
			// The node's own community is scored without the node.
			own := int(m.labels[top])
			ownScore, normalizer, degree := 0.0, normalizers[own], 0.0
			for i, neighbor := range g.Neighbors(top) {
				bottom, weight := int(neighbor), float64(kernel.WeightAt(g.Weights(top), i))
				rest := max(0, float64(m.weights.Row(bottom)[own])-weight)
				ownScore += weight * math.Log((rest+smoothing)/denominator(bottom, own))
				normalizer -= weight / denominator(bottom, own) * degrees[bottom] / float64(g.NumEdges())
				degree += weight
			}
			row := scores.Row(top)
			kernel.Axpy(float32(degree), byDegree, row)
			row[own] = float32(ownScore - degree*math.Log(max(normalizer, math.SmallestNonzeroFloat64)))
			kernel.Axpy(1, bySize, row)
			chosen[top] = int32(argMax(row))
		}
	})
	return chosen, err
}

// bottomLabels puts each bottom node where it adds the most to the modularity.
func (m *mixture) bottomLabels() []int32 {
	labels, excess := make([]int32, m.graph.NumBottom()), make([]float64, len(m.sizes))
	for bottom, degree := range spectral.WeightedDegrees(m.graph.Transpose()) {
		for community, weight := range m.weights.Row(bottom) {
			excess[community] = float64(weight) - degree*m.shares[community]
		}
		labels[bottom] = int32(argMax(excess))
	}
	return labels
}
