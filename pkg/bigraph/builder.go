package bigraph

import "github.com/twomode-go/twomode/pkg/internal/csr"

// A Builder collects nodes and edges by name, and numbers the nodes in the order
// it first meets them. The zero value is ready to use.
type Builder struct {
	top, bottom numbering
	edges       EdgeList
}

// AddNode declares a node, which need have no edge, and returns its number.
func (b *Builder) AddNode(side Side, name string) int {
	if side == Bottom {
		return int(b.bottom.number(name))
	}
	return int(b.top.number(name))
}

// AddEdge joins two nodes. The weights of a repeated pair add up.
func (b *Builder) AddEdge(top, bottom string, weight float32) {
	b.edges.add(b.top.number(top), b.bottom.number(bottom), weight)
}

// Graph returns the graph so far. A weight that is negative or not finite is an error.
func (b *Builder) Graph() (*Graph, error) {
	return FromEdges(b.top.asNames(), b.bottom.asNames(), b.edges)
}

// A numbering gives each distinct name the next number.
type numbering struct {
	names   []string
	numbers map[string]int32
}

func (n *numbering) number(name string) int32 {
	number, found := n.numbers[name]
	if !found {
		if n.numbers == nil {
			n.numbers = map[string]int32{}
		}
		number = int32(len(n.names))
		n.numbers[name] = number
		n.names = append(n.names, name)
	}
	return number
}

func (n *numbering) asNames() *Names { return newNames(csr.PackText(n.names)) }
