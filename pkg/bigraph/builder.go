package bigraph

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
	b.edges.Top = append(b.edges.Top, b.top.number(top))
	b.edges.Bottom = append(b.edges.Bottom, b.bottom.number(bottom))
	b.edges.Weights = append(b.edges.Weights, weight)
}

// Graph returns the graph so far. A weight that is negative or not finite is an error.
func (b *Builder) Graph() (*Graph, error) {
	return FromEdges(NewNames(b.top.names), NewNames(b.bottom.names), b.edges)
}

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
		n.numbers[name], n.names = number, append(n.names, name)
	}
	return number
}
