// Package forest is union-find over the nodes of a bipartite graph.
package forest

// A Forest numbers the bottom nodes on from the top ones. The root of a tree is its lowest node.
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
		if above := f.parent[f.tops+int(bottom)]; above != root {
			root = f.Unite(root, uint32(f.tops)+uint32(bottom))
		}
	}
}

// Unite puts two nodes in one tree, and returns its root.
func (f Forest) Unite(a, b uint32) uint32 {
	a, b = f.root(a), f.root(b)
	f.parent[max(a, b)] = min(a, b)
	return min(a, b)
}

// Roots returns the root of each node. It holds until the next union.
func (f Forest) Roots() []uint32 {
	for node, above := range f.parent {
		f.parent[node] = f.parent[above] // which is lower, so already a root's child
	}
	return f.parent
}
