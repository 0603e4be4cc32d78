package gebe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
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
	whole    func() (*spectral.Matrix, *bigraph.Components)
	parts    sync.Map // component → *part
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

// A part is a component that the vectors miss.
type part struct {
	Proximity
	members [2][]int32 // by side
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
	return &Embedding{Embedding: vectors, graph: g, settings: how,
		whole: sync.OnceValues(func() (*spectral.Matrix, *bigraph.Components) {
			return spectral.Normalize(g, how.Scaling).Times(1 / how.Largest), g.Components()
		})}
}

// Misses implements embedding.Patched.
func (e *Embedding) Misses(side bigraph.Side, node int) bool { return e.missed[side][node] != 0 }

// partOf returns a node's component, and its number there.
func (e *Embedding) partOf(side bigraph.Side, node int) (*part, int32) {
	w, components := e.whole()
	component := [2][]int32{components.Top, components.Bottom}[side][node]
	known, found := e.parts.Load(component)
	if !found {
		tops, bottoms := components.Members(int(component))
		known, _ = e.parts.LoadOrStore(component, &part{Proximity{w.Part(tops, bottoms), e.settings.Omega}, [2][]int32{tops, bottoms}})
	}
	p := known.(*part)
	number, _ := slices.BinarySearch(p.members[side], int32(node))
	return p, int32(number)
}

// Score implements embedding.Scorer.
func (e *Embedding) Score(top, bottom int) float32 {
	if !e.Misses(bigraph.Top, top) {
		return e.Embedding.Score(top, bottom)
	}
	p, number := e.partOf(bigraph.Top, top)
	column, inside := slices.BinarySearch(p.members[bigraph.Bottom], int32(bottom))
	if !inside {
		return 0
	}
	return p.scores(number).Data[column]
}

// ScoreRows implements embedding.Scorer.
func (e *Embedding) ScoreRows(dst []float32, tops []int32) {
	if slices.ContainsFunc(tops, func(top int32) bool { return !e.Misses(bigraph.Top, int(top)) }) {
		e.Embedding.ScoreRows(dst, tops)
	}
	rows, numbers := map[*part][]int{}, map[*part][]int32{}
	for row, top := range tops {
		if e.Misses(bigraph.Top, int(top)) {
			p, number := e.partOf(bigraph.Top, int(top))
			rows[p], numbers[p] = append(rows[p], row), append(numbers[p], number)
		}
	}
	for p := range rows {
		exact := p.scores(numbers[p]...)
		for i, row := range rows[p] {
			scores := dst[row*e.Bottom.Rows:][:e.Bottom.Rows]
			clear(scores)
			for j, bottom := range p.members[bigraph.Bottom] {
				scores[bottom] = exact.Row(i)[j]
			}
		}
	}
}

// scores is MHP, which cannot fail for a part's own nodes and normalized weights.
func (p *part) scores(tops ...int32) embedding.Matrix {
	mhp, _ := p.MHP(context.Background(), tops...)
	return mhp
}

// Similarities implements embedding.Patched, by MHS within the node's component.
func (e *Embedding) Similarities(ctx context.Context, side bigraph.Side, node int) ([]embedding.Scored, error) {
	p, number := e.partOf(side, node)
	view := p.Proximity
	if side == bigraph.Bottom {
		view.w = view.w.T()
	}
	scales, err := view.inverseRoots(ctx)
	if err != nil {
		return nil, err
	}
	h, err := view.H(ctx, number)
	kernel.Multiply(scales, h.Data)
	similar := make([]embedding.Scored, len(scales))
	for i, other := range p.members[side] {
		similar[i] = embedding.Scored{Node: int(other), Score: min(1, h.Data[i]*scales[number])}
	}
	return similar, err
}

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
