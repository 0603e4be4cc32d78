package tuned

import (
	"math"
	"slices"
	"sort"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/neighbors"
)

// A weightScale says how much liking a weight stands for, where 1 is usual.
//
// Ratings lie on a bounded scale, with most of them near its top, and a low one may
// mean dislike. Counts, such as plays or quantities, have a long tail, and even the
// least is a sign of interest. Which of the two a weight is only sets its liking.
// How much the liking matters is chosen on held-out edges.
type weightScale struct {
	// Good is the upper quartile of the ratings, or 0 if the weights are not ratings.
	Good float32 `json:"good_rating,omitempty"`
	// Unrated is true if so many ratings are 0 that 0 must stand for no rating.
	Unrated bool `json:"zero_is_unrated,omitempty"`
	// Quantiles are those of counts, evenly spaced.
	Quantiles []float32 `json:"quantiles,omitempty"`
}

const (
	sampledWeights = 1 << 16
	quantileCount  = 32
	// goodShare of the highest weight is the least that the upper quartile of ratings reaches.
	// It is 0.8 in MovieLens and MovieTweetings, and under 0.01 for Last.fm's plays and a shop's quantities.
	goodShare = 0.4
	// unratedShare of zeros is far above that of a true lowest rating, which is under 0.01 in both.
	unratedShare = 0.25
	// fairLiking is that of a rating which counts in full when it is held out: 3 stars of 5, or 6 of 10.
	fairLiking = 0.75
	// dislike is the liking at or below which an edge is neither a hit nor a reason: 2 stars of 5, or 4 of 10.
	dislike = 0.5
	// leastLiking keeps a rating of 0 from leaving a node without edges.
	leastLiking = 0.05
)

func newWeightScale(g *bigraph.Graph) weightScale {
	weights := g.Rows().Weights
	var sample []float32
	for i := 0; i < len(weights); i += neighbors.Stride(len(weights), sampledWeights) {
		sample = append(sample, weights[i])
	}
	slices.Sort(sample)
	if len(sample) == 0 || sample[0] == sample[len(sample)-1] {
		return weightScale{}
	}
	zeros := sort.Search(len(sample), func(i int) bool { return sample[i] > 0 })
	positive := sample[zeros:]
	good := positive[len(positive)*3/4]
	if !hasRepeats(g) && good >= goodShare*positive[len(positive)-1] {
		return weightScale{Good: good, Unrated: float64(zeros) > unratedShare*float64(len(sample))}
	}
	var s weightScale
	for i := range quantileCount {
		s.Quantiles = append(s.Quantiles, sample[(2*i+1)*len(sample)/(2*quantileCount)])
	}
	return s
}

// leastRepeats, as a share of all events, are too many to be corrections of ratings, and enough to learn from.
const leastRepeats = 0.02

func hasRepeats(g *bigraph.Graph) bool {
	return float64(g.NumEdges()) < (1-leastRepeats)*float64(len(g.Events().Neighbors))
}

func (s weightScale) flat() bool { return s.Good == 0 && s.Quantiles == nil }

// liking is a rating over a good one, or a count's rank among all, from ½ to 1½. NaN is a usual weight.
func (s weightScale) liking(weight float32) float32 {
	switch {
	case s.flat() || math.IsNaN(float64(weight)) || weight == 0 && s.Unrated:
		return 1
	case s.Good > 0:
		return max(leastLiking, min(weight/s.Good, 1/goodShare))
	}
	below, _ := slices.BinarySearch(s.Quantiles, weight)
	upTo := sort.Search(len(s.Quantiles), func(i int) bool { return s.Quantiles[i] > weight })
	return 0.5 + float32(below+upTo)/float32(2*len(s.Quantiles))
}

// disliked reports whether a weight is a low rating.
func (s weightScale) disliked(weight float32) bool { return s.Good > 0 && s.liking(weight) <= dislike }

// gain is what it is worth to list a held-out edge of this weight.
func (s weightScale) gain(weight float32) float32 {
	if s.Good == 0 {
		return s.liking(weight)
	}
	share := min(1, s.liking(weight)/fairLiking)
	return share * share
}
