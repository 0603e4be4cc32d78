package model

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/twomode-go/twomode/pkg/model/internal/fermi"
)

// batchSize is how many neighboring nodes are sampled together.
const batchSize = 64

// An edgeSampler draws the edges between some nodes and a band. Each node walks along
// half of the ring in each direction, in three stages:
//
//  1. It tries every site that is near.
//  2. No site ahead is likelier than the band's heaviest node would be at the site
//     last seen. So it makes a geometric skip under that bound, and accepts the site
//     it comes to with the ratio of the true probability to the bound.
//  3. Far away, one bound serves a whole batch of nodes, which then skip together.
//
// Mispredicted branches would take most of the time. So the loops always store an
// edge, and a random draw only decides whether the count of edges moves past it.
type edgeSampler struct {
	*boundTable
	random source
	rng    *rand.Rand // on random
	found  []uint64

	batch  []site
	starts [batchSize]int     // each node's first site
	scales [batchSize]float64 // x is scale·distance·ratio
	walks  [batchSize]walk
}

// A walk is one node's progress in the second stage.
type walk struct {
	site  int32 // the walking node, within its batch
	bound int32 // the cell that bounds the probability of the sites ahead
	seen  int   // how many sites lie behind
}

func newEdgeSampler(table *boundTable) *edgeSampler {
	w := &edgeSampler{boundTable: table}
	w.rng = rand.New(&w.random)
	return w
}

// join returns the edges from the given sites to the band, valid until the next
// call. A pair's x is scale·distance times the ratios of both its sites.
func (w *edgeSampler) join(sites []site, b *band, scale float64) []uint64 {
	w.found = w.found[:0]
	for batch := range slices.Chunk(sites, batchSize) {
		w.batch = batch
		for i, s := range w.batch {
			w.starts[i], w.scales[i] = b.search(s.angle), scale*float64(s.ratio)
		}
		for _, step := range []int{1, -1} {
			walks, longest := w.scanNear(b.sites, step)
			leader := (len(w.batch) - 1) * indicator(step > 0)
			width := w.starts[len(w.batch)-1] - w.starts[0]
			apart := max(width, 2*longest) // sites from the leader to the third stage
			for len(walks) > 0 {
				walks = w.skip(walks, len(b.sites), step, step*w.starts[leader]+apart)
				walks = w.tryCandidates(walks, b.sites, step)
			}
			w.skipAsBatch(b.sites, scale, step, leader, apart)
		}
	}
	return w.found
}

// distance is how far a walk that goes by step, 1 or −1, has come from one angle
// to another. It is negative past the far end of the ring, and each site is on
// the near side for exactly one of the two directions.
func distance(from, to uint64, step int) int64 { return int64(to-from) ^ int64(step>>1) }

// position is that of the site which a walk from start meets after it has seen
// so many of the n.
func position(start, seen, step, n int) int {
	at := start + (seen ^ step>>1)
	at += n & (at >> 63) // wraps around the ring without a branch
	return at - n&((n-1-at)>>63)
}

// scanNear tries every site near each node of the batch. It returns the walks that
// go on, and the most sites that any node tried.
func (w *edgeSampler) scanNear(sites []site, step int) (walks []walk, longest int) {
	walks = w.walks[:0]
	for i, s := range w.batch {
		seen, last := w.scanFrom(s, w.scales[i], sites, w.starts[i]+step>>1, step)
		if last >= 0 {
			walks = append(walks, walk{int32(i), int32(cellOf(w.scales[i] * float64(last))), seen})
		}
		longest = max(longest, seen)
	}
	return walks, longest
}

