// Package skipgram learns vectors by logistic SGD with negative sampling
// (Mikolov et al., NIPS 2013).
//
// A [Model] takes single steps, [Run] spreads them over the cores without locks,
// and [Train] is the loop over a corpus of walks.
package skipgram

import (
	"context"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/sample"
	"github.com/twomode-go/twomode/pkg/progress"
)

// Vectors holds a vector for each node, padded with zeros to whole cache lines.
type Vectors struct {
	padded linalg.Matrix
	dim    int
}

// Zeros returns vectors of zeros.
func Zeros(nodes, dim int) Vectors {
	return Vectors{linalg.NewMatrix(nodes, linalg.RoundUp(dim)), dim}
}

// Random returns vectors whose elements are uniform on ±1/(2 dim). It stops drawing once ctx is done.
func Random(ctx context.Context, nodes, dim int, s *sample.Source) Vectors {
	v := Zeros(nodes, dim)
	for node := 0; node < nodes && ctx.Err() == nil; node++ {
		row := v.Row(node)
		for i := range row {
			row[i] = (s.Float32() - 0.5) / float32(dim)
		}
	}
	return v
}

// Row is a view of one node's vector.
func (v Vectors) Row(node int) []float32 { return v.padded.Row(node)[:v.dim] }

// Matrix returns the vectors without the padding: a copy, if there is any.
func (v Vectors) Matrix() linalg.Matrix {
	if v.padded.Cols == v.dim {
		return v.padded
	}
	m := linalg.NewMatrix(v.padded.Rows, v.dim)
	for node := range m.Rows {
		copy(m.Row(node), v.Row(node))
	}
	return m
}

// Targets are the nodes that a step learns from: first the one that was seen,
// and then the negative samples.
type Targets = kernel.Targets

// Sampled returns the Targets of a seen node, with negatives drawn from noise.
func Sampled(s *sample.Source, seen int32, noise sample.Table) Targets {
	targets := Targets{seen}
	for i := 1; i < len(targets); i++ {
		targets[i] = noise.Draw(s)
	}
	return targets
}

// Alone returns the Targets of a seen node with no negatives.
func Alone(seen int32) Targets { return Targets{seen, seen, seen, seen, seen, seen} }

// A Model scores an input and a target node by σ(In[input]·Out[target]). In and
// Out may be the same.
type Model struct {
	In, Out Vectors
	Decay   float32 // the weight of the L2 penalty on the vectors that a step touches
}

// Step raises the score of each input with the first target, and lowers it with
// the others. A negative sample that equals the first target is left out.
func (m *Model) Step(inputs []int32, targets Targets, rate float32) {
	var rates [8]float32
	for i, target := range targets {
		if i == 0 || target != targets[0] {
			rates[i] = rate
		}
	}
	kernel.Contrast(m.In.padded.Data, m.Out.padded.Data, m.In.padded.Cols, inputs, targets, rates, 1-rate*m.Decay)
}

// A Schedule is a run of SGD whose rate falls in a straight line to nothing.
type Schedule struct {
	Steps    int
	Rate     float32
	Seed     uint64
	Progress progress.Func
}

// Run calls body on all cores with ranges of steps, each with its own random
// stream and rate. The calls share vectors without locks (Recht et al., Hogwild!,
// NIPS 2011), so only a run on one thread can be repeated.
func Run(ctx context.Context, schedule Schedule, body func(s *sample.Source, rate float32, lo, hi int)) error {
	const leastRanges, mostSteps = 1024, 1024 // the rate is constant within a range, so they must be many
	grain := max(1, min(schedule.Steps/leastRanges, mostSteps))
	counter := schedule.Progress.Counter("training", schedule.Steps)
	return parallel.For(ctx, schedule.Steps, grain, func(_, lo, hi int) {
		rate := schedule.Rate * float32(schedule.Steps-lo) / float32(schedule.Steps)
		unsynchronized(func() { body(sample.NewSource(schedule.Seed, 1+lo), rate, lo, hi) })
		counter.Add(hi - lo)
	})
}

// A Corpus is a set of walks that are made when they are needed.
type Corpus struct {
	Walks, Length int
	Walk          func(i int, walk []int32) // fills in walk number i
}

// Train learns to predict each node of each walk from the nodes within a distance
// drawn from 1 to window, and returns the input vectors. It takes a step a walk. The
// nodes of a window share their negative samples (Ji et al., 2016).
func Train(
	ctx context.Context, corpus Corpus, noise sample.Table, dim, window int, schedule Schedule,
) (linalg.Matrix, error) {
	nodes := len(noise)
	schedule.Steps = corpus.Walks
	model := Model{In: Random(ctx, nodes, dim, sample.NewSource(schedule.Seed, 0)), Out: Zeros(nodes, dim)}
	err := Run(ctx, schedule, func(s *sample.Source, rate float32, lo, hi int) {
		walk := make([]int32, corpus.Length)
		var inputs []int32
		for i := lo; i < hi && ctx.Err() == nil; i++ {
			corpus.Walk(i, walk)
			for at, node := range walk {
				inputs = Around(inputs[:0], walk, at, 1+s.IntN(window))
				model.Step(inputs, Sampled(s, node, noise), rate)
			}
		}
	})
	if err != nil {
		return linalg.Matrix{}, err
	}
	return model.In.Matrix(), nil
}

// Around appends to dst the nodes of walk within reach of position at.
func Around(dst, walk []int32, at, reach int) []int32 {
	dst = append(dst, walk[max(0, at-reach):at]...)
	return append(dst, walk[at+1:min(len(walk), at+1+reach)]...)
}
