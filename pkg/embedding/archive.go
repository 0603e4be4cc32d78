package embedding

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/npz"
)

// A Storer is a Scorer that a model file can hold. The file already has the graph,
// and a Vectorizer's vectors; Store adds anything else, and returns the kind under
// which the way back was registered.
type Storer interface {
	Scorer
	Store(a *Archive) (kind string)
}

// A Restorer makes a Scorer again from what it stored. It must check what it
// reads as far as the Scorer would otherwise index out of range.
type Restorer func(a *Archive, g *bigraph.Graph) (Scorer, error)

var restorers = map[string]Restorer{}

// RegisterKind lets Load open the models of one kind of Storer. Call it from the
// init function of the package that defines that.
func RegisterKind(kind string, restore Restorer) { restorers[kind] = restore }

// An Archive is a model file as a Storer writes it or a Restorer reads it. It keeps
// its first error, which Save or Load returns.
type Archive struct {
	writer   *npz.Writer
	reader   *npz.Archive
	settings json.RawMessage
	err      error
}

// Number is the types that an array can hold.
type Number = npz.Number

// AnyLength is the length to give Get for an array whose length is not known.
const AnyLength = -1

// Err returns the first error so far. After one, arrays read as nil.
func (a *Archive) Err() error { return a.err }

func (a *Archive) fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

// Put stores an array.
func Put[T Number](a *Archive, name string, values []T) { npz.Put(a.writer, name, values) }

// Get reads an array of finite numbers, which must have the given length.
func Get[T Number](a *Archive, name string, length int) []T {
	values, _ := get[T](a, name, length)
	return values
}

// PutMatrix stores a matrix.
func (a *Archive) PutMatrix(name string, m Matrix) { npz.Put(a.writer, name, m.Data, m.Rows, m.Cols) }

// Matrix reads a matrix of finite numbers, which must have the given rows and columns.
func (a *Archive) Matrix(name string, rows, cols int) Matrix {
	values, shape := get[float32](a, name, rows, cols)
	if a.err != nil {
		return Matrix{}
	}
	return Matrix{Rows: shape[0], Cols: shape[1], Data: values}
}

func get[T Number](a *Archive, name string, want ...int) ([]T, []int) {
	if a.err != nil {
		return nil, nil
	}
	values, shape, err := npz.Get[T](a.reader, name)
	switch {
	case err != nil:
		a.fail(err)
	case !slices.EqualFunc(shape, want, func(got, want int) bool { return got == want || want == AnyLength }):
		a.fail(fmt.Errorf("array %s has shape %v, which does not fit the rest", name, shape))
	case !finite(values):
		a.fail(fmt.Errorf("array %s holds a value that is not finite", name))
	default:
		return values, shape
	}
	return nil, nil
}

func finite[T Number](values []T) bool {
	switch values := any(values).(type) {
	case []float32:
		return linalg.Finite(values)
	case []float64:
		return !slices.ContainsFunc(values, func(v float64) bool { return math.IsNaN(v * 0) })
	}
	return true
}

// PutSettings stores a value in the file's JSON metadata.
func (a *Archive) PutSettings(value any) {
	var err error
	a.settings, err = json.Marshal(value)
	a.fail(err)
}

// Settings reads the value that PutSettings stored.
func (a *Archive) Settings(value any) { a.fail(json.Unmarshal(a.settings, value)) }

// Vectors reads the vectors that a Vectorizer of g had.
func (a *Archive) Vectors(g *bigraph.Graph) *Embedding {
	e := &Embedding{Top: a.Matrix("top", g.NumTop(), AnyLength)}
	e.Bottom = a.Matrix("bottom", g.NumBottom(), e.Dim())
	if a.reader.Has("singular_values") {
		e.SingularValues = Get[float64](a, "singular_values", AnyLength)
	}
	return e
}

// PutMissed stores, by side and node, a 1 for each node that a Patched scorer's vectors miss.
func (a *Archive) PutMissed(missed [2][]uint8) {
	Put(a, "top_missed", missed[bigraph.Top])
	Put(a, "bottom_missed", missed[bigraph.Bottom])
}

// Missed reads what PutMissed stored.
func (a *Archive) Missed(g *bigraph.Graph) [2][]uint8 {
	return [2][]uint8{Get[uint8](a, "top_missed", g.NumTop()), Get[uint8](a, "bottom_missed", g.NumBottom())}
}

func (a *Archive) putVectors(e *Embedding) {
	a.PutMatrix("top", e.Top)
	a.PutMatrix("bottom", e.Bottom)
	if e.SingularValues != nil {
		Put(a, "singular_values", e.SingularValues)
	}
}
