package bigraph

import (
	"gonum.org/v1/gonum/mat"

	"github.com/twomode-go/twomode/pkg/fault"
)

// Matrix is a view of the weights as a gonum matrix, with a row for each top node.
// It is also a mat.NonZeroDoer, and mat.DenseCopyOf copies it.
func (g *Graph) Matrix() mat.Matrix { return matrix{g} }

type matrix struct{ g *Graph }

func (m matrix) Dims() (rows, cols int) { return m.g.NumTop(), m.g.NumBottom() }
func (m matrix) T() mat.Matrix          { return matrix{m.g.Transpose()} }

func (m matrix) At(top, bottom int) float64 {
	if top < 0 || top >= m.g.NumTop() {
		panic(mat.ErrRowAccess)
	}
	if bottom < 0 || bottom >= m.g.NumBottom() {
		panic(mat.ErrColAccess)
	}
	weight, _ := m.g.Weight(top, bottom)
	return float64(weight)
}

func (m matrix) DoNonZero(do func(top, bottom int, weight float64)) {
	for _, edge := range m.g.Edges() {
		if edge.Weight != 0 {
			do(edge.Top, edge.Bottom, float64(edge.Weight))
		}
	}
}

// FromMatrix makes a graph of the entries of m that are not 0, with a top node for each row. Its nodes are
// named 0, 1 and so on. If m, or the matrix that it is the transpose of, is a mat.NonZeroDoer, as sparse
// matrices are, it visits only the stored entries. An entry that is negative or not finite is an error.
func FromMatrix(m mat.Matrix) (*Graph, error) {
	tops, bottoms := m.Dims()
	if size := max(tops, bottoms); size > MaxNodes {
		return nil, &fault.TooLargeError{What: "rows or columns", Size: float64(size), Limit: MaxNodes}
	}
	var edges EdgeList
	eachEntry(m, func(top, bottom int, weight float64) {
		if weight != 0 {
			edges.add(int32(top), int32(bottom), float32(weight))
		}
	})
	return FromEdges(Numbered("", tops), Numbered("", bottoms), edges)
}

// eachEntry visits at least the entries that are not 0.
func eachEntry(m mat.Matrix, visit func(row, column int, value float64)) {
	switch m := m.(type) {
	case mat.NonZeroDoer:
		m.DoNonZero(visit)
	case mat.Untransposer:
		eachEntry(m.Untranspose(), func(row, column int, value float64) { visit(column, row, value) })
	default:
		rows, columns := m.Dims()
		for row := range rows {
			for column := range columns {
				visit(row, column, m.At(row, column))
			}
		}
	}
}
