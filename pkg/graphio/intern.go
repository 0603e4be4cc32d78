package graphio

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"unsafe"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
)

// A key stands for a name. A name of up to inlineSize bytes is held in the key
// itself, so that finding it costs one trip to memory.
type key struct {
	head uint64 // the first 8 bytes; for a long name, its offset <<16 | its length
	tail uint32 // 3 more bytes, and the length + 1; for a long name, longMark | a hash
	node int32  // set in a nameTable's slots
}

const (
	inlineSize = 11
	longMark   = 1 << 31
)

var (
	textSeed = maphash.MakeSeed()
	keySeeds = [2]uint64{rand.Uint64(), rand.Uint64()}
)

// inlineMasks picks, by length, the bytes of a name from those loaded.
var inlineMasks = func() (masks [inlineSize + 1]key) {
	for n := range masks {
		masks[n] = key{head: 1<<(8*n) - 1, tail: 1<<(8*max(0, n-8)) - 1}
	}
	return masks
}()

// keyOf is the key of a name in text, which must be padded.
func keyOf(text []byte, name span) key {
	n := uint(name.hi - name.lo)
	if n > inlineSize {
		return key{head: uint64(name.lo)<<16 | uint64(n), tail: longMark | uint32(maphash.Bytes(textSeed, text[name.lo:name.hi]))}
	}
	return inlineKey(text, name)
}

func inlineKey(text []byte, name span) key {
	n, start := name.hi-name.lo, (*[12]byte)(text[name.lo:])
	return key{
		head: binary.LittleEndian.Uint64(start[:]) & inlineMasks[n].head,
		tail: binary.LittleEndian.Uint32(start[8:])&inlineMasks[n].tail | uint32(n+1)<<24,
	}
}

func (k key) long() bool { return k.tail >= longMark }

func (k key) longName(text []byte) []byte { return text[k.head>>16:][:k.head&maxName] }

// names reports whether the key of one name in text is that of another, and hashes neither.
func (k key) names(text []byte, name span) bool {
	if name.hi-name.lo <= inlineSize {
		return k == inlineKey(text, name)
	}
	return k.long() && sameName(k.longName(text), text[name.lo:name.hi])
}

// ownHead masks off the head of a long key, which is only a place.
func (k key) ownHead() uint64 { return ^uint64(int32(k.tail) >> 31) }

// mayBe is exact for short names. For long ones it compares the hashes.
func (k key) mayBe(other key) bool {
	return (k.head^other.head)&k.ownHead()|uint64(k.tail^other.tail) == 0
}

func (k key) hash() uint64 {
	hi, lo := bits.Mul64(k.head&k.ownHead()^keySeeds[0], uint64(k.tail)^keySeeds[1])
	return (hi ^ lo) * 0x9e3779b97f4a7c15
}

// A nameTable numbers names in the order it first meets them. It is a hash table
// with linear probing that looks many names up at once, which a map cannot.
type nameTable struct {
	slots   []key
	shift   int // a key's first slot is its hash >> shift
	text    []byte
	offsets []int64
	touched uint32 // keeps the compiler from dropping the loads that warm the cache
}

func (t *nameTable) len() int { return max(0, len(t.offsets)-1) }

// number sets the node of each key, whose long names lie in text.
func (t *nameTable) number(nodes []int32, keys []key, text []byte) error {
	for lo := 0; lo < len(keys); lo += lookups {
		hi := min(lo+lookups, len(keys))
		if err := t.reserve(hi - lo); err != nil {
			return err
		}
		t.numberBlock(nodes[lo:hi], keys[lo:hi], text)
	}
	return nil
}

// lookups is how many names are looked up at once.
const lookups = 256

