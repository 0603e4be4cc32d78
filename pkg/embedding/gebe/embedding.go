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
	components     func() *bigraph.Components
	scaler         func() *spectral.Scaler
	w              func() *spectral.Matrix
	inverseSquares func() []float32
	parts          sync.Map // component → *part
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
	// A component with fewer dimensions than this, and than its rank, is better served exactly.
	const enough = 16
	e := prepare(g, embedding.Embedding{Top: d.Left, Bottom: d.Right}, how)
	e.Convergence = Convergence{d.Error, tolerance, d.Products}
	e.missed = [2][]uint8{make([]uint8, g.NumTop()), make([]uint8, g.NumBottom())}
	for component, dimensions := range d.Dimensions {
		tops, bottoms := d.Components.Members(component)
		edges := d.Edges[component]
		costly := edges >= spectral.LargeEdges || 2*edges > g.NumEdges()
		if edges == 0 || dimensions >= min(enough, len(tops)) || dimensions > 0 && costly {
			continue
		}
		for side, nodes := range [2][]int32{tops, bottoms} {
			for _, node := range nodes {
				e.missed[side][node] = 1
			}
		}
	}
	return e
}

func prepare(g *bigraph.Graph, vectors embedding.Embedding, how settings) *Embedding {
	e := &Embedding{Embedding: vectors, graph: g, settings: how, components: sync.OnceValue(g.Components)}
	e.scaler = sync.OnceValue(func() *spectral.Scaler { return spectral.NewScaler(g, how.Scaling) })
	e.w = sync.OnceValue(func() *spectral.Matrix { return e.scaler().Matrix().Times(1 / how.Largest) })
	e.inverseSquares = sync.OnceValue(e.findInverseSquares)
	return e
}

// Misses implements embedding.Patched.
func (e *Embedding) Misses(side bigraph.Side, node int) bool { return e.missed[side][node] != 0 }

// String says what the solver reached, and which nodes the vectors miss.
func (e *Embedding) String() string {
	c := e.Convergence
	text := fmt.Sprintf("%d dimensions, relative error at most %.1e after %d block products", e.Dim(), c.Error, c.Products)
	if c.Error > c.Tolerance {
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
	embedding.Put(a, "top_missed", e.missed[bigraph.Top])
	embedding.Put(a, "bottom_missed", e.missed[bigraph.Bottom])
	return kind
}

func init() {
	embedding.RegisterKind(kind, func(a *embedding.Archive, g *bigraph.Graph) (embedding.Scorer, error) {
		var s stored
		a.Settings(&s)
		e := prepare(g, *a.Vectors(g), s.settings)
		e.Convergence, e.Eigenvalues = s.Convergence, embedding.Get[float64](a, "eigenvalues", e.Dim())
		e.missed = [2][]uint8{embedding.Get[uint8](a, "top_missed", g.NumTop()), embedding.Get[uint8](a, "bottom_missed", g.NumBottom())}
		if len(s.Omega) < 2 || len(s.Omega) > MaxTau+1 || slices.Min(s.Omega) <= 0 || s.Largest <= 0 {
			return nil, errors.New("its weights of paths are not valid")
		}
		return e, nil
	})
}
