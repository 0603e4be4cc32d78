package graphio

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/memory"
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
	start := (*[12]byte)(text[name.lo:])
	return key{
		head: binary.LittleEndian.Uint64(start[:]) & inlineMasks[n].head,
		tail: binary.LittleEndian.Uint32(start[8:])&inlineMasks[n].tail | uint32(n+1)<<24,
	}
}

func (k key) long() bool { return k.tail >= longMark }

func (k key) longName(text []byte) []byte { return text[k.head>>16:][:k.head&maxName] }

func (k key) hash() uint64 {
	head := k.head &^ uint64(int32(k.tail)>>31) // a long name's place is no part of it
	hi, lo := bits.Mul64(head^keySeeds[0], uint64(k.tail)^keySeeds[1])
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

// number returns the node of each key, whose long names lie in text.
func (t *nameTable) number(keys []key, text []byte) ([]int32, error) {
	const block = 256
	nodes := make([]int32, len(keys))
	var homes [block]int
	for lo := 0; lo < len(keys); lo += block {
		keys, nodes := keys[lo:min(lo+block, len(keys))], nodes[lo:]
		if err := t.reserve(len(keys)); err != nil {
			return nil, err
		}
		// Loads that depend on nothing overlap, so the block waits for memory once
		// for its slots and once for its long names, and not once a name.
		slots, shift, tails := t.slots, t.shift&63, uint32(0)
		for i, k := range keys {
			homes[i] = int(k.hash() >> shift)
		}
		for _, home := range homes[:len(keys)] {
			tails |= slots[home].tail
		}
		if tails >= longMark {
			for _, home := range homes[:len(keys)] {
				if slot := slots[home]; slot.long() {
					name := slot.longName(t.text)
					tails += uint32(name[0] + name[len(name)-1])
				}
			}
		}
		t.touched += tails
		for i, k := range keys {
			if slot := &slots[homes[i]]; slot.head == k.head && slot.tail == k.tail && !k.long() {
				nodes[i] = slot.node
			} else {
				nodes[i] = t.probe(k, homes[i], text)
			}
		}
	}
	return nodes, nil
}

func (t *nameTable) probe(k key, at int, text []byte) int32 {
	for ; t.slots[at].tail != 0; at = (at + 1) & (len(t.slots) - 1) {
		slot := t.slots[at]
		if slot.tail == k.tail && (k.long() && string(slot.longName(t.text)) == string(k.longName(text)) || !k.long() && slot.head == k.head) {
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
	t.slots, t.shift = make([]key, size), bits.LeadingZeros64(uint64(size))+1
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
	t.offsets, t.text = slices.Grow(t.offsets, size/2-t.len()), slices.Grow(t.text, len(t.text))
	return nil
}

// numberAll returns the node of each of a side's names.
func (t *nameTable) numberAll(ctx context.Context, side declared) ([]int32, error) {
	all := make([]int32, 0, side.n)
	var text []byte
	var keys []key
	for i := range side.n {
		start := len(text)
		text = append(append(text, side.name(i)...), padding...)
		end := len(text) - len(padding)
		if end-start > maxName {
			return nil, errLongName
		}
		if keys = append(keys, keyOf(text, span{int32(start), int32(end)})); len(text) > chunkSize || i == side.n-1 {
			nodes, err := t.number(keys, text)
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			all, text, keys = append(all, nodes...), text[:0], keys[:0]
		}
	}
	return all, nil
}

// names ends the table's use.
func (t *nameTable) names() (*bigraph.Names, error) {
	defer func() { *t = nameTable{} }()
	return bigraph.PackedNames(string(t.text), t.offsets)
}
