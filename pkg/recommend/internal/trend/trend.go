// Package trend counts events with more weight on the recent ones. Times may be in any unit.
package trend

import (
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/neighbors"
)

const (
	// sampledTimes place a quantile to about a thousandth of the events.
	sampledTimes = 1 << 16
	// lateShare of the events may have times that are wrong and far in the future, and do no harm.
	lateShare = 0.001
	// recentShare of the events is what validation holds out.
	recentShare = 0.1
)

// Clock returns the time at which a log ends, and the time that its latest tenth
// spans. The horizon is 0 if the graph has no times, or if they are all the same.
func Clock(g *bigraph.Graph) (now, horizon float64) {
	times := g.Events().Times
	var sample []float64
	for i := 0; i < len(times); i += neighbors.Stride(len(times), sampledTimes) {
		if !math.IsInf(times[i], 0) {
			sample = append(sample, times[i])
		}
	}
	if len(sample) == 0 {
		return 0, 0
	}
	slices.Sort(sample)
	before := func(share float64) int { return len(sample) - 1 - int(share*float64(len(sample))) }
	now = sample[before(lateShare)]
	firstNow, _ := slices.BinarySearch(sample, now)
	if firstNow == 0 {
		return now, 0
	}
	return now, min(now-sample[min(firstNow-1, before(recentShare))], math.MaxFloat64/1024)
}

// HalfLives are those worth trying, the likeliest first.
func HalfLives(horizon float64) []float64 {
	return []float64{
		horizon, horizon / 2, horizon / 4, horizon / 8, horizon / 16, 2 * horizon, 4 * horizon, 16 * horizon,
	}
}

// mostHalvings keeps old events in float32's range, so that they still order the nodes with no recent one.
const mostHalvings = 40

// Decay is 2^−(age/halfLife), and 1 for an age below 0.
func Decay(age, halfLife float64) float32 {
	return float32(math.Exp2(-max(0, min(age/halfLife, mostHalvings))))
}

// Decayed scores each bottom node by the sum of its edges' decays, each at the pair's latest event.
func Decayed(g *bigraph.Graph, halfLife float64) []float32 {
	now, _ := Clock(g)
	events, sums := g.Events(), make([]float64, g.NumBottom())
	for top := range g.NumTop() {
		latest := math.Inf(-1)
		for event, end := events.Offsets[top], events.Offsets[top+1]; event < end; event++ {
			bottom := events.Neighbors[event]
			latest = max(latest, events.Times[event])
			if event+1 == end || events.Neighbors[event+1] != bottom {
				sums[bottom] += float64(Decay(now-latest, halfLife))
				latest = math.Inf(-1)
			}
		}
	}
	scores := make([]float32, len(sums))
	for bottom, sum := range sums {
		scores[bottom] = float32(sum)
	}
	return scores
}

// Scorer gives every top node the scores of [Decayed].
func Scorer(g *bigraph.Graph, halfLife float64) *embedding.Embedding {
	return &embedding.Embedding{
		Top:    embedding.Matrix{Rows: g.NumTop(), Cols: 1, Data: slices.Repeat([]float32{1}, g.NumTop())},
		Bottom: embedding.Matrix{Rows: g.NumBottom(), Cols: 1, Data: Decayed(g, halfLife)},
	}
}