// numberBlock works in passes. Loads that depend on nothing overlap, so the block
// waits for memory once for its slots and once for its long names, and not once a name.
func (t *nameTable) numberBlock(nodes []int32, keys []key, text []byte) {
	var places [lookups]int
	var unsettled [lookups]uint8
	slots, shift, touched, left := t.slots, t.shift&63, uint32(0), 0
	for i, k := range keys {
		places[i] = int(k.hash() >> shift)
	}
	for _, at := range places[:len(keys)] {
		touched += slots[at].tail + slots[(at+1)&(len(slots)-1)].tail
	}
	// Most short names are in their first slot. Which ones are not is found without a branch.
	for i, k := range keys {
		slot := &slots[places[i]]
		nodes[i], unsettled[uint8(left)] = slot.node, uint8(i)
		differ := k.head ^ slot.head | uint64(k.tail^slot.tail|k.tail&longMark)
		left += int((differ | -differ) >> 63)
	}
	var heads [lookups]uint64 // of the long names that may match
	for j, i := range unsettled[:left] {
		if k, at := keys[i], places[i]; k.long() {
			for slots[at].tail != k.tail && slots[at].tail != 0 {
				at = (at + 1) & (len(slots) - 1)
			}
			nodes[i], places[i], heads[j] = slots[at].node, at, slots[at].head
		}
	}
	for _, head := range heads[:left] {
		if head != 0 {
			touched += uint32(t.text[head>>16] + t.text[head>>16+head&maxName-1])
		}
	}
	t.touched += touched
	for j, i := range unsettled[:left] {
		if k := keys[i]; heads[j] == 0 || !sameName(key{head: heads[j]}.longName(t.text), k.longName(text)) {
			nodes[i] = t.probe(k, places[i], text)
		}
	}
}

// sameName compares long names. Unlike == on under 32 bytes, it reads no byte past them, which may lie in a cold cache line.
func sameName(a, b []byte) bool {
	if len(a) != len(b) || len(a) >= 32 {
		return string(a) == string(b)
	}
	last := len(a) - 8
	differ := binary.LittleEndian.Uint64(a[last:]) ^ binary.LittleEndian.Uint64(b[last:])
	for i := 0; i < last; i += 8 {
		differ |= binary.LittleEndian.Uint64(a[i:]) ^ binary.LittleEndian.Uint64(b[i:])
	}
	return differ == 0
}

// probe finds a name from a slot on, or adds it.
func (t *nameTable) probe(k key, at int, text []byte) int32 {
	for ; t.slots[at].tail != 0; at = (at + 1) & (len(t.slots) - 1) {
		slot := t.slots[at]
		if k.mayBe(slot) && (!k.long() || sameName(slot.longName(t.text), k.longName(text))) {
			return slot.node
		}
	}
	start := len(t.text)
	if k.long() {
		t.text = append(t.text, k.longName(text)...)
		k.head = uint64(start)<<16 | k.head&maxName
	} else {
		t.text = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(t.text, k.head), k.tail)[:start+int(k.tail>>24)-1]
	}
	k.node = int32(t.len())
	t.slots[at], t.offsets = k, append(t.offsets, int64(len(t.text)))
	return k.node
}

// reserve makes room for more names, keeping the table at most half full.
func (t *nameTable) reserve(more int) error {
	if t.len()+more > bigraph.MaxNodes {
		return fmt.Errorf("a side has more than the limit of %d nodes", bigraph.MaxNodes)
	}
	if 2*(t.len()+more) <= len(t.slots) {
		return nil
	}
	size := max(1<<10, 2*len(t.slots))
	if err := memory.Check("numbering the names", 20*float64(size)+2*float64(len(t.text))); err != nil {
		return err
	}
	old := t.slots
	t.slots, t.shift = memory.Make[key](size), bits.LeadingZeros64(uint64(size))+1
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
	t.text = append(memory.Make[byte](len(t.text) * 9 / 4)[:0], t.text...)
	return nil
}

// distinctNames packs the names that a file lists for a side, and refuses one that is listed twice.
func distinctNames(ctx context.Context, names []string) (*bigraph.Names, error) {
	var table nameTable
	var text []byte
	var keys []key
	nodes := make([]int32, len(names))
	for i, name := range names {
		if len(name) > maxName {
			return nil, errLongName
		}
		start := len(text)
		text = append(append(text, name...), padding...)
		if keys = append(keys, keyOf(text, span{int32(start), int32(start + len(name))})); len(text) > chunkSize || i == len(names)-1 {
			if err := cmp.Or(table.number(nodes[i+1-len(keys):], keys, text), ctx.Err()); err != nil {
				return nil, err
			}
			text, keys = text[:0], keys[:0]
		}
	}
	for i, node := range nodes {
		if int(node) != i {
			return nil, fmt.Errorf("two nodes of one side are named %s: rename one", quote(names[i]))
		}
	}
	return table.names()
}

// names ends the table's use.
func (t *nameTable) names() (*bigraph.Names, error) {
	defer func() { *t = nameTable{} }()
	if t.offsets == nil {
		return bigraph.Numbered("", 0), nil
	}
	return rawgraph.PackedNames(unsafe.String(unsafe.SliceData(t.text), len(t.text)), t.offsets)
}
