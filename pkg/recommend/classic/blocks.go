package classic

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/community"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/progress"
)

// Blocks scores a pair by its expected number of edges in a degree-corrected block model, which
// [community.FitBlocks] fits. Its vectors have a dimension for each bottom block. It ignores weights.
type Blocks struct {
	K        int           `json:"k"` // the most blocks on a side; 0 lets the model choose
	Seed     uint64        `json:"seed"`
	Progress progress.Func `json:"-"`
}

// Name is "blocks".
func (Blocks) Name() string { return "blocks" }

// Fit implements embedding.Method.
func (b Blocks) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	linked := g.Threshold(1, 1)
	k := min(b.K, linked.NumTop(), linked.NumBottom())
	m, err := community.FitBlocks(ctx, g, community.BlockOptions{K: k, Seed: b.Seed, Progress: b.Progress})
	if err != nil {
		return nil, err
	}
	blocks := m.Blocks[bigraph.Bottom]
	affinity := linalg.NewMatrix(m.Blocks[bigraph.Top], blocks)
	for r, row := range m.Affinity {
		for s, value := range row {
			affinity.Row(r)[s] = float32(value / float64(g.NumEdges()))
		}
	}
	timesDegrees := func(side bigraph.Side) linalg.Matrix {
		scaled := linalg.NewMatrix(g.Names(side).Len(), m.Blocks[side])
		for node, degree := range g.Degrees(side) {
			kernel.Scale(float32(degree), m.Membership[side][node], scaled.Row(node))
		}
		return scaled
	}
	tops, bottoms := linalg.NewMatrix(g.NumTop(), blocks), timesDegrees(bigraph.Bottom)
	linalg.Mul(tops, timesDegrees(bigraph.Top), affinity)
	return &embedding.Embedding{Top: embedding.Matrix(tops), Bottom: embedding.Matrix(bottoms)}, nil
}