// scanFrom tries sites from the given position until one is no longer near. It
// returns how many it saw, and the distance to the last, which is negative if
// none are left on this half of the ring.
func (w *edgeSampler) scanFrom(s site, scale float64, sites []site, at, step int) (seen int, last int64) {
	near := int64(math.MaxInt64)
	if reach := w.near / scale; reach < 0x1p63 {
		near = int64(reach)
	}
	const burst = 64 // sites to try between checks for capacity and for the band's ends
	for seen < len(sites) {
		if uint(at) >= uint(len(sites)) {
			at -= step * len(sites)
		}
		run := min(burst, len(sites)-seen, len(sites)-at)
		if step < 0 {
			run = min(burst, len(sites)-seen, at+1)
		}
		w.found = slices.Grow(w.found, burst)
		found := (*[burst]uint64)(w.found[len(w.found):cap(w.found)])
		edges, random := 0, w.random
		for ; run > 0; run-- {
			t := &sites[at]
			last = distance(s.angle, t.angle, step)
			if last < 0 {
				break
			}
			x, u := scale*float64(last)*float64(t.ratio), random.Uint64()
			inverse := w.inverse[u>>inverseShift:]
			joined := indicator(x < inverse[1])
			if joined != indicator(x <= inverse[0]) {
				joined = indicator(float64(u)*0x1p-64 < fermi.At(x, w.beta))
			}
			found[edges&(burst-1)] = edge(s.node, t.node)
			edges += joined
			seen++
			at += step
			if last > near {
				break
			}
		}
		w.found, w.random = w.found[:len(w.found)+edges], random
		if run > 0 {
			return seen, last
		}
	}
	return seen, -1
}

// skip moves each walk ahead, and drops those that run out of the n sites or
// come to the position step·end.
func (w *edgeSampler) skip(walks []walk, n, step, end int) []walk {
	active := 0
	for _, k := range walks {
		skip := w.rng.ExpFloat64() * w.cells[k.bound].skipScale
		walks[active] = walk{k.site, k.bound, k.seen + int(skip)}
		active += indicator(skip < float64(min(n, end-step*w.starts[k.site])-k.seen))
	}
	return walks[:active]
}

// tryCandidates tries the site that each walk has come to, and drops the walks that are
// past the far end of the ring.
func (w *edgeSampler) tryCandidates(walks []walk, sites []site, step int) []walk {
	active, random := 0, w.random
	edges := len(w.found)
	found := slices.Grow(w.found, len(walks))[:edges+len(walks)]
	for _, k := range walks {
		s, t := &w.batch[k.site], &sites[position(w.starts[k.site], k.seen, step, len(sites))]
		reach := w.scales[k.site] * float64(distance(s.angle, t.angle, step))
		x, u := reach*float64(t.ratio), random.uniform()*w.cells[k.bound].upper
		bounds := &w.cells[cellOf(x)]
		joined := indicator(u < bounds.lower)
		if joined != indicator(u < bounds.upper) {
			joined = indicator(x >= 0 && u < fermi.At(x, w.beta))
		}
		found[edges] = edge(s.node, t.node)
		edges += joined
		walks[active] = walk{k.site, int32(cellOf(reach)), k.seen + 1}
		active += indicator(reach >= 0)
	}
	w.found, w.random = found[:edges], random
	return walks[:active]
}

// skipAsBatch is one walk for the whole batch, over pairs of a site and a node, from
// where the batch's leading node has seen so many sites. The leader is the
// nearest to every site ahead, so it sets the bound.
func (w *edgeSampler) skipAsBatch(sites []site, scale float64, step, leader, seen int) {
	n, nodes := len(sites), len(w.batch)
	skipScale, upper := 0.0, 1.0
	for pair := seen * nodes; ; pair++ {
		skip := w.rng.ExpFloat64() * skipScale
		if skip >= float64(n*nodes-pair) {
			return
		}
		pair += int(skip)
		seen, i := pair/nodes, pair%nodes
		t := &sites[position(w.starts[leader], seen, step, n)]
		nearest := scale * float64(distance(w.batch[leader].angle, t.angle, step))
		if nearest < 0 {
			return
		}
		x := w.scales[i] * float64(distance(w.batch[i].angle, t.angle, step)) * float64(t.ratio)
		u := w.random.uniform() * upper
		fullCircle := seen+step*(w.starts[leader]-w.starts[i]) >= n
		if x >= 0 && !fullCircle && w.exceeds(x, u) {
			w.found = append(w.found, edge(w.batch[i].node, t.node))
		}
		bound := &w.cells[cellOf(nearest)]
		skipScale, upper = bound.skipScale, bound.upper
	}
}
