// Package archive is the arrays and settings of a model file, as a scorer stores
// and restores them.
//
// The file already has the graph, and the vectors of a scorer that has any. A
// scorer with more to keep calls [Register] from its package's init function.
package archive

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/npz"
)

// An Archive is a model file that is being written or read. It keeps its first error.
type Archive struct {
	Writer *npz.Writer
	Reader *npz.Archive
	JSON   json.RawMessage // the scorer's settings
	err    error
}

// AnyLength is the length to give Get for an array whose length is not known.
const AnyLength = -1

// Err returns the first error so far. After one, arrays read as nil.
func (a *Archive) Err() error { return a.err }

// Fail records an error, unless it is nil or there is one already.
func (a *Archive) Fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

// Put stores an array.
func Put[T npz.Number](a *Archive, name string, values []T) { npz.Put(a.Writer, name, values) }

// Get reads an array of finite numbers, which must have the given length.
func Get[T npz.Number](a *Archive, name string, length int) []T {
	values, _ := get[T](a, name, length)
	return values
}

// PutMatrix stores a matrix.
func (a *Archive) PutMatrix(name string, m linalg.AnyMatrix) {
	npz.Put(a.Writer, name, m.Data, m.Rows, m.Cols)
}

// Matrix reads a matrix of finite numbers, which must have the given rows and columns.
func (a *Archive) Matrix(name string, rows, cols int) linalg.AnyMatrix {
	values, shape := get[float32](a, name, rows, cols)
	if a.err != nil {
		return linalg.AnyMatrix{}
	}
	return linalg.AnyMatrix{Rows: shape[0], Cols: shape[1], Data: values}
}

func get[T npz.Number](a *Archive, name string, want ...int) ([]T, []int) {
	if a.err != nil {
		return nil, nil
	}
	values, shape, err := npz.Get[T](a.Reader, name)
	switch {
	case err != nil:
		a.Fail(err)
	case !slices.EqualFunc(shape, want, func(got, want int) bool { return got == want || want == AnyLength }):
		a.Fail(fmt.Errorf("array %s has shape %v, which does not fit the rest", name, shape))
	case !finite(values):
		a.Fail(fmt.Errorf("array %s holds a value that is not finite", name))
	default:
		return values, shape
	}
	return nil, nil
}

func finite[T npz.Number](values []T) bool {
	switch values := any(values).(type) {
	case []float32:
		return linalg.Finite(values)
	case []float64:
		return !slices.ContainsFunc(values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
	}
	return true
}

// PutSettings stores a value in the file's JSON metadata.
func (a *Archive) PutSettings(value any) {
	var err error
	a.JSON, err = json.Marshal(value)
	a.Fail(err)
}

// Settings reads the value that PutSettings stored.
func (a *Archive) Settings(value any) { a.Fail(json.Unmarshal(a.JSON, value)) }

// PutVectors stores the vectors of each side, and their singular values unless those are nil.
func (a *Archive) PutVectors(top, bottom linalg.AnyMatrix, singularValues []float64) {
	a.PutMatrix("top", top)
	a.PutMatrix("bottom", bottom)
	if singularValues != nil {
		Put(a, "singular_values", singularValues)
	}
}

// PutRotation stores the matrix, with orthonormal rows, that the stored vectors were multiplied by, unless it is empty.
func (a *Archive) PutRotation(rotation linalg.Matrix) {
	if rotation.Data != nil {
		a.PutMatrix("rotation", rotation)
	}
}

// Rotation reads what PutRotation stored.
func (a *Archive) Rotation() linalg.Matrix {
	if !a.Reader.Has("rotation") {
		return linalg.Matrix{}
	}
	return a.Matrix("rotation", AnyLength, AnyLength)
}

// Vectors reads what PutVectors stored for g, and undoes any rotation.
func (a *Archive) Vectors(g *bigraph.Graph) (top, bottom linalg.AnyMatrix, singularValues []float64) {
	rotation := a.Rotation()
	top = a.Matrix("top", g.NumTop(), cmp.Or(rotation.Cols, AnyLength))
	bottom = a.Matrix("bottom", g.NumBottom(), top.Cols)
	if rotation.Cols > 0 && a.err == nil {
		undo := func(rotated linalg.Matrix) linalg.Matrix {
			vectors := linalg.NewMatrix(rotated.Rows, rotation.Rows)
			linalg.MulTransposed(vectors, rotated, rotation)
			return vectors
		}
		top, bottom = undo(top), undo(bottom)
	}
	if a.Reader.Has("singular_values") {
		singularValues = Get[float64](a, "singular_values", AnyLength)
	}
	return top, bottom, singularValues
}

// PutUnembedded stores, by side and node, a 1 for each node that the vectors do not hold.
func (a *Archive) PutUnembedded(marks [2][]uint8) {
	Put(a, "top_missed", marks[bigraph.Top])
	Put(a, "bottom_missed", marks[bigraph.Bottom])
}

// Unembedded reads what PutUnembedded stored for g.
func (a *Archive) Unembedded(g *bigraph.Graph) [2][]uint8 {
	return [2][]uint8{Get[uint8](a, "top_missed", g.NumTop()), Get[uint8](a, "bottom_missed", g.NumBottom())}
}
