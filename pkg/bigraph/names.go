package bigraph

import (
	"errors"
	"fmt"
	"hash/maphash"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// Names are the names of one side's nodes, with any display labels and attributes.
type Names struct {
	text       string  // all names, end to end
	offsets    []int64 // name i is text[offsets[i]:offsets[i+1]]
	labels     []string
	attributes []Attribute
	index      func() []int32 // see hashNames
	scans      *atomic.Int32  // searches made without the index
	byLabel    func() map[string][]int32
}

// An Attribute is a column of text about a side's nodes, such as a film's genre.
type Attribute struct {
	Name   string
	Values []string // one a node
}

// NewNames names node i names[i]. The names must differ.
func NewNames(names []string) *Names {
	offsets := make([]int64, len(names)+1)
	for i, name := range names {
		offsets[i+1] = offsets[i] + int64(len(name))
	}
	return packed(strings.Join(names, ""), offsets)
}

// Numbered names n nodes prefix0, prefix1 and so on.
func Numbered(prefix string, n int) *Names {
	offsets := make([]int64, n+1)
	text := make([]byte, 0, n*(len(prefix)+len(strconv.Itoa(n))))
	for i := range n {
		text = strconv.AppendInt(append(text, prefix...), int64(i), 10)
		offsets[i+1] = int64(len(text))
	}
	return packed(string(text), offsets)
}

// PackedNames names node i text[offsets[i]:offsets[i+1]], without copying.
func PackedNames(text string, offsets []int64) (*Names, error) {
	if !spans(offsets, len(text)) {
		return nil, errors.New("the offsets of the names do not rise from 0 to the length of their text")
	}
	return packed(text, offsets), nil
}

// spans reports whether offsets rise from 0 to length.
func spans(offsets []int64, length int) bool {
	return len(offsets) > 0 && offsets[0] == 0 && offsets[len(offsets)-1] == int64(length) && slices.IsSorted(offsets)
}

func packed(text string, offsets []int64) *Names {
	n := &Names{text: text, offsets: offsets, scans: new(atomic.Int32)}
	n.index, n.byLabel = sync.OnceValue(n.hashNames), sync.OnceValue(n.groupByLabel)
	return n
}

var nameSeed = maphash.MakeSeed()

// hashNames makes a table, with linear probing, of each node + 1. A map takes several times the time and the memory.
func (n *Names) hashNames() []int32 {
	slots, firsts := memory.Make[int32](2<<bits.Len(uint(n.Len()))), memory.Make[uint32](n.Len())
	parallel.Do(n.Len(), 1<<14, func(_, lo, hi int) {
		for node := lo; node < hi; node++ {
			firsts[node] = uint32(maphash.String(nameSeed, n.Name(node)))
		}
	})
	mask := uint32(len(slots) - 1)
	for node, at := range firsts {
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

// Packed returns the names in the form that PackedNames takes.
func (n *Names) Packed() (text string, offsets []int64) { return n.text, n.offsets }

// WithLabels returns the same names with a display label and attributes for each
// node. A node whose label is empty shows its name.
func (n *Names) WithLabels(labels []string, attributes ...Attribute) (*Names, error) {
	for _, column := range append([]Attribute{{"label", labels}}, attributes...) {
		if len(column.Values) != n.Len() {
			return nil, fmt.Errorf("%q has %d values for %d nodes", column.Name, len(column.Values), n.Len())
		}
	}
	labeled := *n
	labeled.labels, labeled.attributes, labeled.byLabel = labels, attributes, sync.OnceValue(labeled.groupByLabel)
	return &labeled, nil
}

// Len is the number of nodes.
func (n *Names) Len() int { return len(n.offsets) - 1 }

// Name is the name of a node.
func (n *Names) Name(node int) string { return n.text[n.offsets[node]:n.offsets[node+1]] }

// Label is the display label of a node, or its name if it has none.
func (n *Names) Label(node int) string {
	if n.labels == nil || n.labels[node] == "" {
		return n.Name(node)
	}
	return n.labels[node]
}

// Labeled reports whether the nodes have display labels.
func (n *Names) Labeled() bool { return n.labels != nil }

// Attributes returns the columns given to WithLabels.
func (n *Names) Attributes() []Attribute { return n.attributes }

// Index returns the node with exactly this name, and whether there is one.
func (n *Names) Index(name string) (int, bool) {
	// A few names are found sooner by looking through all than by building the index.
	const mostScans = 4
	if n.scans.Load() < mostScans {
		n.scans.Add(1)
		for node := range n.Len() {
			if n.Name(node) == name {
				return node, true
			}
		}
		return 0, false
	}
	slots := n.index()
	for at := uint32(maphash.String(nameSeed, name)); ; at++ {
		node := int(slots[at&uint32(len(slots)-1)]) - 1
		if node < 0 || n.Name(node) == name {
			return max(node, 0), node >= 0
		}
	}
}

// subset keeps the given nodes, in the given order.
func (n *Names) subset(nodes []int32) *Names {
	offsets := memory.Make[int64](len(nodes) + 1)
	for i, node := range nodes {
		offsets[i+1] = offsets[i] + n.offsets[node+1] - n.offsets[node]
	}
	text := memory.Make[byte](int(offsets[len(nodes)]))
	parallel.Do(len(nodes), 1<<14, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			copy(text[offsets[i]:], n.Name(int(nodes[i])))
		}
	})
	kept := packed(unsafe.String(unsafe.SliceData(text), len(text)), offsets)
	kept.labels = pick(n.labels, nodes)
	for _, column := range n.attributes {
		kept.attributes = append(kept.attributes, Attribute{column.Name, pick(column.Values, nodes)})
	}
	return kept
}

// pick returns the values at the given positions; nil stays nil.
func pick(values []string, at []int32) []string {
	if values == nil {
		return nil
	}
	picked := make([]string, len(at))
	for i, position := range at {
		picked[i] = values[position]
	}
	return picked
}
