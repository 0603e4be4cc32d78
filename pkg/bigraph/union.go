package bigraph

import (
	"cmp"
	"slices"
)

// Union returns the nodes and edges of all the graphs, matching nodes by name. The
// nodes of the first graph keep their numbers. An edge that several graphs have
// gets the sum of its weights. Times are kept if every graph has them.
func Union(graphs ...*Graph) (*Graph, error) {
	if len(graphs) == 1 {
		return graphs[0], nil
	}
	top, bottom, lists := renumber(graphs)
	for i, g := range graphs {
		if g.hasRepeats() && lists[i].Weights == nil { // each of its edges adds 1, however many events it has
			lists[i].Weights = g.withWeights(slices.Repeat([]float32{1}, g.NumEdges())).events.Weights
		}
	}
	if slices.ContainsFunc(lists, func(list EdgeList) bool { return len(list.Times) < len(list.Top) }) {
		for i := range lists {
			lists[i].Times = nil
		}
	}
	return FromEdges(top, bottom, lists...)
}

// Align gives each graph the nodes of all, numbered as in their [Union], so that
// separate training and test files can be used together.
func Align(graphs ...*Graph) ([]*Graph, error) {
	top, bottom, lists := renumber(graphs)
	aligned := make([]*Graph, len(graphs))
	for i, list := range lists {
		var err error
		if aligned[i], err = FromEdges(top, bottom, list); err != nil {
			return nil, err
		}
		if list.Weights == nil { // its repeats were not counted before
			aligned[i] = aligned[i].Unweighted()
		}
	}
	return aligned, nil
}

// renumber lists the edges of each graph under one numbering of all their nodes.
func renumber(graphs []*Graph) (top, bottom *Names, lists []EdgeList) {
	top, tops := unite(graphs, (*Graph).TopNames)
	bottom, bottoms := unite(graphs, (*Graph).BottomNames)
	for i, g := range graphs {
		events := g.events
		list := EdgeList{Weights: events.Weights, Times: events.Times}
		list.Top, list.Bottom = make([]int32, len(events.Neighbors)), make([]int32, len(events.Neighbors))
		for top := range g.NumTop() {
			for index := events.Offsets[top]; index < events.Offsets[top+1]; index++ {
				list.Top[index], list.Bottom[index] = tops[i][top], bottoms[i][events.Neighbors[index]]
			}
		}
		lists = append(lists, list)
	}
	return top, bottom, lists
}

// unite joins one side's names, with their noun, labels and attributes, and returns the
// new numbers of each graph's nodes.
func unite(graphs []*Graph, side func(*Graph) *Names) (*Names, [][]int32) {
	var all numbering
	numbers := make([][]int32, len(graphs))
	for i, g := range graphs {
		for node := range side(g).Len() {
			numbers[i] = append(numbers[i], all.number(side(g).Name(node)))
		}
	}
	united := all.asNames()
	// fill copies one graph's values into a column. A node keeps the first value that is not empty.
	fill := func(column, values []string, nodes []int32) []string {
		if column == nil && values != nil {
			column = make([]string, united.Len())
		}
		for node, value := range values {
			if column[nodes[node]] == "" {
				column[nodes[node]] = value
			}
		}
		return column
	}
	for i, g := range graphs {
		united.noun = cmp.Or(united.noun, side(g).noun)
		united.labels = fill(united.labels, side(g).labels, numbers[i])
		for _, attribute := range side(g).attributes {
			at := slices.IndexFunc(united.attributes, func(a Attribute) bool { return a.Name == attribute.Name })
			if at < 0 {
				at = len(united.attributes)
				united.attributes = append(united.attributes, Attribute{Name: attribute.Name})
			}
			united.attributes[at].Values = fill(united.attributes[at].Values, attribute.Values, numbers[i])
		}
	}
	return united, numbers
}
