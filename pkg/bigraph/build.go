package bigraph

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// MaxNodes is the most nodes that one side can have.
const MaxNodes = math.MaxInt32

// An EdgeList holds edges by node number, in any order, a slice a column.
type EdgeList struct {
	Top, Bottom []int32
	Weights     []float32 // nil when all are 1
	Times       []float64 // nil when edges have no time
}

// FromEdges builds the graph of all the lists' edges. A repeated pair becomes one
// edge with the summed weight and the earliest time.
func FromEdges(top, bottom *Names, lists ...EdgeList) (*Graph, error) {
	weighted, timed := false, false
	counts := make([]int64, top.Len())
	for _, list := range lists {
		if err := list.check(top.Len(), bottom.Len()); err != nil {
			return nil, err
		}
		weighted, timed = weighted || list.Weights != nil, timed || list.Times != nil
		for _, node := range list.Top {
			counts[node]++
		}
	}
	rows := allocate(startsFromCounts([][]int64{counts}, top.Len()), weighted, timed)
	for _, list := range lists {
		listed := Rows{Weights: list.Weights}
		for from, node := range list.Top {
			to := counts[node]
			counts[node]++
			rows.Neighbors[to] = list.Bottom[from]
			if weighted {
				rows.Weights[to] = listed.Weight(from)
			}
			if list.Times != nil {
				rows.Times[to] = list.Times[from]
			}
		}
	}
	rows.sort()
	return FromRows(top, bottom, rows.merged())
}

func (l EdgeList) check(tops, bottoms int) error {
	n := len(l.Top)
	if len(l.Bottom) != n || l.Weights != nil && len(l.Weights) != n || l.Times != nil && len(l.Times) != n {
		return errors.New("the columns of an edge list differ in length")
	}
	for i, top := range l.Top {
		if bottom := l.Bottom[i]; uint(top) >= uint(tops) || uint(bottom) >= uint(bottoms) {
			return fmt.Errorf("edge (%d, %d) lies outside a graph of %d × %d nodes", top, bottom, tops, bottoms)
		}
		if l.Weights != nil && !validWeight(l.Weights[i]) {
			return fmt.Errorf("edge %d has weight %v: weights must be finite and not negative", i+1, l.Weights[i])
		}
	}
	return nil
}

func validWeight(w float32) bool { return w >= 0 && w <= math.MaxFloat32 }

// sort orders each row by neighbor, keeping repeats in their order.
func (r Rows) sort() {
	parallel.Do(len(r.Offsets)-1, 1024, func(_, lo, hi int) {
		var keys []uint64
		var order []int
		for row := lo; row < hi; row++ {
			from, to := r.Offsets[row], r.Offsets[row+1]
			neighbors := r.Neighbors[from:to]
			if slices.IsSorted(neighbors) {
				continue
			}
			if r.Weights == nil && r.Times == nil {
				slices.Sort(neighbors)
				continue
			}
			keys, order = keys[:0], order[:0]
			for i, neighbor := range neighbors {
				keys = append(keys, uint64(neighbor)<<32|uint64(i))
			}
			slices.Sort(keys)
			for i, key := range keys {
				neighbors[i] = int32(key >> 32)
				order = append(order, int(from)+int(uint32(key)))
			}
			if r.Weights != nil {
				copy(r.Weights[from:], pick(r.Weights, order))
			}
			if r.Times != nil {
				copy(r.Times[from:], pick(r.Times, order))
			}
		}
	})
}

// merged folds the repeats in sorted rows, in place.
func (r Rows) merged() Rows {
	var from, to int64
	for row := range len(r.Offsets) - 1 {
		for end := r.Offsets[row+1]; from < end; to++ {
			first := from
			for from++; from < end && r.Neighbors[from] == r.Neighbors[first]; {
				from++
			}
			if from-first > 1 && r.Weights == nil {
				r.Weights = slices.Repeat([]float32{1}, len(r.Neighbors))
			}
			r.Neighbors[to] = r.Neighbors[first]
			if r.Weights != nil {
				sum := 0.0
				for _, w := range r.Weights[first:from] {
					sum += float64(w)
				}
				r.Weights[to] = float32(sum)
			}
			if r.Times != nil {
				r.Times[to] = slices.Min(r.Times[first:from])
			}
		}
		r.Offsets[row+1] = to
	}
	r.Neighbors = r.Neighbors[:to]
	if r.Weights != nil {
		r.Weights = r.Weights[:to]
	}
	if r.Times != nil {
		r.Times = r.Times[:to]
	}
	return r
}

// FromRows checks rows and makes them a graph, without copying.
func FromRows(top, bottom *Names, rows Rows) (*Graph, error) {
	edges := len(rows.Neighbors)
	if len(rows.Offsets) != top.Len()+1 || !spans(rows.Offsets, edges) ||
		rows.Weights != nil && len(rows.Weights) != edges || rows.Times != nil && len(rows.Times) != edges {
		return nil, errors.New("the offsets, neighbors and weights of the rows do not fit together")
	}
	for row := range top.Len() {
		previous := int32(-1)
		for index := rows.Offsets[row]; index < rows.Offsets[row+1]; index++ {
			neighbor := rows.Neighbors[index]
			if neighbor <= previous || int(neighbor) >= bottom.Len() {
				return nil, fmt.Errorf("the neighbors of %q are not distinct bottom nodes in rising order", top.Name(row))
			}
			if rows.Weights != nil && !validWeight(rows.Weights[index]) {
				return nil, fmt.Errorf("the weight between %q and %q comes to %v: it must lie between 0 and %.2g",
					top.Name(row), bottom.Name(int(neighbor)), rows.Weights[index], math.MaxFloat32)
			}
			previous = neighbor
		}
	}
	return newGraph(top, bottom, rows), nil
}
