package tuned

import (
	"context"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/spectral"
)

// A walk multiplies 16 rows by P. It has a lane for each, and a row for each node.
type walk struct {
	matrix *spectral.Matrix
	near   linalg.Matrix             // A·x: how near each top node is
	orders [walkOrders]linalg.Matrix // P·x and P²·x

	tops, bottoms, sums linalg.Matrix // scratch
}

// walked is one query's lane of a walk, which is nil if the filter has none.
type walked struct {
	*walk
	lane int
}

func newWalk(m *spectral.Matrix) *walk {
	tops, bottoms := m.Dims()
	panel := func(rows int) linalg.Matrix { return linalg.NewMatrix(rows, lanes) }
	return &walk{m, panel(tops), [walkOrders]linalg.Matrix{panel(bottoms), panel(bottoms)}, panel(tops), panel(bottoms), linalg.NewMatrix(lanes, bottoms)}
}

// run returns x·(c₁P + c₂P²), a row for each query, which holds until the next run.
func (w *walk) run(queries []query, coefficients [walkOrders]float32) linalg.Matrix {
	clear(w.bottoms.Data)
	for lane, q := range queries {
		for i, bottom := range q.bottoms {
			w.bottoms.Row(int(bottom))[lane] = q.x[i]
		}
	}
	multiply(w.matrix, w.near, w.bottoms)
	copy(w.tops.Data, w.near.Data)
	multiply(w.matrix.T(), w.orders[0], w.tops)
	copy(w.bottoms.Data, w.orders[0].Data)
	multiply(w.matrix, w.tops, w.bottoms)
	multiply(w.matrix.T(), w.orders[1], w.tops)

	kernel.Blend(w.bottoms.Data, w.orders[0].Data, w.orders[1].Data, coefficients[0], coefficients[1])
	kernel.Transpose(w.sums.Data, w.sums.Cols, w.bottoms.Data, lanes, w.bottoms.Rows, len(queries))
	return w.sums.Slice(0, len(queries))
}

// multiply overwrites src. One panel is too short to cancel, and a product fails for no other reason.
func multiply(m *spectral.Matrix, dst, src linalg.Matrix) { _ = m.Mul(context.Background(), dst, src) }
