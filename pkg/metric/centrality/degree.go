package centrality

import (
	"github.com/twomode-go/twomode/pkg/bigraph"
)

// Degree scores a node by its number of edges.
func Degree(g *bigraph.Graph) Scores {
	return Scores{Top: asFloats(g.Degrees(bigraph.Top)), Bottom: asFloats(g.Degrees(bigraph.Bottom))}
}

// CoreNumber scores a node by the largest k for which it is in the k-core: the largest subgraph
// whose every node has at least k edges. [bigraph.Graph.CoreBySide] takes a k for each side.
func CoreNumber(g *bigraph.Graph) Scores {
	// Batagelj and Zaveršnik's method: remove the nodes in order of their remaining degree, and
	// keep that order as degrees fall. Bottom nodes are numbered on from the top ones.
	tops := g.NumTop()
	degrees := append(g.Degrees(bigraph.Top), g.Degrees(bigraph.Bottom)...)
	starts := make([]int, max(tops, g.NumBottom())+2) // where each degree begins in order
	for _, degree := range degrees {
		starts[degree]++
	}
	for degree := 1; degree < len(starts); degree++ {
		starts[degree] += starts[degree-1]
	}
	order, positions := make([]int, len(degrees)), make([]int, len(degrees))
	for node, degree := range degrees {
		starts[degree]--
		order[starts[degree]], positions[node] = node, starts[degree]
	}
	back := g.Transpose()
	for _, node := range order {
		view, row, firstNeighbor := g, node, tops
		if node >= tops {
			view, row, firstNeighbor = back, node-tops, 0
		}
		for _, number := range view.Neighbors(row) {
			neighbor := firstNeighbor + int(number)
			if degree := degrees[neighbor]; degree > degrees[node] {
				// Swap the neighbor to the front of its degree, and move the boundary past it.
				front, at := starts[degree], positions[neighbor]
				order[at], order[front] = order[front], neighbor
				positions[order[at]], positions[neighbor] = at, front
				starts[degree]++
				degrees[neighbor]--
			}
		}
	}
	return Scores{Top: asFloats(degrees[:tops]), Bottom: asFloats(degrees[tops:])}
}

func asFloats(counts []int) []float64 {
	values := make([]float64, len(counts))
	for i, count := range counts {
		values[i] = float64(count)
	}
	return values
}
