package collect

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"math/bits"
	"unsafe"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
)

// A NameTable numbers names in the order it first meets them. It is a hash table
// with linear probing that looks many names up at once, which a map cannot.
type NameTable struct {
	slots      []Key
	shift      int // a key's first slot is its hash >> shift
	text       []byte
	offsets    []int64
	prefetched uint32 // keeps the compiler from dropping the loads that warm the cache
}

// Len is the number of names.
func (t *NameTable) Len() int { return max(0, len(t.offsets)-1) }

// Name is the name of a node. A name's bytes never change, so it is not a copy.
func (t *NameTable) Name(node int) string {
	name := t.text[t.offsets[node]:t.offsets[node+1]]
	return unsafe.String(unsafe.SliceData(name), len(name))
}

// Has reports whether a name has been numbered.
func (t *NameTable) Has(name string) bool {
	if t.Len() == 0 {
		return false
	}
	text := []byte(name + scan.Padding)
	k := KeyOf(text, scan.Span{Hi: int32(len(name))})
	_, found := t.find(k, int(k.hash()>>t.shift), text)
	return found
}

func (t *NameTable) tableBytes() int { return len(t.slots) * int(unsafe.Sizeof(Key{})) }

// blockKeys is how many names are looked up at once. A byte indexes them.
const blockKeys = 256

// Number sets the node of each key, whose long names lie in text.
func (t *NameTable) Number(nodes []int32, keys []Key, text []byte) error {
	for lo := 0; lo < len(keys); lo += blockKeys {
		hi := min(lo+blockKeys, len(keys))
		if err := t.reserve(hi - lo); err != nil {
			return err
		}
		t.numberBlock(nodes[lo:hi], keys[lo:hi], text)
	}
	return nil
}

// numberBlock works in passes. Loads that depend on nothing overlap, so the block
// waits for memory once for its slots and once for its long names, and not once a name.
func (t *NameTable) numberBlock(nodes []int32, keys []Key, text []byte) {
	slots, shift := t.slots, t.shift&63
	var places [blockKeys]int
	for i, k := range keys {
		places[i] = int(k.hash() >> shift)
	}
	prefetched := uint32(0)
	for _, at := range places[:len(keys)] {
		prefetched += slots[at].tail + slots[(at+1)&(len(slots)-1)].tail
	}

	// Most short names are in their first slot. The others are listed without a branch.
	var misses [blockKeys]uint8
	numMisses := 0
	for i, k := range keys {
		slot := &slots[places[i]]
		nodes[i], misses[uint8(numMisses)] = slot.node, uint8(i)
		differ := k.head ^ slot.head | uint64(k.tail^slot.tail|k.tail&longMark)
		numMisses += int((differ | -differ) >> 63)
	}

	// Find the slot of each long name's hash, and load the name that it holds.
	var heads [blockKeys]uint64
	for j, i := range misses[:numMisses] {
		if k, at := keys[i], places[i]; k.long() {
			for slots[at].tail != k.tail && slots[at].tail != 0 {
				at = (at + 1) & (len(slots) - 1)
			}
			nodes[i], places[i], heads[j] = slots[at].node, at, slots[at].head
		}
	}
	for _, head := range heads[:numMisses] {
		if head != 0 {
			prefetched += uint32(t.text[head>>16] + t.text[head>>16+head&MaxName-1])
		}
	}
	t.prefetched += prefetched

	for j, i := range misses[:numMisses] {
		if k := keys[i]; heads[j] == 0 || !sameName(Key{head: heads[j]}.longName(t.text), k.longName(text)) {
			nodes[i] = t.probe(k, places[i], text)
		}
	}
}

// find returns the slot of a name, looking from a slot on, or else the empty one where it belongs.
func (t *NameTable) find(k Key, at int, text []byte) (int, bool) {
	for ; t.slots[at].tail != 0; at = (at + 1) & (len(t.slots) - 1) {
		slot := t.slots[at]
		if k.mayEqual(slot) && (!k.long() || sameName(slot.longName(t.text), k.longName(text))) {
			return at, true
		}
	}
	return at, false
}

// probe finds a name from a slot on, or adds it.
func (t *NameTable) probe(k Key, at int, text []byte) int32 {
	at, found := t.find(k, at, text)
	if found {
		return t.slots[at].node
	}
	start := len(t.text)
	if k.long() {
		t.text = append(t.text, k.longName(text)...)
		k.head = uint64(start)<<16 | k.head&MaxName
	} else {
		length := int(k.tail>>24) - 1
		padded := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(t.text, k.head), k.tail)
		t.text = padded[:start+length]
	}
	k.node = int32(t.Len())
	t.slots[at] = k
	t.offsets = append(t.offsets, int64(len(t.text)))
	return k.node
}

const (
	minSlots     = 1 << 10
	bytesPerSlot = 20 // a Key, and an offset for every second slot
)

// reserve makes room for more names, keeping the table at most half full.
func (t *NameTable) reserve(more int) error {
	if t.Len()+more > bigraph.MaxNodes {
		return &fault.TooLargeError{What: "nodes on a side", Limit: bigraph.MaxNodes}
	}
	if 2*(t.Len()+more) <= len(t.slots) {
		return nil
	}
	size := max(minSlots, 2*len(t.slots))
	textSize := len(t.text) * 9 / 4 // for twice the names, each a little longer
	if err := memory.Check("numbering the names", bytesPerSlot*float64(size)+float64(textSize)); err != nil {
		return err
	}
	old := t.slots
	t.slots, t.shift = memory.Make[Key](size), bits.LeadingZeros64(uint64(size))+1
	for _, k := range old {
		if k.tail != 0 {
			at := int(k.hash() >> t.shift)
			for t.slots[at].tail != 0 {
				at = (at + 1) & (size - 1)
			}
			t.slots[at] = k
		}
	}
	if t.offsets == nil {
		t.offsets = []int64{0}
	}
	t.offsets = append(memory.Make[int64](size/2 + 1)[:0], t.offsets...)
	t.text = append(memory.Make[byte](textSize)[:0], t.text...)
	return nil
}

// names returns the table's names, and empties it.
func (t *NameTable) names() (*bigraph.Names, error) {
	defer func() { *t = NameTable{} }()
	if t.offsets == nil {
		return bigraph.Numbered("", 0), nil
	}
	return rawgraph.PackedNames(unsafe.String(unsafe.SliceData(t.text), len(t.text)), t.offsets)
}

// DistinctNames packs the names that a file lists for a side, and refuses one that is listed twice.
func DistinctNames(ctx context.Context, names []string) (*bigraph.Names, error) {
	var seen NameTable
	var text []byte
	var keys []Key
	nodes := make([]int32, len(names))
	for i, name := range names {
		if len(name) > MaxName {
			return nil, ErrLongName
		}
		span := scan.Span{Lo: int32(len(text)), Hi: int32(len(text) + len(name))}
		text = append(append(text, name...), scan.Padding...)
		keys = append(keys, KeyOf(text, span))
		if len(text) > scan.ChunkSize || i == len(names)-1 {
			if err := cmp.Or(seen.Number(nodes[i+1-len(keys):], keys, text), ctx.Err()); err != nil {
				return nil, err
			}
			text, keys = text[:0], keys[:0]
		}
	}
	for i, node := range nodes {
		if int(node) != i {
			return nil, fmt.Errorf("two nodes of one side are named %s: rename one", phrase.Quote(names[i]))
		}
	}
	return seen.names()
}
