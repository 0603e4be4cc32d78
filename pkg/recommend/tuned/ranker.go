package tuned

import (
	"context"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/autodiff"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
	"github.com/twomode-go/twomode/pkg/internal/sample"
)

const hiddenWidth = 48

// A ranker is a network of one hidden layer, from a candidate's features to its merit.
type ranker struct {
	weights    linalg.Matrix // features × hidden
	bias, tail []float32
}

func (r *ranker) merits(features linalg.Matrix) []float32 {
	hidden, merits := linalg.NewMatrix(features.Rows, len(r.bias)), make([]float32, features.Rows)
	for i := range merits {
		copy(hidden.Row(i), r.bias)
	}
	linalg.MulAdd(hidden, features, r.weights)
	kernel.Gate(hidden.Data, hidden.Data, hidden.Data, 0)
	for i := range merits {
		merits[i] = kernel.Dot(hidden.Row(i), r.tail)
	}
	return merits
}

// A lesson is the head of one list, with some held-out edge in it.
type lesson struct {
	features linalg.Matrix
	truth
}

// learnRanker returns nil if there is too little to learn from, or if the ranker
// does no better than the filter on lessons that it was not taught.
func (t *tuner) learnRanker(ctx context.Context, v *sieve, tops []int32) (*ranker, error) {
	const leastLessons = 300
	if !t.terms.Walks || len(tops) < leastLessons {
		return nil, nil
	}
	d, lessons := newDescriber(v), make([]lesson, len(tops))
	err := t.sift(ctx, v, tops, func(i int, q query, scores []float32, w walked) {
		head := ranking.Best(scores, headLength, q.bottoms, nil)
		if found := t.truthOf(tops[i], ranking.NodesOf(head)); len(head) == headLength && len(found.hits) > 0 {
			lessons[i] = lesson{d.describe(q, head, w), found}
		}
	})
	if lessons = slices.DeleteFunc(lessons, func(l lesson) bool { return l.hits == nil }); err != nil || len(lessons) < leastLessons {
		return nil, err
	}

	// The last lessons are those least likely to have helped choose the filter.
	cut := len(lessons) - min(1500, len(lessons)/4)
	taught, exam := lessons[:cut], lessons[cut:]
	r, err := t.train(ctx, taught)
	if err != nil {
		return nil, err
	}
	asFiltered := make([]float32, headLength)
	for place := range asFiltered {
		asFiltered[place] = float32(-place)
	}
	var gain float64
	for _, l := range exam {
		gain += l.worth(r.merits(l.features)) - l.worth(asFiltered)
	}
	if !(gain > 0) {
		return nil, nil
	}
	return r, nil
}

// train minimizes the cross-entropy between the softmax of each lesson's merits and its gains.
func (t *tuner) train(ctx context.Context, lessons []lesson) (*ranker, error) {
	const epochs, together, rate = 8, 32, 0.01
	source := sample.NewSource(t.Seed, 0)
	params, tape := autodiff.NewParams(ctx, source), autodiff.NewTape(ctx, source)
	weights, bias, tail := params.Dense(featureCount, hiddenWidth), params.New(1, hiddenWidth, 0), params.New(hiddenWidth, 1, 0.05)
	shifts, scales := standardization(lessons)
	features, targets := linalg.NewMatrix(together*headLength, featureCount), linalg.NewMatrix(together, headLength)

	lessons = slices.Clone(lessons)
	batches := len(lessons) / together
	for step := range epochs * batches {
		if step%batches == 0 {
			sample.Shuffle(source, lessons)
			t.Progress.Report("learning to rank", step/batches, epochs)
		}
		clear(targets.Data)
		for i, l := range lessons[step%batches*together:][:together] {
			standard := features.Slice(i*headLength, (i+1)*headLength).Data
			kernel.Blend(standard, l.features.Data, shifts, 1, 1)
			kernel.Multiply(scales, standard)
			for j, hit := range l.hits {
				targets.Row(i)[hit] = l.gains[j]
			}
		}
		tape.Reset(true)
		merits := tape.Mul(tape.ReLU(tape.AddRow(tape.Mul(tape.Constant(features), weights), bias), 0), tail)
		tape.Listwise(tape.Reshape(merits, headLength), targets)
		tape.Backward()
		if err := params.Adam(rate * (1 - float32(step)/float32(epochs*batches))); err != nil {
			return nil, err
		}
	}

	// The standardization moves into the first layer.
	linalg.ScaleRows(weights.Matrix, weights.Matrix, scales[:featureCount])
	for feature, shift := range shifts[:featureCount] {
		kernel.Axpy(shift, weights.Row(feature), bias.Data)
	}
	return &ranker{weights.Matrix, bias.Data, tail.Data}, nil
}

// standardization returns what gives each feature mean 0 and variance 1, repeated for a whole lesson.
func standardization(lessons []lesson) (shifts, scales []float32) {
	var sums, squares [featureCount]float64
	lessons = lessons[:min(len(lessons), 1000)]
	for _, l := range lessons {
		for i, value := range l.features.Data {
			sums[i%featureCount] += float64(value)
			squares[i%featureCount] += float64(value) * float64(value)
		}
	}
	n := float64(len(lessons) * headLength)
	for feature, sum := range sums {
		shifts = append(shifts, float32(-sum/n))
		scales = append(scales, float32(1/math.Sqrt(1e-4+squares[feature]/n-sum*sum/(n*n))))
	}
	return slices.Repeat(shifts, headLength), slices.Repeat(scales, headLength)
}
