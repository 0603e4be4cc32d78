package model

import (
	"context"
	"math/bits"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// edge packs two nodes so that edges sort by the first and then by the second.
func edge(from, to int32) uint64 { return uint64(uint32(from))<<32 | uint64(uint32(to)) }

// An edgeSet turns pieces of distinct edges, in any order, into a graph. Samplers
// find edges by angle, which is random by node number; so each piece is split by
// blocks of top nodes, and each block is then radix-sorted within the cache.
type edgeSet struct {
	tops, bottoms int
	blockBits     int // a block has 2^blockBits top nodes
	pieces        []piece
}

type piece struct {
	edges []uint64
	ends  []int // where the edges of each block end
}

func (r *Ring) newEdgeSet(pieces int) *edgeSet {
	tops := len(r.Top.Kappa)
	blockBits := max(0, bits.Len(uint(tops))-min(9, bits.Len(uint(pieces))))
	return &edgeSet{tops, len(r.Bottom.Kappa), blockBits, make([]piece, pieces)}
}

func (s *edgeSet) blocks() int { return parallel.Chunks(s.tops, 1<<s.blockBits) }

// put copies in the i-th piece.
func (s *edgeSet) put(i int, edges []uint64) {
	p := piece{make([]uint64, len(edges)), make([]int, 1<<bits.Len(uint(s.blocks()-1)))}
	sortByDigit(p.edges, edges, 32+s.blockBits, p.ends)
	s.pieces[i] = p
}

func (p piece) block(b int) []uint64 {
	if b == 0 {
		return p.edges[:p.ends[0]]
	}
	return p.edges[p.ends[b-1]:p.ends[b]]
}

// sortByDigit is a stable counting sort by the digit that lies shift bits up and
// has len(ends) values, a power of 2. It notes in ends where each value ends.
func sortByDigit(sorted, keys []uint64, shift int, ends []int) {
	clear(ends)
	mask := uint64(len(ends) - 1)
	shift &= 63
	for _, key := range keys {
		ends[key>>shift&mask]++
	}
	at := 0
	for digit, n := range ends {
		ends[digit], at = at, at+n
	}
	for _, key := range keys {
		end := &ends[key>>shift&mask]
		sorted[*end] = key
		*end++
	}
}

func (s *edgeSet) graph(ctx context.Context) (*bigraph.Graph, error) {
	starts := make([]int, s.blocks()+1)
	for b := range s.blocks() {
		starts[b+1] = starts[b]
		for _, p := range s.pieces {
			starts[b+1] += len(p.block(b))
		}
	}
	rows := bigraph.Rows{Offsets: make([]int64, s.tops+1), Neighbors: make([]int32, starts[s.blocks()])}
	bottomBits := bits.Len(uint(s.bottoms))
	digitBits := parallel.Chunks(bottomBits, parallel.Chunks(bottomBits, 11))
	type scratch struct {
		keys, spare []uint64
		ends        []int
	}
	scratches := make([]scratch, parallel.Workers())
	err := parallel.For(ctx, s.tops, 1<<s.blockBits, func(worker, lo, hi int) {
		b, own := lo>>s.blockBits, &scratches[worker]
		keys := own.keys[:0]
		for _, p := range s.pieces {
			keys = append(keys, p.block(b)...)
		}
		spare := slices.Grow(own.spare[:0], len(keys))[:len(keys)]
		ends := slices.Grow(own.ends, 1<<max(digitBits, s.blockBits))
		for shift := 0; shift < bottomBits; shift += digitBits {
			sortByDigit(spare, keys, shift, ends[:1<<digitBits])
			keys, spare = spare, keys
		}
		sortByDigit(spare, keys, 32, ends[:1<<s.blockBits])
		for i, key := range spare {
			rows.Neighbors[starts[b]+i] = int32(uint32(key))
		}
		for i, end := range ends[:hi-lo] {
			rows.Offsets[lo+i+1] = int64(starts[b] + end)
		}
		*own = scratch{keys, spare, ends}
	})
	if err != nil {
		return nil, err
	}
	var names [2]*bigraph.Names
	parallel.Do(2, 1, func(_, side, _ int) {
		names[side] = bigraph.Numbered("tb"[side:side+1], []int{s.tops, s.bottoms}[side])
	})
	return bigraph.FromRows(names[bigraph.Top], names[bigraph.Bottom], rows)
}
