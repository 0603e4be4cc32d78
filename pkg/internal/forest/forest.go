// Package forest is union-find over the nodes of a bipartite graph.
package forest

// A Forest gives top node i the number i, and bottom node j the number tops + j.
// The root of a tree is its lowest node.
type Forest struct {
	tops   int
	parent []uint32
}

// New returns a forest in which every node stands alone.
func New(tops, bottoms int) Forest {
	f := Forest{tops, make([]uint32, tops+bottoms)}
	for node := range f.parent {
		f.parent[node] = uint32(node)
	}
	return f
}

// root halves the path as it climbs.
func (f Forest) root(node uint32) uint32 {
	for f.parent[node] != node {
		f.parent[node] = f.parent[f.parent[node]]
		node = f.parent[node]
	}
	return node
}

// Join puts a top node in one tree with some bottom nodes.
func (f Forest) Join(top int, bottoms []int32) {
	root := f.root(uint32(top))
	for _, bottom := range bottoms {
		node := uint32(f.tops) + uint32(bottom)
		if f.parent[node] != root { // most are children of the root already
			root = f.Unite(root, node)
		}
	}
}

// Unite puts two nodes in one tree, and returns its root.
func (f Forest) Unite(a, b uint32) uint32 {
	a, b = f.root(a), f.root(b)
	f.parent[max(a, b)] = min(a, b)
	return min(a, b)
}

// Roots returns the root of each node. The result is valid until the next Join or Unite.
func (f Forest) Roots() []uint32 {
	// A parent has a lower number than its child, so it already points at the root.
	for node, parent := range f.parent {
		f.parent[node] = f.parent[parent]
	}
	return f.parent
}
