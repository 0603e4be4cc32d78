package eval

import (
	"context"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// features is a matrix X with a row for each pair. It is never formed: a million
// pairs would take a gigabyte. Once its context is done, its products mean nothing.
type features interface {
	// apply is dst = Xw.
	apply(dst, w []float32)
	// sum is Xᵀr.
	sum(r []float32) []float64
}

type featureMap func(ctx context.Context, vectors *embedding.Embedding, pairs *bigraph.Graph) features

const nodesAtOnce = 256

// pairVectors are what features are made of.
type pairVectors struct {
	*embedding.Embedding
	pairs *bigraph.Graph
	ctx   context.Context
}

func (x pairVectors) each(nodes int, body func(worker, lo, hi int)) {
	_ = parallel.For(x.ctx, nodes, nodesAtOnce, body) // the solver asks the context for its error
}

// concatenated has the rows (u, v). A row's product with w is one term for each
// node, so a product costs one addition a pair, whatever the dimension.
type concatenated struct{ pairVectors }

func concatenate(ctx context.Context, vectors *embedding.Embedding, pairs *bigraph.Graph) features {
	return concatenated{pairVectors{vectors, pairs, ctx}}
}

func (x concatenated) apply(dst, w []float32) {
	bottomTerms := make([]float32, x.Bottom.Rows)
	x.each(len(bottomTerms), func(_, lo, hi int) {
		for bottom := lo; bottom < hi; bottom++ {
			bottomTerms[bottom] = kernel.Dot(x.Bottom.Row(bottom), w[x.Dim():])
		}
	})
	offsets := x.pairs.Rows().Offsets
	x.each(x.Top.Rows, func(_, lo, hi int) {
		for top := lo; top < hi; top++ {
			term, row := kernel.Dot(x.Top.Row(top), w[:x.Dim()]), dst[offsets[top]:]
			for i, bottom := range x.pairs.Neighbors(top) {
				row[i] = term + bottomTerms[bottom]
			}
		}
	})
}

func (x concatenated) sum(r []float32) []float64 {
	rows := x.pairs.Rows()
	byTop, byBottom := make([]float64, x.Top.Rows), make([]float64, x.Bottom.Rows)
	for top := range byTop {
		total := 0.0
		for index := rows.Offsets[top]; index < rows.Offsets[top+1]; index++ {
			total += float64(r[index])
			byBottom[rows.Neighbors[index]] += float64(r[index])
		}
		byTop[top] = total
	}
	weighted := func(vectors embedding.Matrix, weights []float64) []float64 {
		return x.sumChunks(vectors.Rows, vectors.Cols, func(sum []float32, _, lo, hi int) {
			for node := lo; node < hi; node++ {
				kernel.Axpy(float32(weights[node]), vectors.Row(node), sum)
			}
		})
	}
	return append(weighted(x.Top, byTop), weighted(x.Bottom, byBottom)...)
}

// hadamard has the rows u∘v.
type hadamard struct{ pairVectors }

func multiply(ctx context.Context, vectors *embedding.Embedding, pairs *bigraph.Graph) features {
	return hadamard{pairVectors{vectors, pairs, ctx}}
}

func (x hadamard) apply(dst, w []float32) {
	offsets := x.pairs.Rows().Offsets
	x.each(x.Top.Rows, func(_, lo, hi int) {
		weighted := make([]float32, len(w))
		for top := lo; top < hi; top++ {
			copy(weighted, w)
			kernel.Multiply(x.Top.Row(top), weighted)
			row := dst[offsets[top]:]
			for i, bottom := range x.pairs.Neighbors(top) {
				row[i] = kernel.Dot(weighted, x.Bottom.Row(int(bottom)))
			}
		}
	})
}

func (x hadamard) sum(r []float32) []float64 {
	rows, dim := x.pairs.Rows(), x.Dim()
	buffers := parallel.PerWorker[[]float32]()
	return x.sumChunks(x.Top.Rows, dim, func(sum []float32, worker, lo, hi int) {
		buffers[worker] = slices.Grow(buffers[worker], nodesAtOnce*dim)
		gathered := buffers[worker][:(hi-lo)*dim]
		kernel.Gather(gathered, x.Bottom.Data, dim, rows.Offsets[lo:hi+1], rows.Neighbors, r, nil)
		kernel.Multiply(x.Top.Data[lo*dim:hi*dim], gathered)
		for row := range hi - lo {
			kernel.Axpy(1, gathered[row*dim:][:dim], sum)
		}
	})
}

// sumChunks adds up the vector that add makes for each chunk of nodes, in an order
// that the number of threads does not change.
func (x pairVectors) sumChunks(nodes, dim int, add func(sum []float32, worker, lo, hi int)) []float64 {
	sums := make([]float32, parallel.Chunks(nodes, nodesAtOnce)*dim)
	x.each(nodes, func(worker, lo, hi int) { add(sums[lo/nodesAtOnce*dim:][:dim], worker, lo, hi) })
	total := make([]float64, dim)
	for ; len(sums) > 0; sums = sums[dim:] {
		for j, part := range sums[:dim] {
			total[j] += float64(part)
		}
	}
	return total
}
