package baseline

import (
	"cmp"
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/internal/autodiff"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/sample"
)

// Training are the settings of the methods that learn by Adam. A field left at 0
// takes the default that the method's comment gives.
//
// Fit holds out a tenth of the edges of up to 2,000 top nodes, and measures NDCG on
// them every ten steps. When that has stopped rising it goes back to the best
// weights, and takes a fifth as many steps again on all the edges, at a falling rate.
// A graph of under about 300 edges is too small for that, and gets 100 steps.
//
// All of these methods depart from their papers in the size of a batch. A step of
// a graph network costs a pass over the whole graph, so a few hundred large steps
// at a high rate stand in for the papers' many thousands of small ones.
type Training struct {
	Rate     float64 // Adam's learning rate
	Penalty  float64 // the weight of the L2 penalty on the vectors of a batch's nodes
	Batch    int     // edges a step; the default is a share of the edges, and at least 4,096 or all
	Steps    int     // the most steps before the last stretch; 0 means 500
	Patience int     // steps without a better NDCG before stopping
}

// The schedule that [Training] describes.
const (
	defaultSteps     = 500
	checkEvery       = 10    // steps between validations
	minGain          = 1.002 // the factor by which NDCG must rise to count as better, so that a plateau ends the search
	leastHeldOut     = 30    // edges; fewer measure only noise
	unvalidatedSteps = 100   // taken if there are fewer
	finalPart        = 5     // the run on all edges takes one step for this many of the search
	leastBatch       = 4096  // edges; a smaller step costs as much, as it still passes over the whole graph
)

// A network is a model on one graph.
type network struct {
	loss     func(t *autodiff.Tape, b *batch)
	scorer   func(t *autodiff.Tape) embedding.Vectorizer
	pretrain func() error // sets weights before the first step; may be nil
}

// A builder makes a network, whose weights have the same shapes for any edges.
type builder func(p *autodiff.Params, g *bigraph.Graph, n nodes) (network, error)

// A trainer is Training with no field left at 0.
type trainer struct {
	Options
	Training
	defaults
}

// defaults are one method's values for the fields of Training.
type defaults struct {
	rate, penalty   float64
	parts, patience int  // a batch is one of so many parts of the edges
	byTop           bool // whether a batch has as many edges of each top node
	costlyScores    bool // whether a score is more than a dot product
}

func (t Training) trainer(o Options, g *bigraph.Graph, d defaults) trainer {
	return trainer{Options: o, defaults: d, Training: Training{
		Rate:     cmp.Or(t.Rate, d.rate),
		Penalty:  cmp.Or(t.Penalty, d.penalty),
		Batch:    cmp.Or(t.Batch, max(min(g.NumEdges(), leastBatch), g.NumEdges()/d.parts)),
		Steps:    cmp.Or(t.Steps, defaultSteps),
		Patience: max(checkEvery, cmp.Or(t.Patience, d.patience)),
	}}
}

// steps is the number of steps to expect of a method that usually takes usual.
func (t Training) steps(usual float64) float64 {
	most := float64(cmp.Or(t.Steps, defaultSteps))
	return min(most, usual*max(1, most/defaultSteps))
}

func (t trainer) fit(ctx context.Context, g *bigraph.Graph, build builder) (embedding.Scorer, error) {
	const tables = 24 // the weights, Adam's state and the tape
	batchBytes := 4 * float64(t.dim()) * float64(t.Batch)
	if err := memory.Check("training", tables*tableBytes(g, t.dim())+batchBytes); err != nil {
		return nil, err
	}
	tape := autodiff.NewTape(ctx, sample.NewSource(t.Seed, 1))
	steps := min(t.Steps, unvalidatedSteps)
	var earlier *autodiff.Params
	if validation := eval.NewValidation(g, t.validation(g)); validation.Test.NumEdges() >= leastHeldOut {
		first, err := t.start(ctx, tape, validation.Train, build, nil)
		if err != nil {
			return nil, err
		}
		best, err := t.search(ctx, first, validation)
		if err != nil {
			return nil, err
		}
		earlier, steps = first.params, 1+best/finalPart
	}
	last, err := t.start(ctx, tape, g, build, earlier)
	if err != nil {
		return nil, err
	}
	for step := range steps {
		if err := last.step(t.Rate * float64(steps-step) / float64(steps)); err != nil {
			return nil, err
		}
		t.Progress.Report("training on all edges", step+1, steps)
	}
	return last.result(ctx)
}

