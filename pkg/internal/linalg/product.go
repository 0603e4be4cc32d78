package linalg

import (
	"fmt"
	"sync"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// Mul sets dst to a·b.
func Mul(dst, a, b Matrix) { byBands(dst, a, b, MulAdd) }

// MulTransposed sets dst to a·bᵀ.
func MulTransposed(dst, a, b Matrix) { byBands(dst, a, b, MulTransposedAdd) }

func byBands(dst, a, b Matrix, add func(dst, a, b Matrix)) {
	parallel.Do(dst.Rows, 16*lanes, func(_, lo, hi int) {
		band := dst.Slice(lo, hi)
		clear(band.Data)
		add(band, a.Slice(lo, hi), b)
	})
}

// TransposedMul sets dst to aᵀ·b, for tall a and b.
func TransposedMul(dst, a, b Matrix) {
	Reduce(dst, a.Rows, func(sum Matrix, lo, hi int) { TransposedMulAdd(sum, a.Slice(lo, hi), b.Slice(lo, hi)) })
}

// Reduce sets dst to the sum of what add adds for each band [lo, hi) of rows
// rows. Bands start at multiples of 256, and are summed in float64 and in order.
func Reduce(dst Matrix, rows int, add func(sum Matrix, lo, hi int)) {
	const mostBands = 64
	grain := 256 * max(4, parallel.Chunks(rows, 256*mostBands))
	sums := make([]*[]float32, parallel.Chunks(rows, grain))
	parallel.Do(rows, grain, func(_, lo, hi int) {
		sum := borrow(len(dst.Data))
		clear(*sum)
		add(Matrix{dst.Rows, dst.Cols, *sum}, lo, hi)
		sums[lo/grain] = sum
	})
	parallel.Do(len(dst.Data), 1<<13, func(_, lo, hi int) {
		totals := make([]float64, hi-lo)
		for _, sum := range sums {
			for i, v := range (*sum)[lo:hi] {
				totals[i] += float64(v)
			}
		}
		for i, total := range totals {
			dst.Data[lo+i] = float32(total)
		}
	})
	for _, sum := range sums {
		scratch.Put(sum)
	}
}

// MulAdd adds a·b to dst, on the calling goroutine.
func MulAdd(dst, a, b Matrix) { multiplyAdd(dst, viewOf(a), viewOf(b)) }

// MulTransposedAdd adds a·bᵀ to dst, on the calling goroutine.
func MulTransposedAdd(dst, a, b Matrix) {
	if a.Rows > 3 {
		multiplyAdd(dst, viewOf(a), viewOf(b).transposed())
		return
	}
	for j := range b.Rows { // too few rows to fill a tile
		for i := range a.Rows {
			dst.Data[i*dst.Cols+j] += kernel.Dot(a.Row(i), b.Row(j))
		}
	}
}

// TransposedMulAdd adds aᵀ·b to dst, on the calling goroutine.
func TransposedMulAdd(dst, a, b Matrix) { multiplyAdd(dst, viewOf(a).transposed(), viewOf(b)) }

// A view has element (i, j) at data[i·down + j·across].
type view struct {
	data                     []float32
	rows, cols, down, across int
}

func viewOf(m Matrix) view { return view{m.Data, m.Rows, m.Cols, m.Cols, 1} }

func (v view) transposed() view { return view{v.data, v.cols, v.rows, v.across, v.down} }

// block is the part of v from (i, j) on, of at most rows × cols.
func (v view) block(i, j, rows, cols int) view {
	return view{v.data[i*v.down+j*v.across:], min(rows, v.rows-i), min(cols, v.cols-j), v.down, v.across}
}

// copyTo copies v into the corner of a matrix of the given width, and returns that.
func (v view) copyTo(data []float32, width int) view {
	if v.across == 1 {
		for i := range v.rows {
			copy(data[i*width:], v.data[i*v.down:][:v.cols])
		}
	} else {
		kernel.Transpose(data, width, v.data, v.across, v.cols, v.rows)
	}
	return view{data, v.rows, v.cols, width, 1}
}

// A block of b this size stays in the first two levels of cache.
const blockDepth, blockWidth = 256, 3 * lanes

// multiplyAdd cuts the product into whole tiles. A ragged or transposed part goes
// through a buffer, whose unused rows and columns feed only unused results.
func multiplyAdd(dst Matrix, a, b view) {
	if a.rows != dst.Rows || a.cols != b.rows || b.cols != dst.Cols {
		panic(fmt.Sprintf("linalg: %d×%d times %d×%d is not %d×%d", a.rows, a.cols, b.rows, b.cols, dst.Rows, dst.Cols))
	}
	buffers := tileBuffers.Get().(*tileBuffer)
	defer tileBuffers.Put(buffers)
	for k := 0; k < a.cols; k += blockDepth {
		for j := 0; j < dst.Cols; j += blockWidth {
			right := b.block(k, j, blockDepth, blockWidth)
			if right.across != 1 || right.cols%lanes != 0 {
				right = right.copyTo(buffers.right[:], blockWidth)
			}
			for i := 0; i < dst.Rows; i += lanes {
				left := a.block(i, k, lanes, blockDepth)
				if left.rows < lanes {
					left = left.copyTo(buffers.left[:], blockDepth)
				}
				for p := 0; p < right.cols; p += lanes {
					out := viewOf(dst).block(i, j+p, lanes, lanes)
					tile, ragged := out, out.rows < lanes || out.cols < lanes
					if ragged {
						tile = out.copyTo(buffers.out[:], lanes)
					}
					kernel.Tile(tile.data, tile.down, left.data, left.down, left.across,
						right.data[p:], right.down, left.cols, nil)
					if ragged {
						tile.copyTo(out.data, out.down)
					}
				}
			}
		}
	}
}

type tileBuffer struct {
	right [blockDepth * blockWidth]float32
	left  [lanes * blockDepth]float32
	out   [lanes * lanes]float32
}

var (
	tileBuffers = sync.Pool{New: func() any { return new(tileBuffer) }}
	scratch     = sync.Pool{New: func() any { return new([]float32) }}
)

func borrow(n int) *[]float32 {
	buffer := scratch.Get().(*[]float32)
	if cap(*buffer) < n {
		*buffer = make([]float32, n, 2*n)
	}
	*buffer = (*buffer)[:n]
	return buffer
}
