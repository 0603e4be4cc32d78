package spectral

import (
	"context"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A basis is orthonormal columns, in panels of 16: a cache line for each node.
// Rows of zeros pad each panel to whole tiles. In a team, a rank has its own rows.
type basis struct {
	of     *Matrix // a column is 0 wherever this has a row of zeros
	panels []linalg.Matrix
	unused []linalg.Matrix
	seed   uint64
}

// bandRows of one panel fill half of the first-level cache.
const bandRows = 256

func (b *basis) width() int { return lanes * len(b.panels) }

func (b *basis) order() int { return len(b.of.top.factors) }

func (b *basis) newPanel() linalg.Matrix {
	if last := len(b.unused) - 1; last >= 0 {
		panel := b.unused[last]
		b.unused = b.unused[:last]
		return panel
	}
	return linalg.NewMatrix(linalg.RoundUp(b.of.own().len()), lanes)
}

// truncate keeps the first count panels.
func (b *basis) truncate(count int) {
	b.unused, b.panels = append(b.unused, b.panels[count:]...), b.panels[:count]
}

func (b *basis) randomPanel() linalg.Matrix {
	panel := b.newPanel()
	const multiplier = 6364136223846793005 // of Knuth's linear congruential generator
	b.seed = b.seed*multiplier + 1
	b.of.randomize(panel, b.seed)
	return panel
}

// sweep is a block Gram–Schmidt step in one pass over w: it subtracts from·amounts, and then returns ontoᵀ·w.
func (b *basis) sweep(
	w linalg.Matrix, from []linalg.Matrix, amounts linalg.Matrix, onto []linalg.Matrix,
) linalg.Matrix {
	const tile = lanes * lanes
	negated := make([]float32, len(amounts.Data))
	kernel.Scale(-1, amounts.Data, negated)
	all := slices.Concat(from, onto)
	products := linalg.NewMatrix(lanes*len(onto), lanes)
	linalg.Reduce(products, w.Rows, func(sum linalg.Matrix, first, end int) {
		for lo := first; lo < end; lo += bandRows {
			hi := min(end, lo+bandRows)
			// coming is the band to prefetch while that of panel p is in use.
			coming := func(p int) []float32 {
				if p+1 < len(all) {
					return all[p+1].Data[lo*lanes:]
				}
				return all[0].Data[hi*lanes:]
			}
			for p, panel := range from {
				for at, next := 0, coming(p); at < (hi-lo)*lanes; at += tile {
					target, source := w.Data[lo*lanes+at:], panel.Data[lo*lanes+at:]
					ahead := next[min(at, len(next)):]
					kernel.Tile(target, lanes, source, lanes, 1, negated[p*tile:], lanes, lanes, ahead)
				}
			}
			for p, panel := range onto {
				source, band := panel.Data[lo*lanes:], w.Data[lo*lanes:]
				kernel.Tile(sum.Data[p*tile:], lanes, source, 1, lanes, band, lanes, hi-lo, coming(len(from)+p))
			}
		}
	})
	b.of.team.Sum(products.Data)
	return products
}

// orthonormalize makes the columns of w orthonormal, and orthogonal to the basis. It
// returns basisᵀ·w for the given w, and the Gram matrix of the part of it that lay outside
// the basis. Most of w is expected in the panels from recent on, which are subtracted first.
func (b *basis) orthonormalize(
	ctx context.Context, w linalg.Matrix, recent int,
) (inside, outside linalg.Matrix, err error) {
	// A pass that shrinks a direction more than this leaves too much rounding in it.
	const mostShrinkage, mostPasses = 1000, 8
	bulk := b.sweep(w, nil, linalg.Matrix{}, b.panels[recent:])
	inside = b.sweep(w, b.panels[recent:], bulk, b.panels)
	for pass, rest := 0, inside; pass < mostPasses && ctx.Err() == nil; pass++ {
		gram := b.sweep(w, b.panels, rest, []linalg.Matrix{w})
		if pass == 0 {
			outside = gram
		}
		e := linalg.NewEigen(gram, lanes)
		before := e.Values[0] + math.Pow(linalg.Norm(rest.Data), 2)/lanes
		b.whiten(w, e, before*roundoff, pass > 0)
		if e.Values[lanes-1] > before/mostShrinkage {
			break
		}
		rest = b.sweep(w, nil, linalg.Matrix{}, b.panels)
	}
	kernel.Axpy(1, bulk.Data, inside.Slice(lanes*recent, inside.Rows).Data)
	return inside, outside, ctx.Err()
}

// whiten rotates w by the eigenvectors of its Gram matrix, and scales each column to
// length 1. A column whose square is below floor is lost in rounding: it is only
// magnified, or, with refill, replaced at random.
func (b *basis) whiten(w linalg.Matrix, gram *linalg.Eigen, floor float64, refill bool) {
	floor = max(floor, tiny)
	rotation := gram.Vectors(lanes)
	for i, square := range gram.Values {
		kernel.Scale(float32(1/math.Sqrt(max(square, floor))), rotation.Row(i), rotation.Row(i))
	}
	rotation = linalg.Transposed(rotation)
	parallel.Do(w.Rows, 8*bandRows, func(_, lo, hi int) {
		old := make([]float32, lanes*lanes)
		for at := lo * lanes; at < hi*lanes; at += len(old) {
			copy(old, w.Data[at:])
			clear(w.Data[at:][:len(old)])
			coming := w.Data[min(at+4*len(old), len(w.Data)):]
			kernel.Tile(w.Data[at:], lanes, old, lanes, 1, rotation.Data, lanes, lanes, coming)
		}
	})
	lost := slices.IndexFunc(gram.Values, func(square float64) bool { return square < floor })
	if refill && lost >= 0 {
		random, unit := b.randomPanel(), float32(math.Sqrt(3/float64(b.order())))
		for row := range w.Rows {
			kernel.Scale(unit, random.Row(row)[lost:], w.Row(row)[lost:])
		}
		b.unused = append(b.unused, random)
	}
}

// combine computes basis·mixᵀ, and hands each band of its rows to use, which may
// overwrite those rows of the basis.
func (b *basis) combine(ctx context.Context, mix linalg.Matrix, use func(band linalg.Matrix, lo int)) error {
	const rows = 4 * lanes
	mix = linalg.Transposed(mix)
	width := b.width() | lanes // an odd number of cache lines, so that rows do not share cache sets
	buffers := parallel.PerWorker[[2]linalg.Matrix]()
	return parallel.For(ctx, b.panels[0].Rows, rows, func(worker, lo, hi int) {
		if buffers[worker][0].Data == nil {
			buffers[worker] = [2]linalg.Matrix{linalg.NewMatrix(rows, width), linalg.NewMatrix(rows, mix.Cols)}
		}
		joined, band := buffers[worker][0], buffers[worker][1].Slice(0, hi-lo)
		for p, panel := range b.panels {
			for row := lo; row < hi; row++ {
				*(*[lanes]float32)(joined.Data[(row-lo)*width+p*lanes:]) = [lanes]float32(panel.Data[row*lanes:])
			}
		}
		clear(band.Data)
		for j := 0; j < mix.Cols; j += lanes {
			for i := 0; i < band.Rows; i += lanes {
				target, source := band.Data[i*band.Cols+j:], joined.Row(i)[:lanes*width]
				kernel.Tile(target, band.Cols, source, width, 1, mix.Data[j:], mix.Cols, mix.Rows, nil)
			}
		}
		use(band, lo)
	})
}

// rotate replaces the basis by basis·mixᵀ, in place. The rows of mix must fill whole panels.
func (b *basis) rotate(ctx context.Context, mix linalg.Matrix) error {
	err := b.combine(ctx, mix, func(band linalg.Matrix, lo int) {
		for p, panel := range b.panels[:mix.Rows/lanes] {
			for i := range band.Rows {
				copy(panel.Row(lo+i), band.Row(i)[p*lanes:])
			}
		}
	})
	b.truncate(mix.Rows / lanes)
	return err
}
