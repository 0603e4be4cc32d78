package community

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/memory"
)

// A Partition puts each node of both sides in one community. Communities are numbered
// from 0 for the one with the most nodes.
type Partition struct {
	Top, Bottom []int32 // the community of each node
	Count       int     // the number of communities
	Modularity  float64 // Barber's Q, at resolution 1 whatever the method
}

// newPartition takes a label for each top node and then for each bottom node, and numbers them by size.
func newPartition(g *bigraph.Graph, labels []int32) *Partition {
	count := numberByWeight(labels, func(int) int { return 1 })
	tops := g.NumTop()
	p := &Partition{Top: labels[:tops:tops], Bottom: labels[tops:], Count: count}
	p.Modularity = modularity(g, p.Top, p.Bottom, count)
	return p
}

// numberByAppearance renumbers labels from 0 in the order in which they first occur, and counts them.
func numberByAppearance(labels []int32) (count int) {
	if len(labels) == 0 {
		return 0
	}
	numbers := make([]int32, slices.Max(labels)+1) // a number + 1, or 0 for none yet
	for node, label := range labels {
		if numbers[label] == 0 {
			count++
			numbers[label] = int32(count)
		}
		labels[node] = numbers[label] - 1
	}
	return count
}

// numberByWeight renumbers labels from 0 for the one whose nodes weigh the most, and counts them.
func numberByWeight(labels []int32, weight func(node int) int) (count int) {
	count = numberByAppearance(labels)
	sizes, bySize := make([]int, count), identity(count)
	for node, label := range labels {
		sizes[label] += weight(node)
	}
	slices.SortStableFunc(bySize, func(a, b int32) int { return cmp.Compare(sizes[b], sizes[a]) })
	numbers := make([]int32, count)
	for number, label := range bySize {
		numbers[label] = int32(number)
	}
	for node, label := range labels {
		labels[node] = numbers[label]
	}
	return count
}

func identity(n int) []int32 {
	numbers := memory.Make[int32](n)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}

// Of lists the community of each node of a side.
func (p *Partition) Of(side bigraph.Side) []int32 {
	if side == bigraph.Bottom {
		return p.Bottom
	}
	return p.Top
}

// Members lists the nodes of a community in rising order, as Graph.Subgraph takes them.
func (p *Partition) Members(community int) (tops, bottoms []int32) {
	members := func(side []int32) (nodes []int32) {
		for node, c := range side {
			if int(c) == community {
				nodes = append(nodes, int32(node))
			}
		}
		return nodes
	}
	return members(p.Top), members(p.Bottom)
}

// AttributeName is the name of the attribute that [Partition.Annotate] sets.
const AttributeName = "community"

// Annotate returns g with each node's community as an attribute, in place of any of that name.
// Charts can then color by it, and GraphML carries it.
func (p *Partition) Annotate(g *bigraph.Graph) (*bigraph.Graph, error) {
	top, topErr := annotate(g.TopNames(), p.Top)
	bottom, bottomErr := annotate(g.BottomNames(), p.Bottom)
	if err := cmp.Or(topErr, bottomErr); err != nil {
		return nil, err
	}
	return g.Renamed(top, bottom)
}

func annotate(names *bigraph.Names, communities []int32) (*bigraph.Names, error) {
	labels := make([]string, names.Len())
	for node := range labels {
		labels[node] = names.Label(node)
	}
	column := bigraph.Attribute{Name: AttributeName, Values: make([]string, len(communities))}
	for node, community := range communities {
		column.Values[node] = strconv.Itoa(int(community))
	}
	others := slices.DeleteFunc(names.Attributes(), func(a bigraph.Attribute) bool { return a.Name == AttributeName })
	return names.WithLabels(labels, append(others, column)...)
}
