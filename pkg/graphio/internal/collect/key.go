package collect

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// MaxName is the most bytes in a name, whose length a Key holds in 16 bits.
const MaxName = 1<<16 - 1

// ErrLongName is the error of a name of more than MaxName bytes.
var ErrLongName = &fault.TooLargeError{What: "bytes in a name", Limit: MaxName}

// A Key stands for a name. A name of up to inlineSize bytes is held in the key
// itself, so that finding it costs one trip to memory.
type Key struct {
	head uint64 // the first 8 bytes; for a long name, its offset <<16 | its length
	tail uint32 // 3 more bytes, and the length + 1; for a long name, longMark | a hash
	node int32  // set in a NameTable's slots
}

const (
	inlineSize = 11      // the 8 bytes of head, and 3 of tail
	longMark   = 1 << 31 // in the tail of a name that is not inline
)

var (
	textSeed = maphash.MakeSeed()
	keySeeds = [2]uint64{rand.Uint64(), rand.Uint64()}
)

// inlineMasks picks, by length, the bytes of a name from those loaded.
var inlineMasks = func() (masks [inlineSize + 1]Key) {
	for n := range masks {
		masks[n] = Key{head: 1<<(8*n) - 1, tail: 1<<(8*max(0, n-8)) - 1}
	}
	return masks
}()

// KeyOf is the key of a name in text, which must be padded.
func KeyOf(text []byte, name scan.Span) Key {
	n := uint(name.Hi - name.Lo)
	if n > inlineSize {
		hash := uint32(maphash.Bytes(textSeed, text[name.Lo:name.Hi]))
		return Key{head: uint64(name.Lo)<<16 | uint64(n), tail: longMark | hash}
	}
	return inlineKey(text, name)
}

func inlineKey(text []byte, name scan.Span) Key {
	n, start := name.Hi-name.Lo, (*[12]byte)(text[name.Lo:])
	return Key{
		head: binary.LittleEndian.Uint64(start[:]) & inlineMasks[n].head,
		tail: binary.LittleEndian.Uint32(start[8:])&inlineMasks[n].tail | uint32(n+1)<<24,
	}
}

func (k Key) long() bool { return k.tail >= longMark }

func (k Key) longName(text []byte) []byte { return text[k.head>>16:][:k.head&MaxName] }

// matches reports whether k is the key of a name in the same text, without hashing the name.
func (k Key) matches(text []byte, name scan.Span) bool {
	if name.Hi-name.Lo <= inlineSize {
		return k == inlineKey(text, name)
	}
	return k.long() && sameName(k.longName(text), text[name.Lo:name.Hi])
}

// headMask is all ones for a short name. It is 0 for a long one, whose head is only a place.
func (k Key) headMask() uint64 { return ^uint64(int32(k.tail) >> 31) }

// mayEqual is exact for short names. For long ones it compares the hashes.
func (k Key) mayEqual(other Key) bool {
	return (k.head^other.head)&k.headMask()|uint64(k.tail^other.tail) == 0
}

// hash is a folded multiplication, spread over the high bits by 2^64 over the golden ratio.
func (k Key) hash() uint64 {
	hi, lo := bits.Mul64(k.head&k.headMask()^keySeeds[0], uint64(k.tail)^keySeeds[1])
	return (hi ^ lo) * 0x9e3779b97f4a7c15
}

// sameName compares long names. On under 32 bytes, == may read past them into a cache line that is not loaded.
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
