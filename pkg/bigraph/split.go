package bigraph

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/twomode-go/twomode/pkg/internal/csr"
)

// ErrNoTimes is the error of a step that needs the edges' times, such as a split by time, on a graph without them.
var ErrNoTimes = errors.New("the edges have no time: split at random, or read a file that has a time column")

// splitStream ("split" in ASCII) keeps a split independent of whatever else uses the same seed.
const splitStream = 0x73706c6974

// Split holds out a uniformly random share of the edges, rounded to a whole number. It leaves all nodes
// in both parts and each edge, with its weight and time, in one. It panics unless the share is from 0 to 1.
// Package eval also splits by time.
func (g *Graph) Split(share float64, seed uint64) (kept, held *Graph) {
	if !(share >= 0 && share <= 1) {
		panic(fmt.Sprintf("bigraph: the share of edges to hold out is %v: it must be from 0 to 1", share))
	}
	// This is selection sampling: Knuth's Algorithm S.
	rng := rand.New(rand.NewPCG(seed, splitStream))
	edges := g.NumEdges()
	wanted := int(math.Round(share * float64(edges)))
	set := csr.NewEdgeSet(edges)
	for index := range edges {
		chosen := rng.IntN(edges-index) < wanted
		set.AddIf(index, chosen)
		if chosen {
			wanted--
		}
	}
	held = g.selectEdges(set)
	set.Invert(edges)
	kept = g.selectEdges(set)
	return kept, held
}
