package proximity

import (
	"context"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/spectral"
)

// Local gives exact scores to the nodes that a decomposition's vectors do not hold.
// No path leaves a component, so a score costs a walk within the node's own.
type Local struct {
	// Marks has, by side and node, a 1 for each such node that has an edge.
	Marks [2][]uint8

	graph *bigraph.Graph
	parts *spectral.Parts
	omega []float64
}

// NewLocal calls w, which must return the normalized matrix of g, only once a score is needed.
func NewLocal(g *bigraph.Graph, marks [2][]uint8, w func() *spectral.Matrix, omega []float64) *Local {
	return &Local{marks, g, spectral.NewParts(g, w), omega}
}

// Unembedded reports whether the vectors do not hold a node. It is false for a nil Local.
func (l *Local) Unembedded(side bigraph.Side, node int) bool {
	return l != nil && (l.Marks[side][node] != 0 || l.graph.From(side).Degree(node) == 0)
}

// within has a component's measures, with one side on top. HW = W·H′, where H′ is the
// bottom side's H, so from the bottom it gives columns of the same MHP.
func (l *Local) within(part *spectral.Part, side bigraph.Side) Exact {
	return Exact{part.From(side), l.omega}
}

// infallible drops the error of a measure, which a component's own nodes and normalized weights cannot cause.
func infallible(measure linalg.Matrix, _ error) linalg.Matrix { return measure }

// Rows calls use, on all cores, with the MHP of nodes[i] to the others in its component, which rise.
// Its MHP to any other node is 0.
func (l *Local) Rows(
	ctx context.Context, side bigraph.Side, nodes []int32, use func(i int, others []int32, scores []float32),
) error {
	return l.parts.Each(ctx, side, nodes, func(part *spectral.Part, places []int, some []int32) {
		mhp := infallible(l.within(part, side).MHP(context.WithoutCancel(ctx), part.Numbers(side, some...)...))
		for i, place := range places {
			use(place, part.Members[side.Other()], mhp.Row(i))
		}
	})
}

// Score is the MHP of one pair.
func (l *Local) Score(top, bottom int) (score float32) {
	_ = l.Rows(context.Background(), bigraph.Top, []int32{int32(top)}, func(_ int, bottoms []int32, scores []float32) {
		if at, inside := slices.BinarySearch(bottoms, int32(bottom)); inside {
			score = scores[at]
		}
	})
	return score
}

// Overwrite replaces the row of dst for each of nodes that is unembedded by its exact scores.
func (l *Local) Overwrite(dst []float32, side bigraph.Side, nodes []int32) {
	length := l.graph.From(side).NumBottom()
	var unembedded []int32
	var rows [][]float32
	for i, node := range nodes {
		if l.Unembedded(side, int(node)) {
			unembedded = append(unembedded, node)
			rows = append(rows, dst[i*length:][:length])
		}
	}
	_ = l.Rows(context.Background(), side, unembedded, func(i int, others []int32, scores []float32) {
		clear(rows[i])
		for j, other := range others {
			rows[i][other] = scores[j]
		}
	})
}

// Spread calls use with the row of H′ for each of bottoms that is marked, and the bottom nodes of its component.
// A top node's MHP is the sum of these rows, each times the weight of its edge.
func (l *Local) Spread(bottoms []int32, use func(i int, others []int32, h []float32)) {
	for i, bottom := range bottoms {
		if l.Marks[bigraph.Bottom][bottom] == 0 {
			continue
		}
		part := l.parts.Of(bigraph.Bottom, bottom)
		row := part.Numbers(bigraph.Bottom, bottom)
		h := infallible(l.within(part, bigraph.Bottom).H(context.Background(), row...))
		use(i, part.Members[bigraph.Bottom], h.Data)
	}
}

// Similarities returns the nodes of its side in a node's component, and its MHS with each.
func (l *Local) Similarities(ctx context.Context, side bigraph.Side, node int) ([]int32, []float32, error) {
	part := l.parts.Of(side, int32(node))
	scores, err := l.within(part, side).SimilarTo(ctx, part.Numbers(side, int32(node))[0])
	return part.Members[side], scores, err
}
