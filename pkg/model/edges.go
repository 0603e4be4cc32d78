package model

import (
	"context"
	"math/bits"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/memory"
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
	spare         [][]uint64 // memory that each worker has allocated for its next pieces
}

type piece struct {
	edges []uint64
	ends  []int // where the edges of each block end
}

func newEdgeSet(tops, bottoms, pieces int) *edgeSet {
	const maxSplitBits = 9 // a split into more than 2⁹ blocks would write to too many pages at once
	blockBits := max(0, bits.Len(uint(tops))-min(maxSplitBits, bits.Len(uint(pieces))))
	return &edgeSet{tops, bottoms, blockBits, make([]piece, pieces), parallel.PerWorker[[]uint64]()}
}

func (s *edgeSet) blocks() int { return parallel.Chunks(s.tops, 1<<s.blockBits) }

// put copies in the i-th piece.
func (s *edgeSet) put(worker, i int, edges []uint64) {
	const piecesAtOnce, maxAtOnce = 16, 1 << 20 // allocating several together gets large pages
	n := len(edges)
	if len(s.spare[worker]) < n {
		s.spare[worker] = memory.Make[uint64](max(n, min(piecesAtOnce*n, maxAtOnce)))
	}
	p := piece{s.spare[worker][:n], make([]int, 1<<bits.Len(uint(s.blocks()-1)))}
	sortByDigit(p.edges, 32+s.blockBits, p.ends, edges)
	s.pieces[i], s.spare[worker] = p, s.spare[worker][n:]
}

func (p piece) block(b int) []uint64 {
	if b == 0 {
		return p.edges[:p.ends[0]]
	}
	return p.edges[p.ends[b-1]:p.ends[b]]
}

// sortByDigit is a stable counting sort by the digit that lies shift bits up and has len(ends)
// values, a power of 2. It notes in ends where each value ends. An int32 keeps an edge's second node.
func sortByDigit[T uint64 | int32](sorted []T, shift int, ends []int, lists ...[]uint64) {
	clear(ends)
	mask := uint64(len(ends) - 1)
	shift &= 63
	for _, keys := range lists {
		for _, key := range keys {
			ends[key>>shift&mask]++
		}
	}
	at := 0
	for digit, n := range ends {
		ends[digit], at = at, at+n
	}
	for _, keys := range lists {
		for _, key := range keys {
			end := &ends[key>>shift&mask]
			sorted[*end] = T(key)
			*end++
		}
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
	rows := bigraph.Rows{Offsets: memory.Make[int64](s.tops + 1), Neighbors: memory.Make[int32](starts[s.blocks()])}
	const maxDigitBits = 11 // 2¹¹ counters fit in the L1 cache
	bottomBits := bits.Len(uint(s.bottoms))
	passes := parallel.Chunks(bottomBits, maxDigitBits)
	digitBits := parallel.Chunks(bottomBits, passes)
	type scratch struct {
		lists [][]uint64
		keys  [2][]uint64
		ends  []int
	}
	scratches := parallel.PerWorker[scratch]()
	err := parallel.For(ctx, s.tops, 1<<s.blockBits, func(worker, lo, hi int) {
		b, own := lo>>s.blockBits, &scratches[worker]
		own.lists, own.ends = own.lists[:0], slices.Grow(own.ends, 1<<max(digitBits, s.blockBits))
		for _, p := range s.pieces {
			own.lists = append(own.lists, p.block(b))
		}
		n := starts[b+1] - starts[b]
		for pass := 0; pass*digitBits < bottomBits; pass++ {
			keys := slices.Grow(own.keys[pass%2][:0], n)[:n]
			sortByDigit(keys, pass*digitBits, own.ends[:1<<digitBits], own.lists...)
			own.keys[pass%2], own.lists = keys, append(own.lists[:0], keys)
		}
		sortByDigit(rows.Neighbors[starts[b]:], 32, own.ends[:1<<s.blockBits], own.lists...)
		for i, end := range own.ends[:hi-lo] {
			rows.Offsets[lo+i+1] = int64(starts[b] + end)
		}
	})
	if err != nil {
		return nil, err
	}
	var names [2]*bigraph.Names
	prefixes, sizes := [2]string{"t", "b"}, [2]int{s.tops, s.bottoms}
	parallel.Do(2, 1, func(_, side, _ int) { names[side] = bigraph.Numbered(prefixes[side], sizes[side]) })
	return bigraph.FromRows(names[bigraph.Top], names[bigraph.Bottom], rows)
}
