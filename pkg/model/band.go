package model

import (
	"cmp"
	"math"
	"slices"
)

// A site is a node as the sampler sees it.
type site struct {
	angle   uint64  // in 2⁻⁶⁴ of a turn, so that differences wrap around by themselves
	inverse float64 // 1/κ
	node    int32
}

// A band holds the nodes of one side whose hidden variables lie within a factor
// of 2, in order of angle.
type band struct {
	sites   []site
	inverse float64 // the least of the sites'
}

func fixedAngle(theta float64) uint64 {
	turns := theta / (2 * math.Pi)
	return uint64((turns-math.Floor(turns))*0x1p63) << 1
}

func bands(nodes Nodes) []band {
	var byOctave [2048][]site
	for node, kappa := range nodes.Kappa {
		if kappa > 0 {
			octave := math.Float64bits(kappa) >> 52
			byOctave[octave] = append(byOctave[octave], site{fixedAngle(nodes.Theta[node]), 1 / kappa, int32(node)})
		}
	}
	var all []band
	for _, sites := range byOctave {
		if sites != nil {
			slices.SortFunc(sites, func(a, b site) int { return cmp.Compare(a.angle, b.angle) })
			all = append(all, band{sites, slices.MinFunc(sites, func(a, b site) int { return cmp.Compare(a.inverse, b.inverse) }).inverse})
		}
	}
	return all
}
