package tuned

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/spectral"
)

// A walker multiplies rows by P, 16 at a time: on the whole graph, or, where that
// costs too much, only on the small components that the vectors miss.
type walker struct {
	matrix     *spectral.Matrix
	everywhere bool
	members    []int32   // if not everywhere, the bottom node of each column
	outlying   []int32   // the columns that take MHP's coefficients and not the filter's
	spare      sync.Pool // of *walk
}

// A walk has a lane for each query, and a row for each node.
type walk struct {
	*walker
	near   linalg.Matrix             // A·x: how near each top node is
	orders [walkOrders]linalg.Matrix // P·x and P²·x

	tops, bottoms, sums linalg.Matrix // scratch
}

// walked is one query's lane of a walk.
type walked struct {
	*walk
	lane int
}

func newWalker(s *space, everywhere bool) *walker {
	w := &walker{matrix: s.matrix(), everywhere: everywhere}
	if !everywhere {
		w.members = marked(s.missed[bigraph.Bottom])
		w.matrix = w.matrix.Part(marked(s.missed[bigraph.Top]), w.members)
	}
	tops, bottoms := w.matrix.Graph().NumTop(), w.matrix.Graph().NumBottom()
	w.spare.New = func() any {
		panel := func(rows int) linalg.Matrix { return linalg.NewMatrix(rows, lanes) }
		return &walk{w, panel(tops), [walkOrders]linalg.Matrix{panel(bottoms), panel(bottoms)}, panel(tops), panel(bottoms), linalg.NewMatrix(lanes, bottoms)}
	}
	return w
}

// patch gives the components that the vectors miss the first terms of GEBE's MHP,
// P + P²/2. The filter's own coefficients were chosen beside a low-rank term, which
// these lack: alone, they can put a node's own component below every other.
func (w *walker) patch(missed []uint8) {
	if w.outlying = marked(missed); !w.everywhere {
		w.outlying = marked(slices.Repeat([]uint8{1}, len(w.members)))
	}
}

func marked(flags []uint8) (nodes []int32) {
	for node, flag := range flags {
		if flag != 0 {
			nodes = append(nodes, int32(node))
		}
	}
	return nodes
}

// add adds x·(c₁P + c₂P²) to a row of scores for each query.
func (w *walk) add(scores linalg.Matrix, queries []query, coefficients [walkOrders]float32) {
	if !w.start(queries) && !w.everywhere {
		return
	}
	multiply(w.matrix, w.near, w.bottoms)
	copy(w.tops.Data, w.near.Data)
	multiply(w.matrix.T(), w.orders[0], w.tops)
	copy(w.bottoms.Data, w.orders[0].Data)
	multiply(w.matrix, w.tops, w.bottoms)
	multiply(w.matrix.T(), w.orders[1], w.tops)

	kernel.Blend(w.bottoms.Data, w.orders[0].Data, w.orders[1].Data, coefficients[0], coefficients[1])
	size := cmp.Or(coefficients[0], 1)
	for _, column := range w.outlying {
		kernel.Blend(w.bottoms.Row(int(column)), w.orders[0].Row(int(column)), w.orders[1].Row(int(column)), size, size/2)
	}
	kernel.Transpose(w.sums.Data, w.sums.Cols, w.bottoms.Data, lanes, w.bottoms.Rows, len(queries))
	for row := range queries {
		if w.everywhere {
			kernel.Axpy(1, w.sums.Row(row), scores.Row(row))
		}
		for column, bottom := range w.members {
			scores.Row(row)[bottom] += w.sums.Row(row)[column]
		}
	}
}

// multiply overwrites src. One panel is too short to cancel, and a product fails for no other reason.
func multiply(m *spectral.Matrix, dst, src linalg.Matrix) { _ = m.Mul(context.Background(), dst, src) }

// start lays the queries out as a panel, and reports whether any of their edges is within reach.
func (w *walk) start(queries []query) (reached bool) {
	clear(w.bottoms.Data)
	for lane, q := range queries {
		for i, bottom := range q.bottoms {
			column, inside := int(bottom), true
			if !w.everywhere {
				column, inside = slices.BinarySearch(w.members, bottom)
			}
			if inside {
				w.bottoms.Row(column)[lane], reached = q.x[i], true
			}
		}
	}
	return reached
}
