package model

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A site is one node's entry in a band.
type site struct {
	angle uint64  // in 2⁻⁶⁴ of a turn, so that differences wrap around by themselves
	ratio float32 // the band's ceiling over the node's hidden variable: from 1 to 2
	node  int32
}

// A band holds the nodes of one side whose hidden variables lie within a factor
// of 2, in order of angle.
type band struct {
	ceiling float64 // the largest hidden variable
	sites   []site
	arcs    []int32 // the ring is cut into as many equal arcs as sites; arc i begins at sites[arcs[i]]
}

// fixedAngle converts radians to 2⁻⁶⁴ of a turn.
func fixedAngle(theta float64) uint64 {
	turns := theta * (1 / (2 * math.Pi))
	return uint64(int64((turns-math.Floor(turns))*0x1p62)) << 2
}

// arc is the number of the arc that holds angle.
func (b *band) arc(angle uint64) int {
	arc, _ := bits.Mul64(angle, uint64(len(b.sites)))
	return int(arc)
}

// search returns the position of the first site at or after angle.
func (b *band) search(angle uint64) int {
	arc := b.arc(angle)
	lo, hi := int(b.arcs[arc]), int(b.arcs[arc+1])
	for lo < hi {
		middle := (lo + hi) / 2
		before := -indicator(b.sites[middle].angle < angle) // a mask of all ones or none
		lo += (middle + 1 - lo) & before
		hi = middle + (hi-middle)&before
	}
	return lo
}

// newBands sorts the nodes that can have edges into bands, in linear time when
// their angles are spread out.
func newBands(ctx context.Context, nodes Nodes) ([]*band, error) {
	// Octaves count from the lightest node, which is where a power law has the most.
	unit := 1 / minKappa(nodes.Kappa)
	octave := func(kappa float64) uint64 { return math.Float64bits(kappa*unit) >> mantissaBits }
	const octaves = 1 << (64 - mantissaBits)
	var sizes [octaves]int
	var ceilings [octaves]float64
	for _, kappa := range nodes.Kappa {
		if o := octave(kappa); kappa > 0 {
			sizes[o]++
			if kappa > ceilings[o] {
				ceilings[o] = kappa
			}
		}
	}
	var bands []*band
	var byOctave [octaves]*band
	for o, size := range sizes {
		if size > 0 {
			byOctave[o] = &band{ceilings[o], memory.Make[site](size), memory.Make[int32](size + 1)}
			bands = append(bands, byOctave[o])
		}
	}

	// A counting sort by arc: count, sum up to each arc's end, and fill backwards.
	eachSite := func(visit func(b *band, s site)) error {
		for node, kappa := range nodes.Kappa {
			if node%nodeGrain == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			if kappa > 0 {
				b := byOctave[octave(kappa)]
				visit(b, site{fixedAngle(nodes.Theta[node]), float32(b.ceiling / kappa), int32(node)})
			}
		}
		return nil
	}
	if err := eachSite(func(b *band, s site) { b.arcs[b.arc(s.angle)]++ }); err != nil {
		return nil, err
	}
	for _, b := range bands {
		for arc := 1; arc < len(b.arcs); arc++ {
			b.arcs[arc] += b.arcs[arc-1]
		}
	}
	err := eachSite(func(b *band, s site) {
		cursor := &b.arcs[b.arc(s.angle)]
		*cursor--
		b.sites[*cursor] = s
	})
	if err != nil {
		return nil, err
	}
	for _, b := range bands {
		err := parallel.For(ctx, len(b.sites), nodeGrain, func(_, lo, hi int) { b.sortArcs(lo, hi) })
		if err != nil {
			return nil, err
		}
	}
	return bands, nil
}

// sortArcs orders the sites within the arcs from lo up to hi. An insertion sort
// does it, unless angles crowd together and it takes too many moves.
func (b *band) sortArcs(lo, hi int) {
	sites := b.sites[b.arcs[lo]:b.arcs[hi]]
	const movesPerSite = 16 // about what a comparison sort costs
	moves := 0
	for i, s := range sites {
		j := i
		for ; j > 0 && sites[j-1].angle > s.angle; j-- {
			sites[j] = sites[j-1]
		}
		sites[j] = s
		moves += i - j
		if moves > movesPerSite*len(sites) {
			slices.SortFunc(sites, func(a, b site) int { return cmp.Compare(a.angle, b.angle) })
			return
		}
	}
}
