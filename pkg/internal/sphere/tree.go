package sphere

import (
	"sync"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

const lanes = kernel.Lanes

// A forest holds the nodes of one side in a ball tree for each class of degrees, since a hub and
// a leaf in one place reach very differently far. A leaf of a tree fills one panel.
type forest struct {
	order   []int32 // the nodes, so that each cell is a run
	roots   []int32
	cells   []cell // each followed by its first child
	centers linalg.Matrix
	leaves  []int32 // the cell of each panel
	keys    []float32
}

type cell struct {
	lo, hi   int32   // in order
	variance float32 // the mean squared distance from the center
	bias     float32 // the mean
}

func (c *cell) isLeaf() bool { return c.hi-c.lo <= lanes }

// firstHalf is how many nodes the first child has: half of the panels.
func (c *cell) firstHalf() int32 { return (c.hi - c.lo + lanes - 1) / lanes / 2 * lanes }

func (f *forest) nodes(at int32) []int32 { return f.order[f.cells[at].lo:f.cells[at].hi] }

// second is the second child of a cell. The first child's tree lies between them.
func (f *forest) second(at int32) int32 { return at + 2*f.cells[at].firstHalf()/lanes }

// newForest takes the nodes in falling order of degree, and cuts them into classes of whole panels.
func newForest(byDegree []int32, degree func(node int) int, axes int) *forest {
	const classRatio = 20 // of the largest degree in a class to the least
	f := &forest{order: byDegree, keys: make([]float32, len(byDegree))}
	for lo, hi := 0, 0; lo < len(byDegree); lo = hi {
		for hi < len(byDegree) && classRatio*(degree(int(byDegree[hi]))+1) > degree(int(byDegree[lo]))+1 {
			hi = min(hi+lanes, len(byDegree))
		}
		f.roots = append(f.roots, int32(len(f.cells)))
		f.addCells(int32(lo), int32(hi))
	}
	f.centers = linalg.NewMatrix(len(f.cells), axes)
	return f
}

func (f *forest) addCells(lo, hi int32) {
	c := cell{lo: lo, hi: hi}
	f.cells = append(f.cells, c)
	if c.isLeaf() {
		f.leaves = append(f.leaves, int32(len(f.cells)-1))
		return
	}
	f.addCells(lo, lo+c.firstHalf())
	f.addCells(lo+c.firstHalf(), hi)
}

// sort arranges the nodes of each tree by where they now lie.
func (f *forest) sort(rows linalg.Matrix) {
	for _, root := range f.roots {
		f.sortCell(rows, root)
	}
}

func (f *forest) sortCell(rows linalg.Matrix, at int32) {
	const worthAThread = 512 // nodes
	c, center := &f.cells[at], f.centers.Row(int(at))
	nodes := f.order[c.lo:c.hi]
	if c.isLeaf() {
		c.bias = meanRow(center, rows, nodes, 1)
		c.variance = 0
		for _, node := range nodes {
			c.variance += squaredDistance(center, rows.Row(int(node))) / float32(len(nodes))
		}
		return
	}
	var space [MaxDim + 1]float32
	axis, keys := space[:len(center)], f.keys[c.lo:c.hi]
	principalAxis(axis, center, rows, nodes)
	for i, node := range nodes {
		keys[i] = dot(axis, rows.Row(int(node)))
	}
	partition(keys, nodes, int(c.firstHalf()))

	first, second := at+1, f.second(at)
	if len(nodes) >= worthAThread {
		var helper sync.WaitGroup
		helper.Go(func() { f.sortCell(rows, first) })
		f.sortCell(rows, second)
		helper.Wait()
	} else {
		f.sortCell(rows, first)
		f.sortCell(rows, second)
	}

	a, b, share := &f.cells[first], &f.cells[second], float32(c.firstHalf())/float32(len(nodes))
	centerA, centerB := f.centers.Row(int(first)), f.centers.Row(int(second))
	for k := range center {
		center[k] = share*centerA[k] + (1-share)*centerB[k]
	}
	c.variance = share*a.variance + (1-share)*b.variance + share*(1-share)*squaredDistance(centerA, centerB)
	c.bias = share*a.bias + (1-share)*b.bias
}

// meanRow sets center to the mean direction of every stride-th node, and returns their mean bias.
func meanRow(center []float32, rows linalg.Matrix, nodes []int32, stride int) (bias float32) {
	clear(center)
	share := 1 / float32((len(nodes)+stride-1)/stride)
	for i := 0; i < len(nodes); i += stride {
		row := rows.Row(int(nodes[i]))
		for k := range center {
			center[k] += share * row[k]
		}
		bias += share * row[len(center)]
	}
	return bias
}

// principalAxis finds the direction in which the nodes spread most, by power iteration on a few of them.
func principalAxis(axis, center []float32, rows linalg.Matrix, nodes []int32) {
	const sample, iterations = 24, 2 // a rough axis splits nearly as well as the best
	stride := max(1, len(nodes)/sample)
	meanRow(center, rows, nodes, stride)
	for k := range axis {
		axis[k] = rows.Row(int(nodes[0]))[k] - center[k]
	}
	for range iterations {
		var next [MaxDim + 1]float32
		normalize(axis)
		offset := dot(axis, center)
		for i := 0; i < len(nodes); i += stride {
			row := rows.Row(int(nodes[i]))
			along := dot(axis, row) - offset
			for k := range axis {
				next[k] += along * (row[k] - center[k])
			}
		}
		copy(axis, next[:])
	}
}

// partition moves the nodes with the count least keys to the front, by quickselect.
func partition(keys []float32, nodes []int32, count int) {
	for lo, hi := 0, len(keys)-1; lo < hi; {
		pivot, i, j := keys[(lo+hi)/2], lo, hi
		for i <= j {
			for keys[i] < pivot {
				i++
			}
			for keys[j] > pivot {
				j--
			}
			if i <= j {
				keys[i], keys[j] = keys[j], keys[i]
				nodes[i], nodes[j] = nodes[j], nodes[i]
				i, j = i+1, j-1
			}
		}
		if j < count {
			lo = i
		}
		if count < i {
			hi = j
		}
	}
}
