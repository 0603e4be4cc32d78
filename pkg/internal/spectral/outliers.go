package spectral

import (
	"context"
	"math"

	"github.com/twomode-go/twomode/pkg/cluster"
)

// A weight is an outlier if it is over 2⁶ times the power of two above the 90th percentile.
// The largest play count of lastfm-2k is about three times that, and a code such as
// 99999999 for a missing value is far more.
const (
	usualShare     = 0.9
	outlierOctaves = 6
)

// The layout of a float32.
const octaves, mantissaBits, bias = 256, 23, 127

// tallyOctaves counts the rank's own weights by their exponent, and then sums them likewise.
// It returns nil if their range is too narrow for an outlier.
func (e *edges) tallyOctaves(ctx context.Context, weights weightRange) []float64 {
	if weights.most <= weights.least*(1<<outlierOctaves) {
		return nil
	}
	tally := make([]float64, 2*octaves)
	counts, sums := tally[:octaves], tally[octaves:]
	e.eachRow(ctx, func(_ int, _ []int32, row []float32) {
		for _, weight := range row {
			weight = max(weight, weights.least)
			octave := uint8(math.Float32bits(weight) >> mantissaBits)
			counts[octave]++
			sums[octave] += float64(weight)
		}
	})
	return tally
}

// winsorizedTotal sums the weights of all ranks' tallies, with each outlier counted as the least weight
// that is one. It returns 0 if there is no outlier.
func (e *edges) winsorizedTotal(tally []float64, weights weightRange) float64 {
	if tally == nil {
		return 0
	}
	e.team.Reduce(cluster.Sum, tally)
	counts, sums := tally[:octaves], tally[octaves:]

	usual := 0 // the octaves below this one hold the usual weights
	for below := 0.0; usual < octaves && below < usualShare*float64(e.graph.NumEdges()); usual++ {
		below += counts[usual]
	}
	limit, total := math.Ldexp(1, usual+outlierOctaves-bias), 0.0
	if float64(weights.most) <= limit {
		return 0
	}
	for octave, sum := range sums {
		total += min(sum, counts[octave]*limit)
	}
	return total
}
