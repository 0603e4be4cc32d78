package spectral

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/progress"
)

// A graph of fewer edges gets a transposed copy, which is faster while it is in cache. Tests lower it.
var streamedEdges = 1 << 24

// streamed reports whether the products do without a transposed copy. Short rows
// are slow to stream, and their copy is small beside the vectors.
func (e *edges) streamed() bool {
	const shortRow = 24
	return e.team.Size() > 1 || e.graph.NumEdges() >= max(streamedEdges, shortRow*e.graph.NumTop())
}

// stream is prepared on first use.
func (e *edges) stream(ctx context.Context) (*linalg.Stream, error) {
	e.preparing.Lock()
	defer e.preparing.Unlock()
	if e.prepared == nil {
		s, err := linalg.NewStream(ctx, e.rows, e.graph.NumBottom())
		if err != nil {
			return nil, err
		}
		e.prepared = s
	}
	return e.prepared, nil
}

// own is the rank's rows of m, and so of every block and basis that goes with them.
func (m *Matrix) own() run { return m.owned(m.side) }

// newVectors has room for the rank's own rows, and on rank 0 for all to be collected.
func (m *Matrix) newVectors(cols int) linalg.Matrix {
	if m.team.Rank() == 0 {
		return linalg.NewMatrix(len(m.top.factors), cols)
	}
	return linalg.NewMatrix(m.own().len(), cols)
}

func (m *Matrix) collect(vectors linalg.Matrix) {
	m.team.Collect(vectors.Data, vectors.Cols, m.starts[m.side])
}

// An operand is a panel in a streamed product. A rank's edges reach only its own top
// nodes but any bottom node, so for that side it holds more rows than it owns.
type operand struct {
	held, own linalg.Matrix
	nodes     run // those held
}

func (m *Matrix) newOperand() operand {
	own, nodes := m.own(), m.own()
	if m.side == bigraph.Bottom {
		nodes = run{0, m.graph.NumBottom()}
	}
	held := linalg.NewMatrix(nodes.len(), lanes)
	return operand{held, held.Slice(own.lo-nodes.lo, own.hi-nodes.lo), nodes}
}

// share completes an operand of which each rank has set its own rows.
func (m *Matrix) share(x operand) {
	if m.side == bigraph.Bottom {
		m.team.Share(x.held.Data, lanes, m.starts[m.side])
	}
}

// mulOperand sets dst to the bare weights times src, and scales its rows.
func (m *Matrix) mulOperand(ctx context.Context, dst, src operand, scales []float32) error {
	s, err := m.stream(ctx)
	if err != nil {
		return err
	}
	if m.side == bigraph.Top {
		err = s.Mul(ctx, dst.held, src.held)
	} else if err = s.TransposedMul(ctx, dst.held, src.held); err == nil {
		m.team.Sum(dst.held.Data)
	}
	linalg.ScaleRows(dst.held, dst.held, dst.nodes.of(scales))
	return err
}

// sparse is the bare weights with scaled rows. On the bottom side it makes the transposed copy.
func (m *Matrix) sparse(scales []float32) linalg.Sparse {
	rows := linalg.SparseOf(m.Graph())
	rows.Scales = scales
	return rows
}

// Mul sets dst to m·src, and overwrites src.
func (m *Matrix) Mul(ctx context.Context, dst, src linalg.Matrix) error {
	linalg.ScaleRows(src, src, m.T().own().of(m.bottom.factors))
	return m.mulScaled(ctx, dst, src, nil, nil)
}

// mulScaled is Mul for a src that has the columns' factors in it already. Unless then
// is nil, it is called on each band of rows of dst that is finished.
func (m *Matrix) mulScaled(
	ctx context.Context, dst, src linalg.Matrix, report progress.Func, then func(lo, hi int),
) error {
	if m.isDense() {
		return m.mulDense(ctx, dst, src, then)
	}
	const cachedRows = 1 << 17 // with more, all columns at once are slower than a panel at a time
	if !m.streamed() || m.team.Size() == 1 && m.side == bigraph.Top && src.Rows < cachedRows {
		return m.sparse(m.top.factors).MulThen(ctx, dst, src, then)
	}
	from, to := m.T().newOperand(), m.newOperand()
	for first := 0; first < src.Cols; first += lanes {
		report.Report("projecting", first, src.Cols)
		linalg.ForRows(from.own, func(lo, hi int) {
			for row := lo; row < hi; row++ {
				copy(from.own.Row(row), src.Row(row)[first:])
			}
		})
		m.T().share(from)
		if err := m.mulOperand(ctx, to, from, m.top.factors); err != nil {
			return err
		}
		linalg.ForRows(to.own, func(lo, hi int) {
			for row := lo; row < hi; row++ {
				copy(dst.Row(row)[first:], to.own.Row(row))
			}
			if then != nil && first+lanes >= src.Cols {
				then(lo, hi)
			}
		})
	}
	return nil
}
