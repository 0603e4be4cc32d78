package tuned

import (
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/neighbors"
)

// mostCompared sources have their cosine with each candidate taken. With the two rows for the
// history's own vector, they fill two tiles of a product.
const mostCompared = 30

// matrix returns a matrix of any content in one of the workspace's buffers.
func (w *workspace) matrix(buffer, rows, cols int) linalg.Matrix {
	w.buffers[buffer] = slices.Grow(w.buffers[buffer][:0], rows*cols)[:rows*cols]
	return linalg.Matrix{Rows: rows, Cols: cols, Data: w.buffers[buffer]}
}

// The uses of a workspace's buffers.
const (
	probeBuffer = iota
	leftBuffer
	rightBuffer
	productBuffer
	hiddenBuffer
	meritBuffer
	bufferCount
)

// describeVectors adds what the singular vectors Q say: each candidate's low-rank score x·Q·Qᵀ at four
// ranks, and at two ranks its cosine with the history and with the history's nearest nodes.
func (w *workspace) describeVectors() {
	t, dim := &w.table, w.vectors.Dim()
	var compared []int32
	for i := 0; i < len(w.sources); i += neighbors.Stride(len(w.sources), mostCompared) {
		compared = append(compared, w.sources[i].bottom)
	}
	// The stored vectors are Qσ, so a probe is divided by σ² to give a product in Q.
	probes := w.matrix(probeBuffer, len(compared)+2, dim)
	for i, bottom := range compared {
		kernel.Times(probes.Row(i), w.vectors.Bottom.Row(int(bottom)), w.inverseSquares)
	}
	whole, part := probes.Row(len(compared)), probes.Row(len(compared)+1)
	clear(part)
	for _, s := range w.sources {
		kernel.Axpy(s.weight, w.vectors.Bottom.Row(int(s.bottom)), part)
	}
	kernel.Times(whole, part, w.inverseSquares)
	coarse := w.coarseRank()
	squares := [2]float32{kernel.Dot(whole[:coarse], part), kernel.Dot(whole, part)}

	products := w.matrix(productBuffer, len(w.head), linalg.RoundUp(probes.Rows))
	clear(products.Data)
	inverses := make([]float32, len(compared))
	for level, span := range [2][2]int{{0, coarse}, {coarse, dim}} {
		// The last probe ends a quarter of the way through the span.
		lo, hi := span[0], span[1]
		copy(part, whole)
		clear(part[lo+(hi-lo)/4:])
		for i := range products.Rows {
			products.Row(i)[len(compared)+1] = products.Row(i)[len(compared)]
		}
		w.addProducts(products, probes, lo, hi)

		inverseOf := func(bottom int32) float32 {
			return [2]float32{w.traits[bottom].coarseInverse, w.traits[bottom].inverse}[level]
		}
		for i, bottom := range compared {
			inverses[i] = inverseOf(bottom)
		}
		inverse := 1 / (float32(math.Sqrt(float64(squares[level]))) + leastLength)
		score, partScore, cosine := t.add(), t.add(), t.add()
		first, second, near := t.add(), t.add(), t.add()
		for i, bottom := range w.head {
			row := products.Row(i)
			score[i], partScore[i] = row[len(compared)], row[len(compared)+1]
			cosine[i] = score[i] * inverse * inverseOf(bottom)
			first[i], second[i], near[i] = nearest(row, inverses, inverseOf(bottom))
		}
		squashAll(8, near)
		t.addConstants(relative(score, partScore))
	}
}

// addProducts adds, for each candidate and probe, their product over the dimensions from lo up to hi.
func (w *workspace) addProducts(products, probes linalg.Matrix, lo, hi int) {
	if lo == hi {
		return
	}
	left, right := w.matrix(leftBuffer, len(w.head), hi-lo), w.matrix(rightBuffer, hi-lo, products.Cols)
	for i, bottom := range w.head {
		copy(left.Row(i), w.vectors.Bottom.Row(int(bottom))[lo:])
	}
	clear(right.Data)
	kernel.Transpose(right.Data, right.Cols, probes.Data[lo:], probes.Cols, probes.Rows, hi-lo)
	linalg.MulAdd(products, left, right)
}

// nearest returns the two highest cosines, or 0, and a soft count of those near 1: the sum of their fifth powers.
// A cosine is a product times its own inverse length and the common one.
func nearest(products, inverses []float32, common float32) (first, second, near float32) {
	var highest, next int32 // the bits of a float that is not negative rise with it
	for i, inverse := range inverses {
		cosine := products[i] * inverse * common
		bits := int32(math.Float32bits(cosine))
		next = max(next, min(bits, highest))
		highest = max(highest, bits)
		square := cosine * cosine
		near += square * square * cosine
	}
	return math.Float32frombits(uint32(highest)), math.Float32frombits(uint32(next)), near
}
