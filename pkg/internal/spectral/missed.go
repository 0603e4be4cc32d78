package spectral

// Missed marks with 1, by side and node, the components that got too few dimensions
// to be served by their vectors, unless they are too large to be served otherwise.
func (d *Decomposition) Missed() [2][]uint8 {
	const enough = 16
	total := 0
	for _, edges := range d.Edges {
		total += edges
	}
	missed := [2][]uint8{make([]uint8, len(d.Components.Top)), make([]uint8, len(d.Components.Bottom))}
	for component, dimensions := range d.Dimensions {
		tops, bottoms := d.Components.Members(component)
		edges := d.Edges[component]
		costly := edges >= LargeEdges || 2*edges > total
		if edges == 0 || dimensions >= min(enough, len(tops)) || dimensions > 0 && costly {
			continue
		}
		for side, nodes := range [2][]int32{tops, bottoms} {
			for _, node := range nodes {
				missed[side][node] = 1
			}
		}
	}
	return missed
}
