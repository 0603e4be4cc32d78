package community

import (
	"cmp"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// communities labels each node with its likeliest block, and gives a top block and a bottom block the same
// label if they are matched. Pairs are matched in falling order of excess, the edges beyond those expected.
func (m *BlockModel) communities(excess [][]float64) (labels []int32) {
	var pairs [][2]int
	for r, row := range excess {
		for s := range row {
			pairs = append(pairs, [2]int{r, s})
		}
	}
	slices.SortStableFunc(pairs, func(a, b [2]int) int { return cmp.Compare(excess[b[0]][b[1]], excess[a[0]][a[1]]) })

	tops := m.Blocks[bigraph.Top]
	labelOf := identity(tops + m.Blocks[bigraph.Bottom]) // by block, the top ones first
	matched := make([]bool, len(labelOf))
	for _, pair := range pairs {
		top, bottom := pair[0], tops+pair[1]
		if !matched[top] && !matched[bottom] {
			matched[top], matched[bottom], labelOf[bottom] = true, true, int32(top)
		}
	}
	for side, rows := range m.Membership {
		for _, row := range rows {
			labels = append(labels, labelOf[side*tops+argMax(row)])
		}
	}
	return labels
}

func argMax[T cmp.Ordered](values []T) int { return slices.Index(values, slices.Max(values)) }

// satelliteRatio is how many times smaller than its rival a satellite is.
const satelliteRatio = 4

// satellites marks, by side, the small blocks that are no community. A block's favorite is the block of the other
// side with which it has the most excess edges, and its rival is that favorite's favorite. Most satellites hold
// hubs: a hub has one edge to nearly every node of its community where the model expects several.
func satellites(s *blocking, excess [][]float64) (marked [2][]bool) {
	favorites := [2][]int{make([]int, s.count(bigraph.Top)), make([]int, s.count(bigraph.Bottom))}
	for r, row := range excess {
		favorites[bigraph.Top][r] = argMax(row)
		for t, value := range row {
			if value > excess[favorites[bigraph.Bottom][t]][t] {
				favorites[bigraph.Bottom][t] = r
			}
		}
	}
	for side, sizes := range s.sizes {
		for block, size := range sizes {
			rival := favorites[1-side][favorites[side][block]]
			marked[side] = append(marked[side], satelliteRatio*size < sizes[rival])
		}
	}
	return marked
}

// dissolve moves each node of a marked block to the community in which it has the most excess edges.
func (m *BlockModel) dissolve(n *network, labels []int32, marked [2][]bool) {
	var loose []int
	for side, rows := range m.Membership {
		for i, row := range rows {
			if node := side*len(m.Membership[bigraph.Top]) + i; marked[side][argMax(row)] {
				loose = append(loose, node)
			}
		}
	}
	// They wait in a community that cannot be chosen.
	waiting, before := slices.Max(labels)+1, slices.Clone(labels)
	for _, node := range loose {
		before[node] = waiting
	}
	totals := n.totals(before, int(waiting)+1)
	var t tally
	t.reserve(len(totals))
	for _, node := range loose {
		t.add(n.arcs[node], before)
		best := math.Inf(-1)
		for _, community := range t.drain() {
			excess := float64(t.take(community)) - n.degrees[node].cross(totals[community])/float64(m.edges)
			if community != waiting && excess > best {
				labels[node], best = community, excess
			}
		}
	}
}

func sum(values []int) (total int) {
	for _, value := range values {
		total += value
	}
	return total
}
