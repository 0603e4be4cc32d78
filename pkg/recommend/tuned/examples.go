package tuned

import (
	"context"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
	"github.com/twomode-go/twomode/pkg/progress"
)

// nextWeight is that of a top node's own last events, beside the latest of the log. Much less
// lost a third of the NDCG on each user's last rating in movietweetings, and gained nothing by time.
const nextWeight = 0.7

// An example is the head of one list, with some held-out edge in it.
type example struct {
	features linalg.Matrix // a row for each candidate, the hits first
	gains    []float32     // of each hit, over the most that a list could gain
}

// tops lists the top nodes that have held-out edges, and that takes accepts.
func (f *fold) tops(takes func(top int) bool) []int32 {
	return slices.DeleteFunc(f.train.TopNodes(), func(top int32) bool {
		held := f.held.Degree(int(top)) > 0 || f.next != nil && f.next.Degree(int(top)) > 0
		return !held || !takes(int(top))
	})
}

// examples describes the heads of the top nodes that takes accepts, beside their held-out edges.
func (f *fold) examples(ctx context.Context, takes func(top int) bool, report progress.Func) ([]example, error) {
	tops := f.tops(takes)
	examples, done := make([]example, len(tops)), report.Counter("tuning", len(tops))
	order := f.index.cacheOrder(tops)
	err := parallel.For(ctx, len(tops), 32, func(_, lo, hi int) {
		for _, i := range order[lo:hi] {
			if top := int(tops[i]); f.held.Degree(top) > 0 {
				examples[i] = f.index.example(top, f.held, 1)
			} else {
				examples[i] = f.index.example(top, f.next, nextWeight)
			}
		}
		done.Add(hi - lo)
	})
	return slices.DeleteFunc(examples, func(e example) bool { return e.gains == nil }), err
}

// example has no gains unless the head holds both a hit and a miss.
func (x *index) example(top int, held *bigraph.Graph, weight float32) example {
	w := x.open(ranking.HistoryOf(x.graph, top))
	defer w.close()
	w.walk()
	w.chooseHead()

	truth := ranking.HistoryOf(held, top)
	var hits, misses []int32
	var gains, all []float32
	for edge, bottom := range truth.Bottoms {
		gain := x.Weights.gain(truth.Weights[edge])
		all = append(all, gain)
		if slot := w.slots[bottom]; slot != 0 {
			hits, gains = append(hits, int32(slot-1)), append(gains, gain)
		}
	}
	if len(hits) == 0 || len(hits) == len(w.head) {
		return example{}
	}
	for candidate := range int32(len(w.head)) {
		if !slices.Contains(hits, candidate) {
			misses = append(misses, candidate)
		}
	}
	kernel.Scale(weight/idealGain(all), gains, gains)
	features := w.describe()
	byCandidate := w.matrix(leftBuffer, features.Cols, features.Rows)
	kernel.Transpose(byCandidate.Data, byCandidate.Cols, features.Data, features.Cols, features.Rows, features.Cols)
	return example{linalg.Pick(byCandidate, append(hits, misses...)), gains}
}

// idealGain is NDCG's denominator, or 1 if that is less. It sorts gains.
func idealGain(gains []float32) (ideal float32) {
	slices.Sort(gains)
	slices.Reverse(gains)
	for place, gain := range gains[:min(len(gains), eval.DefaultN)] {
		ideal += gain / float32(math.Log2(float64(place+2)))
	}
	return max(1, ideal)
}
