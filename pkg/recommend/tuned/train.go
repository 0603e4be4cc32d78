package tuned

import (
	"context"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/neighbors"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/sample"
)

// The sizes and rates of training. Twice the units, epochs or group gained under 0.5% on validation edges of gowalla.
const (
	hiddenUnits = 48
	groupSize   = 48 // candidates drawn from an example in a step
	batchSize   = 32 // examples in a step
	shardSize   = 16 // examples of a batch that one thread takes
	epochs      = 12
	learnRate   = 0.01
	weightDecay = 60  // for an epoch, times the rate
	outputScale = 0.2 // of the first output weights, so that training starts from nearly even chances
)

// A network is a ranker's weights, or their gradient, in one slice.
type network struct {
	all     []float32
	weights linalg.Matrix // features × hidden units
	output  []float32
}

func newNetwork(features int) network {
	all := linalg.NewMatrix(features+1, hiddenUnits)
	return network{all.Data, all.Slice(0, features), all.Row(features)}
}

// A shard adds up the gradient of some examples.
type shard struct {
	source           *sample.Source
	gradient         network
	features, hidden linalg.Matrix // a row for each candidate of a group
	slopes           linalg.Matrix // of the loss, by candidate and hidden unit
	gains, chances   []float32
}

// train minimizes the cross-entropy between the softmax of each example's merits and its gains, by AdamW.
func (m Method) train(ctx context.Context, examples []example) (*ranker, error) {
	count := examples[0].features.Cols
	shifts, scales := standardization(examples)
	shifts[0], scales[0] = 0, 1 // the constant feature
	groupShifts, groupScales := slices.Repeat(shifts, groupSize), slices.Repeat(scales, groupSize)

	net := newNetwork(count)
	linalg.Randomize(linalg.Matrix{Rows: count + 1, Cols: hiddenUnits, Data: net.all}, m.Seed)
	kernel.Scale(float32(math.Sqrt(6/float64(count+hiddenUnits))), net.all, net.all) // as by Glorot and Bengio
	kernel.Scale(outputScale, net.output, net.output)
	mean, square := make([]float32, len(net.all)), make([]float32, len(net.all))
	shards := make([]shard, batchSize/shardSize)
	for i := range shards {
		shards[i] = shard{
			sample.NewSource(m.Seed, i), newNetwork(count), linalg.NewMatrix(groupSize, count),
			linalg.NewMatrix(groupSize, hiddenUnits), linalg.NewMatrix(groupSize, hiddenUnits),
			make([]float32, groupSize), make([]float32, groupSize),
		}
	}

	examples = slices.Clone(examples)
	batches := len(examples) / batchSize
	steps := epochs * batches
	for step := range steps {
		if step%batches == 0 {
			sample.Shuffle(shards[0].source, examples)
			m.Progress.Report("learning to rank", step, steps)
		}
		batch := examples[step%batches*batchSize:][:batchSize]
		err := parallel.For(ctx, batchSize, shardSize, func(_, lo, hi int) {
			s := &shards[lo/shardSize]
			for _, e := range batch[lo:hi] {
				s.draw(e)
				kernel.Axpy(1, groupShifts, s.features.Data)
				kernel.Multiply(groupScales, s.features.Data)
				s.addGradient(net)
			}
		})
		if err != nil {
			return nil, err
		}
		gradient := shards[0].gradient.all
		for _, s := range shards[1:] {
			kernel.Axpy(1, s.gradient.all, gradient)
			clear(s.gradient.all)
		}
		rate := learnRate * (1 - float32(step)/float32(steps))
		kernel.Adam(net.all, gradient, mean, square, rate*adamCorrection(step+1))
		// Fewer examples need a stronger pull toward 0.
		kernel.Scale(1-rate*weightDecay/float32(batches), net.all, net.all)
	}

	// The standardization moves into the weights.
	linalg.ScaleRows(net.weights, net.weights, scales)
	for feature, shift := range shifts {
		kernel.Axpy(shift, net.weights.Row(feature), net.weights.Row(0))
	}
	return &ranker{linalg.Transposed(net.weights), net.output}, nil
}

// adamCorrection makes up for moving averages that start at 0.
func adamCorrection(steps int) float32 {
	filled := func(decay float64) float64 { return 1 - math.Pow(decay, float64(steps)) }
	return float32(math.Sqrt(filled(kernel.AdamSquareDecay)) / filled(kernel.AdamMeanDecay))
}

// draw fills the group with some of an example's hits and a sample of its other candidates.
func (s *shard) draw(e example) {
	clear(s.gains)
	hits, others := len(e.gains), e.features.Rows-len(e.gains)
	taken, offset := min(hits, groupSize/4), s.source.IntN(hits)
	for i := range taken {
		hit := (offset + i*hits/taken) % hits
		copy(s.features.Row(i), e.features.Row(hit))
		s.gains[i] = e.gains[hit] * float32(hits) / float32(taken)
	}
	// The others are in the first stage's order, so an even spacing is a stratified sample.
	rest := groupSize - taken
	offset = s.source.IntN(others)
	for i := range rest {
		copy(s.features.Row(taken+i), e.features.Row(hits+(offset+i*others)/rest))
	}
}

// addGradient takes the group forward and back. The loss's slope at a merit is its chance
// times the group's total gain, less its own gain.
func (s *shard) addGradient(net network) {
	clear(s.hidden.Data)
	linalg.MulAdd(s.hidden, s.features, net.weights)
	kernel.Gate(s.hidden.Data, s.hidden.Data, s.hidden.Data, 0)
	var total float32
	for i, gain := range s.gains {
		s.chances[i] = kernel.Dot(s.hidden.Row(i), net.output)
		total += gain
	}
	for i, chance := range softmax(s.chances) {
		slope := total*chance - s.gains[i]
		kernel.Axpy(slope, s.hidden.Row(i), s.gradient.output)
		kernel.Scale(slope, net.output, s.slopes.Row(i))
	}
	kernel.Gate(s.slopes.Data, s.slopes.Data, s.hidden.Data, 0)
	linalg.TransposedMulAdd(s.gradient.weights, s.features, s.slopes)
}

// standardization returns what to add to each feature, and then to multiply it by, for mean 0 and variance 1.
// A feature that never varies gets the scale 0, as nothing can be learned of it.
func standardization(examples []example) (shifts, scales []float32) {
	const sampled, leastVariance = 1000, 1e-6
	count, rows := examples[0].features.Cols, 0.0
	sums, squares := make([]float64, count), make([]float64, count)
	for i := 0; i < len(examples); i += neighbors.Stride(len(examples), sampled) {
		features := examples[i].features
		for row := range features.Rows {
			for feature, value := range features.Row(row) {
				sums[feature] += float64(value)
				squares[feature] += float64(value) * float64(value)
			}
		}
		rows += float64(features.Rows)
	}
	shifts, scales = make([]float32, count), make([]float32, count)
	for feature, sum := range sums {
		mean := sum / rows
		shifts[feature] = float32(-mean)
		if variance := squares[feature]/rows - mean*mean; variance > leastVariance {
			scales[feature] = float32(1 / math.Sqrt(variance+1e-3))
		}
	}
	return shifts, scales
}
