package gebe

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/archive"
	"github.com/twomode-go/twomode/pkg/internal/proximity"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
	"github.com/twomode-go/twomode/pkg/internal/spectral"
)

// An Embedding is GEBE's vectors, with exact MHP and MHS for the nodes that they do not hold.
type Embedding struct {
	embedding.Embedding
	Eigenvalues []float64 // Λ, falling
	Convergence Convergence

	hooks
	graph    *bigraph.Graph
	settings settings

	// Made on first use.
	scaler         func() *spectral.Scaler
	inverseSquares func() []float32
}

type hooks = ranking.Hooks

// Convergence is what the solver reached.
type Convergence struct {
	// Error bounds the relative error of every singular value (for GEBE, of √Λ).
	Error     float64 `json:"error"`
	Tolerance float64 `json:"tolerance"`
	// Products counts the times that WWᵀ was applied to a block of 16 vectors.
	Products int `json:"products"`
}

// settings make H again from the graph.
type settings struct {
	Scaling spectral.Scaling `json:"scaling"`
	Largest float64          `json:"largest"` // what the scaled matrix is divided by
	Omega   []float64        `json:"omega"`
}

func newEmbedding(g *bigraph.Graph, d *spectral.Decomposition, how settings, tolerance float64) *Embedding {
	e := prepare(g, how, d.Unembedded())
	e.Top, e.Bottom = embedding.Matrix(d.Left), embedding.Matrix(d.Right)
	e.Convergence = Convergence{d.Error, tolerance, d.Products}
	return e
}

// prepare returns an Embedding that lacks only what the solver finds.
func prepare(g *bigraph.Graph, how settings, unembedded [2][]uint8) *Embedding {
	e := &Embedding{graph: g, settings: how}
	e.scaler = sync.OnceValue(func() *spectral.Scaler { return spectral.NewScaler(g, how.Scaling) })
	e.inverseSquares = sync.OnceValue(e.findInverseSquares)
	w := func() *spectral.Matrix { return e.scaler().Matrix().Times(1 / how.Largest) }
	e.hooks = hooks{
		Owner: e, Fill: e.fill, Columns: e.scoreColumns, History: e.scoreHistory, Reasons: e.explain,
		Local: proximity.NewLocal(g, unembedded, w, how.Omega),
	}
	return e
}

// String says what the solver reached, and which nodes the vectors do not hold.
func (e *Embedding) String() string {
	c := e.Convergence
	text := fmt.Sprintf("%d dimensions, relative error at most %.1e after %d block products",
		e.Dim(), c.Error, c.Products)
	last := len(e.SingularValues) - 1
	switch {
	case c.Error <= c.Tolerance:
	case last >= 0 && c.Error <= 2*spectral.RoundingError(e.SingularValues[last]):
		text += ", which is float32's limit for the smallest singular value"
	default:
		text += fmt.Sprintf(", short of the tolerance of %.1e", c.Tolerance)
	}
	count := func(side bigraph.Side) int { return bytes.Count(e.Local.Marks[side], []byte{1}) }
	if count(bigraph.Top) > 0 {
		text += fmt.Sprintf("; %d top and %d bottom nodes in small components are answered exactly, not by vectors",
			count(bigraph.Top), count(bigraph.Bottom))
	}
	return text
}

type stored struct {
	settings
	Convergence Convergence `json:"convergence"`
}

func init() { archive.Register("gebe", (*Embedding).store, restore) }

func (e *Embedding) store(a *archive.Archive) {
	a.PutSettings(stored{e.settings, e.Convergence})
	archive.Put(a, "eigenvalues", e.Eigenvalues)
	a.PutUnembedded(e.Local.Marks)
}

func restore(a *archive.Archive, g *bigraph.Graph) (*Embedding, error) {
	var s stored
	a.Settings(&s)
	if len(s.Omega) < 2 || len(s.Omega) > maxTau+1 || slices.Min(s.Omega) <= 0 || s.Largest <= 0 {
		return nil, errors.New("its weights of paths are not valid")
	}
	e := prepare(g, s.settings, a.Unembedded(g))
	e.Top, e.Bottom, e.SingularValues = a.Vectors(g)
	e.Eigenvalues = archive.Get[float64](a, "eigenvalues", e.Dim())
	e.Convergence = s.Convergence
	return e, nil
}
