package wedge

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A ranking is a graph with each side's nodes numbered by falling degree. Its arrays go by side.
type ranking struct {
	rows  [2]bigraph.Rows
	nodes [2][]int32 // the node that has each number
}

func rank(ctx context.Context, g *bigraph.Graph) (r ranking, err error) {
	views := [2]*bigraph.Graph{g, g.Transpose()}
	parallel.Do(2, 1, func(_, side, _ int) { r.nodes[side] = byFallingDegree(views[side]) })
	err = parallel.For(ctx, 2, 1, func(_, side, _ int) {
		r.rows[side] = renumbered(ctx, views[side], r.nodes[side], r.nodes[1-side])
	})
	return r, err
}

// Classes group the top nodes that have an edge by degree.
type Classes struct {
	Of      []int32 // by node
	Degrees []int   // by class, rising
	Members [][]int32
	Nodes   int
}

// DegreeClasses returns the classes of g.
func DegreeClasses(g *bigraph.Graph) Classes {
	c, order := Classes{Of: make([]int32, g.NumTop())}, byFallingDegree(g)
	for end := len(order); end > 0; {
		k, start := g.Degree(int(order[end-1])), end
		for ; start > 0 && g.Degree(int(order[start-1])) == k; start-- {
			c.Of[order[start-1]] = int32(len(c.Degrees))
		}
		if k > 0 {
			c.Degrees = append(c.Degrees, k)
			c.Members = append(c.Members, order[start:end])
			c.Nodes += end - start
		}
		end = start
	}
	return c
}

// byFallingDegree is a counting sort of the top nodes.
func byFallingDegree(g *bigraph.Graph) []int32 {
	next := make([]int32, g.NumBottom()+1)
	for node := range g.NumTop() {
		next[g.Degree(node)]++
	}
	var at int32
	for k := len(next) - 1; k >= 0; k-- {
		next[k], at = at, at+next[k]
	}
	order := make([]int32, g.NumTop())
	for node := range order {
		order[next[g.Degree(node)]] = int32(node)
		next[g.Degree(node)]++
	}
	return order
}

// renumbered returns the rows of g with the nodes in the given orders. They are
// unfinished if ctx is done.
func renumbered(ctx context.Context, g *bigraph.Graph, topOrder, bottomOrder []int32) bigraph.Rows {
	rows := bigraph.Rows{Offsets: memory.Make[int64](len(topOrder) + 1), Neighbors: memory.Make[int32](g.NumEdges())}
	next := memory.Make[int64](len(topOrder))
	for at, node := range topOrder {
		next[node], rows.Offsets[at+1] = rows.Offsets[at], rows.Offsets[at]+int64(g.Degree(int(node)))
	}
	back := g.Transpose().Rows()
	for at, bottom := range bottomOrder {
		if ctx.Err() != nil {
			break
		}
		for _, top := range neighbors(back, bottom) {
			rows.Neighbors[next[top]] = int32(at)
			next[top]++
		}
	}
	return rows
}