// validation asks for fewer top nodes where scoring every pair would cost more than training.
func (t trainer) validation(g *bigraph.Graph) eval.ValidationOptions {
	const leastUsers, mostUsers, mostCostlyPairs = 400, 2000, 8_000_000
	users := mostUsers
	if t.costlyScores {
		users = min(max(leastUsers, mostCostlyPairs/g.NumBottom()), mostUsers)
	}
	return eval.ValidationOptions{Users: users, Seed: t.Seed}
}

// search trains until the validation score stops rising. It keeps the best
// weights, and returns the number of steps that led to them.
func (t trainer) search(ctx context.Context, r *run, validation *eval.Validation) (int, error) {
	best, bestScore := 0, -1.0
	for step := 1; step <= min(t.Steps, best+t.Patience); step++ {
		if err := r.step(t.Rate); err != nil {
			return 0, err
		}
		t.Progress.Report("training", step, min(t.Steps, best+t.Patience))
		if step%checkEvery != 0 && step != t.Steps {
			continue
		}
		scorer, err := r.result(ctx)
		if err != nil {
			return 0, err
		}
		metrics, err := eval.Rank(ctx, scorer, validation.Split, eval.RankOptions{})
		if err != nil {
			return 0, err
		}
		if metrics.NDCG > bestScore*minGain {
			best, bestScore = step, metrics.NDCG
			r.params.Keep()
		}
	}
	return best, nil
}

// A run is a network in training.
type run struct {
	network
	tape   *autodiff.Tape
	params *autodiff.Params
	batch  *batch
}

// start builds a network on g, which goes on from the earlier weights unless they are nil.
func (t trainer) start(
	ctx context.Context, tape *autodiff.Tape, g *bigraph.Graph, build builder, earlier *autodiff.Params,
) (*run, error) {
	n, params := join(ctx, g), autodiff.NewParams(ctx, sample.NewSource(t.Seed, 0))
	net, err := build(params, g, n)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	switch {
	case earlier != nil:
		params.Resume(earlier)
	case net.pretrain != nil:
		err = net.pretrain()
	}
	return &run{net, tape, params, newBatch(n, t)}, err
}

func (r *run) step(rate float64) error {
	r.tape.Reset(true)
	r.batch.draw()
	r.loss(r.tape, r.batch)
	r.tape.Backward()
	return r.params.Adam(float32(rate))
}

// result is the network's Scorer, which lasts until the next step.
func (r *run) result(ctx context.Context) (embedding.Scorer, error) {
	r.tape.Reset(false)
	scorer := r.scorer(r.tape)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if vectors := scorer.Vectors(); !bounded(vectors.Top.Data) || !bounded(vectors.Bottom.Data) {
		return nil, errDiverged
	}
	return scorer, nil
}

// ranking is the network that scores by the dot product of encode's vectors, and
// minimizes −log σ(u·v − u·v′), for an edge (u, v) and a non-edge (u, v′), plus
// the penalty on the table that encode starts from.
func ranking(n nodes, table *autodiff.Var, encode func(t *autodiff.Tape) *autodiff.Var) network {
	return network{
		loss: func(t *autodiff.Tape, b *batch) {
			vectors, negatives := encode(t), b.negatives(b.tops)
			seen, unseen := t.Dots(vectors, b.tops, vectors, b.bottoms), t.Dots(vectors, b.tops, vectors, negatives)
			t.Logistic(t.Blend(1, seen, -1, unseen), 1, 1)
			t.Penalize(table, b.penalty, b.tops, b.bottoms, negatives)
		},
		scorer: func(t *autodiff.Tape) embedding.Vectorizer { return n.split(encode(t).Matrix) },
	}
}

// layered sets a table and the output of each layer side by side.
func layered(
	t *autodiff.Tape, table *autodiff.Var, layers int, layer func(i int, x *autodiff.Var) *autodiff.Var,
) *autodiff.Var {
	outputs := []*autodiff.Var{table}
	for i := range layers {
		outputs = append(outputs, layer(i, outputs[i]))
	}
	return t.Concat(outputs...)
}

// several returns n results of f.
func several[T any](n int, f func() T) []T {
	items := make([]T, n)
	for i := range items {
		items[i] = f()
	}
	return items
}
