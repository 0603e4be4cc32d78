package similar

import (
	"context"
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
)

// ByCosine lists, for each of nodes, those of its side whose vectors have the highest
// cosine with its own. For a node of a small component that GEBE's vectors do not hold,
// the score is the exact MHS, which that cosine approximates.
//
// A cosine takes no account of how many edges lie behind a vector, so nodes with one
// or two edges often come first.
func ByCosine(
	ctx context.Context, model *embedding.Model, side bigraph.Side, nodes []int32, options Options,
) ([][]embedding.Scored, error) {
	n, err := options.length(model.Graph, side, nodes)
	if err != nil {
		return nil, err
	}
	embedded, err := model.Vectors()
	if err != nil {
		return nil, err
	}
	c := cosines{graph: model.Graph.From(side), vectors: linalg.Matrix(embedded.Side(side))}
	local := ranking.HooksOf(model.Scorer).Local
	lists := make([][]embedding.Scored, len(nodes))
	batchSize := min(len(nodes), ranking.RowsAtOnce(c.vectors.Rows))
	scores := linalg.NewMatrix(batchSize, c.vectors.Rows)
	for first := 0; first < len(nodes) && ctx.Err() == nil; first += batchSize {
		options.Progress.Report("comparing vectors", first, len(nodes))
		batch := nodes[first:min(first+batchSize, len(nodes))]
		c.fill(scores, batch)
		parallel.Do(len(batch), 1, func(_, i, _ int) {
			best, node := ranking.NewShortlist(n, batch[i:i+1], nil), int(batch[i])
			switch {
			case c.graph.Degree(node) == 0:
			case local.Unembedded(side, node):
				others, exact, _ := local.Similarities(ctx, side, node) // fails only if ctx is done
				best.Offer(exact, others)
			case c.inverseLengths[node] > 0:
				best.Offer(scores.Row(i), nil)
			}
			lists[first+i] = ranking.Sorted[embedding.Scored](&best)
		})
	}
	return lists, ctx.Err()
}

// cosines compares the vectors of a graph's top nodes.
type cosines struct {
	graph          *bigraph.Graph
	vectors        linalg.Matrix
	inverseLengths []float32 // 0 for a node with no direction; found in the first pass over the vectors
}

// fill sets row i of dst to the cosines of nodes[i], with −∞ for a node that has no direction.
func (c *cosines) fill(dst linalg.Matrix, nodes []int32) {
	units := linalg.Pick(c.vectors, nodes)
	for i, node := range nodes {
		kernel.Scale(c.inverseLength(int(node)), units.Row(i), units.Row(i))
	}
	firstPass := c.inverseLengths == nil
	if firstPass {
		c.inverseLengths = make([]float32, c.vectors.Rows)
	}
	buffers := parallel.PerWorker[[]float32]()
	const band = 256 // vectors, which stay in cache between their lengths and their products
	parallel.Do(c.vectors.Rows, band, func(worker, lo, hi int) {
		for other := lo; firstPass && other < hi; other++ {
			c.inverseLengths[other] = c.inverseLength(other)
		}
		if buffers[worker] == nil {
			buffers[worker] = make([]float32, len(nodes)*band)
		}
		dots := linalg.Matrix{Rows: len(nodes), Cols: hi - lo, Data: buffers[worker][:len(nodes)*(hi-lo)]}
		linalg.MulTransposedWide(dots, units, c.vectors.Slice(lo, hi))
		for i := range nodes {
			row := dst.Row(i)[lo:hi]
			kernel.Times(row, dots.Row(i), c.inverseLengths[lo:hi])
			for j := kernel.FirstAbove(1, row); j < len(row); j++ { // by rounding
				row[j] = min(1, row[j])
			}
		}
		for other := lo; other < hi; other++ {
			for i := 0; c.inverseLengths[other] == 0 && i < len(nodes); i++ {
				dst.Row(i)[other] = float32(math.Inf(-1))
			}
		}
	})
}

func (c *cosines) inverseLength(node int) float32 {
	const leastLength = 1e-30 // the shortest vector that float32 can safely scale to length 1
	length := linalg.Norm(c.vectors.Row(node))
	if length < leastLength || c.graph.Degree(node) == 0 {
		return 0
	}
	return float32(1 / length)
}
