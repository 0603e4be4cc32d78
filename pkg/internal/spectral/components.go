package spectral

import (
	"cmp"
	"context"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/cluster"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// A Decomposition is the leading triplets of all components together.
type Decomposition struct {
	SVD
	Largest    float64 // the largest value of any component, kept or not
	Components *bigraph.Components
	Edges      []int // by component
	Dimensions []int // by component: how many of the triplets are its own
}

// A Solver decomposes one component, whose σ₁ is at most bound, up to a rank.
type Solver func(part *Matrix, bound float64, rank int) (*SVD, error)

// A triplet is one column of a component's decomposition.
type triplet struct {
	of       *piece
	column   int
	priority float64
}

// A piece is one component's decomposition.
type piece struct {
	*SVD
	component     int
	tops, bottoms []int32 // the node of each row; nil if rows are nodes
}

// ByComponent decomposes each component apart, and keeps the triplets with the highest
// values. A value must rise with σ, as valueOf says. Solving the whole matrix at once
// would mix the components that share a singular value, and could miss some of its copies.
func (m *Matrix) ByComponent(
	ctx context.Context, options Options, valueOf func(sigma float64) float64, solve Solver,
) (*Decomposition, error) {
	if m.side == bigraph.Bottom {
		m = &Matrix{newEdges(m.Graph(), cluster.Alone), bigraph.Top, m.top, m.bottom}
	}
	components, err := m.components(ctx)
	if err != nil {
		return nil, err
	}
	d := &Decomposition{Components: components, Edges: components.Edges, Dimensions: make([]int, components.Len())}
	var large, small []int
	most := slices.Max(append(d.Edges, 0))
	for component, edges := range d.Edges {
		if options.LargeFirst && isSmall(edges, most) {
			small = append(small, component)
		} else {
			large = append(large, component)
		}
	}

	var kept []triplet
	for _, components := range [][]int{large, small} {
		spare := options.Rank - len(kept)
		best, err := m.leading(d, components, max(1, spare), valueOf, solve) // with none spare, for Largest alone
		if err != nil {
			return nil, err
		}
		kept = append(kept, best[:min(spare, len(best))]...)
	}
	slices.SortStableFunc(kept, func(a, b triplet) int {
		return cmp.Compare(b.of.Values[b.column], a.of.Values[a.column])
	})
	for _, t := range kept {
		d.Values = append(d.Values, t.of.Values[t.column])
		d.Dimensions[t.of.component]++
		d.Error = max(d.Error, t.of.Error)
	}
	if m.team.Rank() > 0 {
		d.Left.Cols, d.Right.Cols = len(kept), len(kept)
		return d, nil
	}
	d.Left = assemble(m.graph.NumTop(), kept, func(p *piece) (linalg.Matrix, []int32) { return p.Left, p.tops })
	d.Right = assemble(m.graph.NumBottom(), kept, func(p *piece) (linalg.Matrix, []int32) { return p.Right, p.bottoms })
	return d, nil
}

// leading finds the best rank triplets among some components, which come largest first.
func (m *Matrix) leading(
	d *Decomposition, components []int, rank int, valueOf func(float64) float64, solve Solver,
) ([]triplet, error) {
	// Values this near are a tie, which the larger component wins.
	const tie = 1e-5
	var best []triplet
	loses := func(sigma float64) bool { return valueOf(sigma) <= (1+tie)*best[rank-1].priority }
	ceiling := &ceiling{Matrix: m}
	for _, component := range components {
		tops, bottoms := d.Components.Members(component)
		bound, copied := m.bound(tops, bottoms), d.Edges[component] <= m.mostCopied()
		if bound < 1e-15 || len(best) == rank && (loses(bound) || copied && ceiling.fallsTo(loses, tops, bottoms)) {
			continue
		}
		p, part := &piece{component: component}, m
		switch {
		case copied:
			p.tops, p.bottoms, part = tops, bottoms, m.part(tops, bottoms)
		case d.Edges[component] < m.graph.NumEdges():
			part = m.masked(tops, bottoms)
		}
		var err error
		if p.SVD, err = solve(part, bound, min(rank, len(tops), len(bottoms))); err != nil {
			return nil, err
		}
		d.Products += p.Products
		for column, value := range p.Values {
			d.Largest = max(d.Largest, value)
			if component == 0 {
				value *= 1 + 10*tie
			}
			best = append(best, triplet{p, column, value})
		}
		slices.SortStableFunc(best, func(a, b triplet) int { return cmp.Compare(b.priority, a.priority) })
		best = slices.Delete(best, min(rank, len(best)), len(best))
	}
	return best, nil
}

// mostCopied is the most edges of a component that is copied out, and solved by each rank alone.
func (m *Matrix) mostCopied() int {
	edges := m.graph.NumEdges()
	return min(edges/2, max(streamedEdges, edges/8)/m.team.Size())
}

// assemble lays the kept columns of one side next to each other.
func assemble(nodes int, kept []triplet, side func(*piece) (linalg.Matrix, []int32)) linalg.Matrix {
	places := map[*piece][]int{} // a piece keeps its first columns, in order
	for place, t := range kept {
		places[t.of] = append(places[t.of], place)
	}
	var all linalg.Matrix
	for _, t := range kept { // a piece with room for all is rearranged in place, and not copied
		if vectors, rows := side(t.of); rows == nil && vectors.Cols == len(kept) {
			all = vectors
			if len(places) > 1 {
				spread(all, places[t.of])
			}
			delete(places, t.of)
			break
		}
	}
	if all.Data == nil {
		all = linalg.NewMatrix(nodes, len(kept))
	}
	for p, columns := range places {
		vectors, rows := side(p)
		linalg.ForRows(vectors, func(lo, hi int) {
			for row := lo; row < hi; row++ {
				node := row
				if rows != nil {
					node = int(rows[row])
				}
				from, to := vectors.Row(row), all.Row(node)
				for column, place := range columns {
					to[place] = from[column]
				}
			}
		})
	}
	return all
}

// spread moves the first columns of m to the given places, and clears the others.
func spread(m linalg.Matrix, places []int) {
	linalg.ForRows(m, func(lo, hi int) {
		old := make([]float32, len(places))
		for row := lo; row < hi; row++ {
			values := m.Row(row)
			copy(old, values)
			clear(values)
			for column, place := range places {
				values[place] = old[column]
			}
		}
	})
}
