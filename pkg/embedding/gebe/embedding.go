package gebe

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/spectral"
)

// An Embedding is GEBE's vectors, with exact MHP and MHS for the nodes they miss.
type Embedding struct {
	embedding.Embedding
	Eigenvalues []float64 // Λ, falling
	Convergence Convergence

	graph    *bigraph.Graph
	settings settings
	missed   [2][]uint8 // by side and node, 1 or 0

	// Made on first use.
	parts          *spectral.Parts
	scaler         func() *spectral.Scaler
	inverseSquares func() []float32
}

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
	e := prepare(g, embedding.Embedding{Top: d.Left, Bottom: d.Right}, how)
	e.Convergence = Convergence{d.Error, tolerance, d.Products}
	e.missed = d.Missed()
	return e
}

func prepare(g *bigraph.Graph, vectors embedding.Embedding, how settings) *Embedding {
	e := &Embedding{Embedding: vectors, graph: g, settings: how}
	e.scaler = sync.OnceValue(func() *spectral.Scaler { return spectral.NewScaler(g, how.Scaling) })
	e.parts = spectral.NewParts(g, func() *spectral.Matrix { return e.scaler().Matrix().Times(1 / how.Largest) })
	e.inverseSquares = sync.OnceValue(e.findInverseSquares)
	return e
}

// String says what the solver reached, and which nodes the vectors miss.
func (e *Embedding) String() string {
	c := e.Convergence
	text := fmt.Sprintf("%d dimensions, relative error at most %.1e after %d block products", e.Dim(), c.Error, c.Products)
	switch last := len(e.SingularValues) - 1; {
	case c.Error <= c.Tolerance:
	case last >= 0 && c.Error <= 2*spectral.RoundingError(e.SingularValues[last]):
		text += ", which is float32's limit for the smallest singular value"
	default:
		text += fmt.Sprintf(", short of the tolerance of %.1e", c.Tolerance)
	}
	var missed [2]int
	for side, flags := range e.missed {
		for _, flag := range flags {
			missed[side] += int(flag)
		}
	}
	if missed[bigraph.Top] > 0 {
		text += fmt.Sprintf("; %d top and %d bottom nodes in small components are answered exactly, not by vectors", missed[bigraph.Top], missed[bigraph.Bottom])
	}
	return text
}

const kind = "gebe"

type stored struct {
	settings
	Convergence Convergence `json:"convergence"`
}

// Store implements embedding.Storer.
func (e *Embedding) Store(a *embedding.Archive) string {
	a.PutSettings(stored{e.settings, e.Convergence})
	embedding.Put(a, "eigenvalues", e.Eigenvalues)
	a.PutMissed(e.missed)
	return kind
}

func init() {
	embedding.RegisterKind(kind, func(a *embedding.Archive, g *bigraph.Graph) (embedding.Scorer, error) {
		var s stored
		a.Settings(&s)
		e := prepare(g, *a.Vectors(g), s.settings)
		e.Convergence, e.Eigenvalues = s.Convergence, embedding.Get[float64](a, "eigenvalues", e.Dim())
		e.missed = a.Missed(g)
		if len(s.Omega) < 2 || len(s.Omega) > MaxTau+1 || slices.Min(s.Omega) <= 0 || s.Largest <= 0 {
			return nil, errors.New("its weights of paths are not valid")
		}
		return e, nil
	})
}
