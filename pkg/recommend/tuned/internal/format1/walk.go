package format1

import (
	"context"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/spectral"
)

// A walk multiplies 16 rows by P. It has a lane for each, and a row for each node.
type walk struct {
	near   linalg.Matrix             // A·x: how near each top node is
	orders [walkOrders]linalg.Matrix // P·x and P²·x

	step       func(queries []query) // sets those
	blend, sum linalg.Matrix         // scratch: a panel, and its transpose
}

// walked is one query's lane of a walk, which is nil if the filter has none.
type walked struct {
	*walk
	lane int
}

func panel(rows int) linalg.Matrix { return linalg.NewMatrix(rows, lanes) }

func newWalk(bottoms int) *walk {
	return &walk{
		orders: [walkOrders]linalg.Matrix{panel(bottoms), panel(bottoms)},
		blend:  panel(bottoms), sum: linalg.NewMatrix(lanes, bottoms),
	}
}

// walkOn passes over the edges of A four times.
func walkOn(a *spectral.Matrix) *walk {
	rows, columns := a.Dims()
	w, tops := newWalk(columns), panel(rows)
	w.near = panel(rows)
	w.step = func(queries []query) {
		bottoms := w.blend
		clear(bottoms.Data)
		for lane, q := range queries {
			for i, bottom := range q.bottoms {
				bottoms.Row(int(bottom))[lane] = q.x[i]
			}
		}
		multiply(a, w.near, bottoms)
		copy(tops.Data, w.near.Data)
		multiply(a.T(), w.orders[0], tops)
		copy(bottoms.Data, w.orders[0].Data)
		multiply(a, tops, bottoms)
		multiply(a.T(), w.orders[1], tops)
	}
	return w
}

// run returns x·(c₁P + c₂P²), a row for each query, which holds until the next run.
func (w *walk) run(queries []query, coefficients [walkOrders]float32) linalg.Matrix {
	w.step(queries)
	kernel.Blend(w.blend.Data, w.orders[0].Data, w.orders[1].Data, coefficients[0], coefficients[1])
	kernel.Transpose(w.sum.Data, w.sum.Cols, w.blend.Data, lanes, w.blend.Rows, len(queries))
	return w.sum.Slice(0, len(queries))
}

// multiply overwrites src. One panel is too short to cancel, and a product fails for no other reason.
func multiply(m *spectral.Matrix, dst, src linalg.Matrix) { _ = m.Mul(context.Background(), dst, src) }
