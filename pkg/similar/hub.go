package similar

import (
	"cmp"
	"slices"
	"sync"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/neighbors"
)

// A neighbor that most nodes share would make the time of all lists quadratic. So a node's largest
// neighbor is not walked if it dwarfs the others. The nodes that those reach are looked up in it. Of
// the nodes that share only the hub, a few are enough, and they are the same for every list.

const (
	noHub          = -1
	leastHubDegree = 2000 // a shorter list is walked in a few microseconds
	lookupSteps    = 8    // the steps of a walk that one lookup costs
)

// hubOf returns the place among a node's edges of the neighbor that is not to be walked, and the row's steps.
func (o *overlap) hubOf(node int32) (hub int, steps int64) {
	bottoms, _ := rowOf(o.forward, node)
	var most int64
	for e, bottom := range bottoms {
		degree := o.backward.Offsets[bottom+1] - o.backward.Offsets[bottom]
		steps += degree
		if degree > most {
			hub, most = e, degree
		}
	}
	if rest := steps - most; most >= max(leastHubDegree, lookupSteps*rest) {
		return hub, (1 + lookupSteps) * rest
	}
	return noHub, steps
}

// addHub adds factor times the hub's weight to the nodes reached so far, and to those that could be among the n best.
func (o *overlap) addHub(sum *neighbors.Sum, hub int32, factor float32, n int) {
	for _, other := range o.skyband(hub, n+1) { // one may be the node itself
		sum.Add(other, 0)
	}
	for _, other := range sum.Nodes() {
		bottoms, weights := rowOf(o.forward, other)
		if e, shared := slices.BinarySearch(bottoms, hub); shared {
			sum.Set(other, sum.At(other)+factor*kernel.WeightAt(weights, e))
		}
	}
}

type skybandKey struct {
	hub   int32
	depth int
}

func (o *overlap) skyband(hub int32, depth int) []int32 {
	key := skybandKey{hub, depth}
	find, known := o.skybands.Load(key)
	if !known {
		find, _ = o.skybands.LoadOrStore(key, sync.OnceValue(func() []int32 { return o.findSkyband(hub, depth) }))
	}
	return find.(func() []int32)()
}

// findSkyband lists the hub's neighbors that fewer than depth others dominate. One dominates another of the
// same evidence if its norm is no greater and its weight with the hub no less, for then its score is no less.
func (o *overlap) findSkyband(hub int32, depth int) (kept []int32) {
	nodes, weights := rowOf(o.backward, hub)
	entries := make([]neighbors.Entry, len(nodes))
	for e, node := range nodes {
		entries[e] = neighbors.Entry{Node: node, Value: kernel.WeightAt(weights, e)}
	}
	slices.SortFunc(entries, func(a, b neighbors.Entry) int {
		return cmp.Or(cmp.Compare(o.norms[a.Node], o.norms[b.Node]), cmp.Compare(a.Node, b.Node))
	})
	var heaviest [enoughEdges + 1][]float32 // by evidence: the greatest weights so far, up to depth of them, rising
	for _, entry := range entries {
		rivals := &heaviest[o.degrees[entry.Node]]
		if len(*rivals) == depth {
			if entry.Value <= (*rivals)[0] {
				continue
			}
			*rivals = (*rivals)[1:]
		}
		at, _ := slices.BinarySearch(*rivals, entry.Value)
		*rivals = slices.Insert(*rivals, at, entry.Value)
		kept = append(kept, entry.Node)
	}
	return kept
}
