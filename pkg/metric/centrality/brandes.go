package centrality

import (
	"math"

	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/metric/internal/linear"
)

// A foldedGraph is a pathGraph in which each leaf, a node of degree 1, is folded into its neighbor.
// A leaf's shortest paths are its neighbor's with one more edge, so no search needs to visit it.
type foldedGraph struct {
	*pathGraph
	anchors []int32   // by node: the neighbor of a leaf, or else the node itself
	members []float64 // by node: how many nodes it is the anchor of
}

// foldLeaves takes over the rows of p. Of a lone edge, it folds the later node.
func foldLeaves(p *pathGraph) *foldedGraph {
	f := &foldedGraph{pathGraph: p, anchors: make([]int32, len(p.original)), members: make([]float64, len(p.original))}
	for node := range int32(len(f.anchors)) {
		f.anchors[node] = node
		if row := p.row(node); len(row) == 1 && (len(p.row(row[0])) > 1 || row[0] < node) {
			f.anchors[node] = row[0]
		}
		f.members[f.anchors[node]]++
	}
	kept, start := p.neighbors[:0], int64(0)
	for node := range f.anchors {
		for _, neighbor := range p.neighbors[start:p.offsets[node+1]] {
			if f.members[node] > 0 && f.members[neighbor] > 0 {
				kept = append(kept, neighbor)
			}
		}
		start, p.offsets[node+1] = p.offsets[node+1], int64(len(kept))
	}
	p.neighbors = kept
	return f
}

// leafPairs counts the pairs whose paths pass through a node because one of the two is its leaf.
func (f *foldedGraph) leafPairs(c component, node int32) float64 {
	leaves := max(f.members[node]-1, 0)
	return leaves*(leaves-1)/2 + leaves*(float64(c.size())-leaves-1)
}

// A pathCounter runs Brandes's algorithm. No edge of a bipartite graph joins two nodes of one level,
// so a neighbor is either a predecessor or a successor, and neither pass has to ask which:
//
//   - On the way out, a node adds its paths to all its neighbors. A predecessor has read its own already.
//   - On the way back, a node sums over all its neighbors. A predecessor still holds 0.
//
// A path from s to t counts for a node v on it by d(s, v)/d(s, t), so its two directions add up to 1.
// This is the linear scaling of Geisberger, Sanders and Schultes. Without it, a sample would
// overrate the neighbors of its sources.
type pathCounter struct {
	*foldedGraph
	order         []int32   // the nodes as they are reached
	levels        []int     // where each level begins in that order
	paths         []float64 // the shortest paths from the source, in that order
	values        []float64 // by node: its paths on the way out, and what it owes each of them on the way back
	sums, squares []float64 // of each node's dependency, over the sources
}

func newPathCounter(f *foldedGraph) *pathCounter {
	n := len(f.original)
	return &pathCounter{
		foldedGraph: f, order: make([]int32, n+1), paths: make([]float64, n),
		values: memory.Make[float64](n), sums: make([]float64, n), squares: make([]float64, n),
	}
}

// run adds the dependencies on an anchor, for as many sources as it stands for.
func (s *pathCounter) run(anchor int32, sources float64) {
	c := s.componentOf(anchor)
	s.countPaths(anchor, c)
	last := len(s.levels) - 2
	for _, node := range s.order[:s.levels[last]] {
		s.values[node] = 0
	}
	for _, node := range s.order[s.levels[last]:s.levels[last+1]] {
		s.values[node] = s.members[node] / (s.values[node] * float64(last))
	}
	for level := last - 1; level > 0; level-- {
		for at := s.levels[level]; at < s.levels[level+1]; at++ {
			node, scaledPaths := s.order[at], s.paths[at]*float64(level)
			successors := linear.Sum(s.values, s.row(node))
			s.values[node] = s.members[node]/scaledPaths + successors
			dependency := scaledPaths * successors
			s.sums[node] += sources * dependency
			s.squares[node] += sources * dependency * dependency
		}
	}
	clear(s.values[c.first:c.end])
}

// countPaths is the way out. It stops once all the nodes are reached, and so never walks the last level's edges.
func (s *pathCounter) countPaths(anchor int32, c component) {
	s.order[0], s.values[anchor] = anchor, 1
	s.levels = append(s.levels[:0], 0, 1)
	missing := float64(c.size()) - s.members[anchor]
	for start, end := 0, 1; missing > 0; {
		reached := end
		for at := start; at < end; at++ {
			node := s.order[at]
			s.paths[at] = s.values[node]
			reached = addPaths(s.values, s.values[node], s.row(node), s.order, reached)
		}
		start, end = end, reached
		s.levels = append(s.levels, end)
		missing -= linear.Sum(s.members, s.order[start:end])
	}
}

// addPaths adds paths to some nodes. It lists in order, from position n, the nodes that
// had none, and returns the new length of that list.
//
//go:noinline
func addPaths(values []float64, paths float64, nodes, order []int32, n int) int {
	for _, node := range nodes {
		before := values[node]
		values[node], order[n] = before+paths, node
		n += indicator(math.Float64bits(before) == 0)
	}
	return n
}
