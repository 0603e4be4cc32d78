package spectral

// These decide which components the vectors hold. proximity.Local scores the others exactly.
const (
	// smallShare of the largest component's edges is the least that competes with it for dimensions.
	// On condmat and wikipedia every other component is far below it.
	smallShare = 0.05
	// largeEdges make a component too slow to walk for every list, whatever its share.
	largeEdges = 100_000
	// enoughDimensions, one block of the solver, hold a component of any size.
	enoughDimensions = lanes
)

// isSmall reports whether a component should get only the dimensions that larger ones leave over.
func isSmall(edges, mostEdges int) bool {
	return float64(edges) < min(largeEdges, smallShare*float64(mostEdges))
}

// Unembedded marks with 1, by side and node, the components that the vectors do not hold:
// those with no dimension, and those with too few that are cheap to score exactly.
func (d *Decomposition) Unembedded() [2][]uint8 {
	total := 0
	for _, edges := range d.Edges {
		total += edges
	}
	marks := [2][]uint8{make([]uint8, len(d.Components.Top)), make([]uint8, len(d.Components.Bottom))}
	for component, dimensions := range d.Dimensions {
		tops, bottoms := d.Components.Members(component)
		edges := d.Edges[component]
		needed := min(enoughDimensions, len(tops))
		if edges >= largeEdges || 2*edges > total {
			needed = 1
		}
		if edges == 0 || dimensions >= needed {
			continue
		}
		for side, nodes := range [2][]int32{tops, bottoms} {
			for _, node := range nodes {
				marks[side][node] = 1
			}
		}
	}
	return marks
}
