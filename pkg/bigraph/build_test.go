package bigraph

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestFromEdgesAgreesWithAMap(t *testing.T) {
	type merged struct {
		weight float32
		time   float64
	}
	// The numbers of bottom nodes take no, one and two radix passes.
	for _, size := range [][2]int{{3000, 1}, {2, 2000}, {500, 70_000}, {100_000, 300}} {
		rng := rand.New(rand.NewPCG(1, 1))
		lists, want := make([]EdgeList, 3), map[[2]int]merged{}
		for i := range 60_000 {
			list, top, bottom := &lists[i%3], rng.IntN(size[0]), rng.IntN(size[1])
			edge := merged{1, rng.Float64()}
			list.Top, list.Bottom = append(list.Top, int32(top)), append(list.Bottom, int32(bottom))
			list.Times = append(list.Times, edge.time)
			if i%3 > 0 {
				edge.weight = float32(rng.IntN(5))
				list.Weights = append(list.Weights, edge.weight)
			}
			if old, found := want[[2]int{top, bottom}]; found {
				edge = merged{old.weight + edge.weight, min(old.time, edge.time)}
			}
			want[[2]int{top, bottom}] = edge
		}
		g, err := FromEdges(Numbered("", size[0]), Numbered("", size[1]), lists...)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := FromRows(g.top, g.bottom, g.Rows()); err != nil || g.NumEdges() != len(want) {
			t.Fatalf("%v: got %v and %v, want %d edges", size, g, err, len(want))
		}
		for index, edge := range g.Edges() {
			if got := (merged{edge.Weight, g.rows.Times[index]}); got != want[[2]int{edge.Top, edge.Bottom}] {
				t.Fatalf("%v: edge %v has %v, want %v", size, edge, got, want[[2]int{edge.Top, edge.Bottom}])
			}
		}
	}
}

func TestFromEdgesRefusesBadLists(t *testing.T) {
	one, zeros := Numbered("", 1), []int32{0, 0}
	for name, list := range map[string]EdgeList{
		"ragged":        {Top: zeros, Bottom: zeros[:1]},
		"outside":       {Top: zeros, Bottom: []int32{0, 1}},
		"negative":      {Top: zeros, Bottom: zeros, Weights: []float32{2, -1}},
		"time":          {Top: zeros, Bottom: zeros, Times: []float64{1, math.NaN()}},
		"sum too large": {Top: zeros, Bottom: zeros, Weights: []float32{math.MaxFloat32, math.MaxFloat32}},
	} {
		if _, err := FromEdges(one, one, list); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	timed := EdgeList{Top: zeros, Bottom: zeros, Times: []float64{1, 2}}
	if _, err := FromEdges(one, one, timed, EdgeList{Top: zeros, Bottom: zeros}); err == nil {
		t.Error("edges without a time were given one")
	}
}
