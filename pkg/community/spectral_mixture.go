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
	graph   *bigraph.Graph // whose weights have mean 1
	degrees []float32      // by bottom node, weighted
	labels  []int32        // by top node
	sizes   []int          // by community: its top nodes
	shares  []float64      // by community: its share of all weight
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
	m := &mixture{
		graph: g, degrees: make([]float32, g.NumBottom()), labels: labels,
		sizes: make([]int, k), shares: make([]float64, k), weights: linalg.NewMatrix(g.NumBottom(), k),
	}
	for bottom, degree := range spectral.WeightedDegrees(g.Transpose()) {
		m.degrees[bottom] = float32(degree)
	}
	for top := range labels {
		m.count(top, 1)
	}
	return m
}

// count adds a top node and its edges to its community, or with a sign of −1 takes them out.
func (m *mixture) count(top, sign int) {
	label, weights, degree := int(m.labels[top]), m.graph.Weights(top), 0.0
	for i, bottom := range m.graph.Neighbors(top) {
		weight := float32(sign) * kernel.WeightAt(weights, i)
		cell := &m.weights.Row(int(bottom))[label]
		*cell += weight
		if *cell < 0 { // by rounding
			*cell = 0
		}
		degree += float64(weight)
	}
	m.sizes[label] += sign * min(1, m.graph.Degree(top))
	m.shares[label] = max(0, m.shares[label]+degree/float64(m.graph.NumEdges()))
}

// refine moves every top node to its likeliest community, until none moves. No community is left empty.
func (m *mixture) refine(ctx context.Context) error {
	logAffinities := linalg.NewMatrix(m.graph.NumBottom(), len(m.sizes))
	scores := linalg.NewMatrix(m.graph.NumTop(), len(m.sizes))
	for range mixtureRounds {
		chosen, err := m.choose(ctx, scores, logAffinities)
		if err != nil {
			return err
		}
		moved := false
		for top, to := range chosen {
			if from := m.labels[top]; to != from && m.sizes[from] > 1 && m.graph.Degree(top) > 0 {
				m.count(top, -1)
				m.labels[top], moved = to, true
				m.count(top, 1)
			}
		}
		if !moved {
			break
		}
	}
	return nil
}

// setAffinities fills in the logarithms of the affinities, and returns each community's mean affinity over the edges.
func (m *mixture) setAffinities(logs linalg.Matrix) (normalizers []float32) {
	means, perEdge := linalg.NewMatrix(1, logs.Cols), 1/float32(m.graph.NumEdges())
	linalg.Reduce(means, logs.Rows, func(sums linalg.Matrix, lo, hi int) {
		for bottom := lo; bottom < hi; bottom++ {
			row := logs.Row(bottom)
			for community, weight := range m.weights.Row(bottom) {
				affinity := (weight + smoothing) / (m.degrees[bottom]*float32(m.shares[community]) + smoothing)
				row[community] = log32(affinity)
				sums.Data[community] += affinity * m.degrees[bottom] * perEdge
			}
		}
	})
	return means.Data
}

// choose scores the communities as a scoreTable does, with each bottom node as a block of its own.
// It overwrites both matrices.
func (m *mixture) choose(ctx context.Context, scores, logAffinities linalg.Matrix) ([]int32, error) {
	normalizers := m.setAffinities(logAffinities)
	byDegree, bySize := make([]float32, len(m.sizes)), make([]float32, len(m.sizes))
	for community, size := range m.sizes {
		byDegree[community] = -log32(normalizers[community])
		bySize[community] = float32(math.Log(float64(size)))
	}

	chosen := make([]int32, m.graph.NumTop())
	err := linalg.SparseOf(m.graph).MulThen(ctx, scores, logAffinities, func(lo, hi int) {
		cells := m.ownCells(lo, hi)
		for top := lo; top < hi; top++ {
			row, own := scores.Row(top), m.labels[top]
			ownScore, degree := m.scoreWithout(top, cells, normalizers[own])
			cells = cells[m.graph.Degree(top):]
			kernel.Axpy(degree, byDegree, row)
			row[own] = ownScore
			kernel.Axpy(1, bySize, row)
			chosen[top] = int32(argMax(row))
		}
	})
	return chosen, err
}

// An ownCell belongs to an edge. It has the bottom node's degree, and its weight with the top node's community.
type ownCell struct{ degree, weight float32 }

// ownCells reads those of some top nodes in a loop of its own, so that the cache misses overlap.
func (m *mixture) ownCells(lo, hi int) []ownCell {
	offsets := m.graph.Rows().Offsets
	cells := make([]ownCell, 0, offsets[hi]-offsets[lo])
	for top := lo; top < hi; top++ {
		column := m.weights.Data[m.labels[top]:]
		for _, bottom := range m.graph.Neighbors(top) {
			cells = append(cells, ownCell{m.degrees[bottom], column[int(bottom)*m.weights.Cols]})
		}
	}
	return cells
}

// scoreWithout scores a node's own community as if the node were not in it. It also returns the node's degree.
func (m *mixture) scoreWithout(top int, cells []ownCell, normalizer float32) (score, degree float32) {
	const leastNormalizer = 1e-30
	weights, share := m.graph.Weights(top), float32(m.shares[m.labels[top]])
	var ownPart float32 // of the normalizer, times the number of edges
	for i, cell := range cells[:m.graph.Degree(top)] {
		weight, inverse := kernel.WeightAt(weights, i), 1/(cell.degree*share+smoothing)
		score += weight * log32((max(0, cell.weight-weight)+smoothing)*inverse)
		ownPart += weight * inverse * cell.degree
		degree += weight
	}
	normalizer -= ownPart / float32(m.graph.NumEdges())
	return score - degree*log32(max(normalizer, leastNormalizer)), degree
}

// bottomLabels puts each bottom node where it adds the most to the modularity.
func (m *mixture) bottomLabels() []int32 {
	labels, excess := make([]int32, m.graph.NumBottom()), make([]float64, len(m.sizes))
	for bottom, degree := range m.degrees {
		for community, weight := range m.weights.Row(bottom) {
			excess[community] = float64(weight) - float64(degree)*m.shares[community]
		}
		labels[bottom] = int32(argMax(excess))
	}
	return labels
}
