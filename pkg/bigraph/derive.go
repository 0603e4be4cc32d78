package bigraph

import "slices"

// Renamed returns the same edges under other names or labels.
func (g *Graph) Renamed(top, bottom *Names) (*Graph, error) { return FromRows(top, bottom, g.rows) }

// Unweighted returns the graph with every weight 1.
func (g *Graph) Unweighted() *Graph {
	if !g.Weighted() {
		return g
	}
	rows := g.rows
	rows.Weights = nil
	return newGraph(g.top, g.bottom, rows)
}

// Reweighted returns the graph with the weight that weigh gives each edge, which
// must be finite and not negative.
func (g *Graph) Reweighted(weigh func(Edge) float32) *Graph {
	rows := g.rows
	rows.Weights = make([]float32, g.NumEdges())
	for index, edge := range g.Edges() {
		rows.Weights[index] = weigh(edge)
	}
	return newGraph(g.top, g.bottom, rows)
}

// Positive returns the graph with each weight of 0 raised to the smallest weight
// above 0, or to 1 if there is none: a listed pair is a sign of interest.
func (g *Graph) Positive() *Graph {
	if !slices.Contains(g.rows.Weights, 0) {
		return g
	}
	least := slices.Max(g.rows.Weights)
	if least == 0 {
		return g.Unweighted()
	}
	for _, w := range g.rows.Weights {
		if w > 0 {
			least = min(least, w)
		}
	}
	return g.Reweighted(func(edge Edge) float32 { return max(edge.Weight, least) })
}

// FilterEdges keeps every node, and the edges that keep accepts.
func (g *Graph) FilterEdges(keep func(index int, edge Edge) bool) *Graph {
	offsets := make([]int64, g.NumTop()+1)
	var kept []int
	for index, edge := range g.Edges() {
		if keep(index, edge) {
			kept = append(kept, index)
			offsets[edge.Top+1]++
		}
	}
	for top := range g.NumTop() {
		offsets[top+1] += offsets[top]
	}
	return newGraph(g.top, g.bottom, g.rows.pick(offsets, kept))
}

func (r Rows) pick(offsets []int64, edges []int) Rows {
	return Rows{offsets, pick(r.Neighbors, edges), pick(r.Weights, edges), pick(r.Times, edges)}
}

// Subgraph keeps the given nodes, each list in rising order, and the edges among
// them. Node i of the result is tops[i] or bottoms[i].
func (g *Graph) Subgraph(tops, bottoms []int32) *Graph {
	renumber := func(bottom int32) (int, bool) { return slices.BinarySearch(bottoms, bottom) }
	if len(bottoms) > g.NumBottom()/64 { // large enough to pay for a table
		numbers := slices.Repeat([]int32{-1}, g.NumBottom())
		for i, bottom := range bottoms {
			numbers[bottom] = int32(i)
		}
		renumber = func(bottom int32) (int, bool) { return int(numbers[bottom]), numbers[bottom] >= 0 }
	}
	offsets := make([]int64, 1, len(tops)+1)
	var kept []int
	var neighbors []int32
	for _, top := range tops {
		for i, bottom := range g.Neighbors(int(top)) {
			if number, found := renumber(bottom); found {
				kept, neighbors = append(kept, int(g.rows.Offsets[top])+i), append(neighbors, int32(number))
			}
		}
		offsets = append(offsets, int64(len(kept)))
	}
	rows := Rows{offsets, neighbors, pick(g.rows.Weights, kept), pick(g.rows.Times, kept)}
	return newGraph(g.top.subset(tops), g.bottom.subset(bottoms), rows)
}

// Threshold removes, in one pass, the top nodes with fewer than minTop edges and
// the bottom nodes with fewer than minBottom.
func (g *Graph) Threshold(minTop, minBottom int) *Graph {
	return g.Subgraph(atLeast(minTop, g.Degrees(Top)), atLeast(minBottom, g.Degrees(Bottom)))
}

// atLeast lists the nodes whose degree reaches a bound.
func atLeast(least int, degrees []int) (nodes []int32) {
	for node, degree := range degrees {
		if degree >= least {
			nodes = append(nodes, int32(node))
		}
	}
	return nodes
}

// Core returns the k-core: the largest subgraph whose every node has at least k edges.
func (g *Graph) Core(k int) *Graph {
	type node struct{ side, number int }
	views := [2]*Graph{g, g.Transpose()}
	var degrees [2][]int
	var doomed []node
	for side, view := range views {
		degrees[side] = view.Degrees(Top)
		for number, degree := range degrees[side] {
			if degree < k {
				doomed = append(doomed, node{side, number})
			}
		}
	}
	for i := 0; i < len(doomed); i++ {
		other := 1 - doomed[i].side
		for _, neighbor := range views[doomed[i].side].Neighbors(doomed[i].number) {
			if degrees[other][neighbor]--; degrees[other][neighbor] == k-1 {
				doomed = append(doomed, node{other, int(neighbor)})
			}
		}
	}
	return g.Subgraph(atLeast(k, degrees[Top]), atLeast(k, degrees[Bottom]))
}
