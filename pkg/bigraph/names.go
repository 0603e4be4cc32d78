package bigraph

import (
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/twomode-go/twomode/pkg/internal/csr"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// nameGrain is how many names a worker takes at a time: about 0.2 ms of hashing or copying.
const nameGrain = 1 << 14

// Names are the names of one side's nodes, with any display labels and attributes.
type Names struct {
	text       string  // all names, end to end
	offsets    []int64 // name i is text[offsets[i]:offsets[i+1]]
	noun       string
	labels     []string
	attributes []Attribute
	hashTable  func() []int32
	scans      *atomic.Int32 // searches made without the hash table
	byLabel    func() map[string][]int32
}

// An Attribute is a column of text about a side's nodes, such as a film's genre.
type Attribute struct {
	Name   string
	Values []string // one a node
}

// NewNames names node i names[i]. It is an error if two are the same.
func NewNames(names []string) (*Names, error) {
	n := newNames(csr.PackText(names))
	for node, name := range names {
		if first, _ := n.lookUp(name); first != node {
			return nil, fmt.Errorf("nodes %d and %d are both named %q: names must differ", first, node, name)
		}
	}
	return n, nil
}

// Numbered names n nodes prefix0, prefix1 and so on. It panics unless n is from 0 to [MaxNodes].
func Numbered(prefix string, n int) *Names {
	if n < 0 || n > MaxNodes {
		panic(fmt.Sprintf("bigraph: a side cannot have %d nodes", n))
	}
	offsets := make([]int64, n+1)
	text := make([]byte, 0, n*(len(prefix)+len(strconv.Itoa(n))))
	for i := range n {
		text = append(text, prefix...)
		text = strconv.AppendInt(text, int64(i), 10)
		offsets[i+1] = int64(len(text))
	}
	return newNames(string(text), offsets)
}

func newNames(text string, offsets []int64) *Names {
	n := &Names{text: text, offsets: slices.Clip(offsets), scans: new(atomic.Int32)}
	n.hashTable = sync.OnceValue(n.buildHashTable)
	n.byLabel = sync.OnceValue(n.groupByLabel)
	return n
}

// WithLabels returns the same names with a display label and attributes for each node, in place of any
// that they had. A node whose label is empty shows its name. It keeps copies of the slices.
func (n *Names) WithLabels(labels []string, attributes ...Attribute) (*Names, error) {
	for _, column := range append([]Attribute{{"label", labels}}, attributes...) {
		if len(column.Values) != n.Len() {
			return nil, fmt.Errorf("%q has %d values for %d nodes", column.Name, len(column.Values), n.Len())
		}
	}
	labeled := *n
	labeled.labels, labeled.attributes = slices.Clone(labels), nil
	for _, column := range attributes {
		labeled.attributes = append(labeled.attributes, Attribute{column.Name, slices.Clone(column.Values)})
	}
	labeled.byLabel = sync.OnceValue(labeled.groupByLabel)
	return &labeled, nil
}

// WithNoun returns the same names, known as a whole by a plural such as "films".
func (n *Names) WithNoun(plural string) *Names {
	named := *n
	named.noun = plural
	return &named
}

// Noun says what the nodes are, in the plural: "users", "films". It is "" if that is not known.
func (n *Names) Noun() string { return n.noun }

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
func (n *Names) Attributes() []Attribute {
	attributes := slices.Clone(n.attributes)
	for i, column := range attributes {
		attributes[i].Values = slices.Clip(column.Values)
	}
	return attributes
}

// subset keeps the given nodes, in the given order.
func (n *Names) subset(nodes []int32) *Names {
	offsets := memory.Make[int64](len(nodes) + 1)
	for i, node := range nodes {
		offsets[i+1] = offsets[i] + n.offsets[node+1] - n.offsets[node]
	}
	text := memory.Make[byte](int(offsets[len(nodes)]))
	parallel.Do(len(nodes), nameGrain, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			copy(text[offsets[i]:], n.Name(int(nodes[i])))
		}
	})
	kept := newNames(unsafe.String(unsafe.SliceData(text), len(text)), offsets)
	kept.noun = n.noun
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
