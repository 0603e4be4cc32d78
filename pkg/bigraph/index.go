package bigraph

import (
	"hash/maphash"
	"math/bits"

	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// scansPerIndex is about how many linear searches take as long as building the hash table.
const scansPerIndex = 4

var nameSeed = maphash.MakeSeed()

func hashName(name string) uint32 { return uint32(maphash.String(nameSeed, name)) }

// Index returns the node with exactly this name, and whether there is one.
func (n *Names) Index(name string) (int, bool) {
	if n.scans.Load() < scansPerIndex {
		n.scans.Add(1)
		return n.scan(name)
	}
	return n.lookUp(name)
}

func (n *Names) scan(name string) (int, bool) {
	for node := range n.Len() {
		if n.Name(node) == name {
			return node, true
		}
	}
	return 0, false
}

// lookUp finds the first node of a name in the hash table.
func (n *Names) lookUp(name string) (int, bool) {
	slots := n.hashTable()
	mask := uint32(len(slots) - 1)
	for at := hashName(name); slots[at&mask] != 0; at++ {
		if node := int(slots[at&mask]) - 1; n.Name(node) == name {
			return node, true
		}
	}
	return 0, false
}

// buildHashTable uses linear probing, at most half full. A slot holds a node + 1, or 0 if it is empty.
// A map takes several times the time and the memory.
func (n *Names) buildHashTable() []int32 {
	hashes := memory.Make[uint32](n.Len())
	parallel.Do(n.Len(), nameGrain, func(_, lo, hi int) {
		for node := lo; node < hi; node++ {
			hashes[node] = hashName(n.Name(node))
		}
	})
	slots := memory.Make[int32](2 << bits.Len(uint(n.Len())))
	mask := uint32(len(slots) - 1)
	for node, at := range hashes {
		for slots[at&mask] != 0 {
			at++
		}
		slots[at&mask] = int32(node + 1)
	}
	return slots
}

func (n *Names) groupByLabel() map[string][]int32 {
	groups := make(map[string][]int32, len(n.labels))
	for node, label := range n.labels {
		if label != "" {
			groups[label] = append(groups[label], int32(node))
		}
	}
	return groups
}
