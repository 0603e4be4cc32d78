package centrality

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/metric/internal/linear"
)

// RankOptions are the settings of [BiRank] and [PageRank].
type RankOptions struct {
	// Damping is the share of a score that comes from the neighbors: above 0 and at
	// most 0.9999, with 0 for 0.85. The rest comes from the prior.
	Damping float64

	// Seeds, if there are any, share the whole prior equally. Scores then say how near a node is to them.
	TopSeeds, BottomSeeds []int
}

const (
	defaultDamping = 0.85   // of both methods' papers
	maxDamping     = 0.9999 // bounds the solver's steps, which grow as 1/√(1 − damping)
)

// BiRank is the ranking of He, Gao, Kan and Wang. With S = D^−½ W D^−½, where W holds the weights
// and D the weighted degrees, it is the solution of
//
//	top = d·S·bottom + (1 − d)·top prior,   bottom = d·Sᵀ·top + (1 − d)·bottom prior.
//
// Without seeds, each side's prior is uniform and sums to 1. It favors hubs less than PageRank does.
func BiRank(ctx context.Context, g *bigraph.Graph, options RankOptions) (Scores, error) {
	priors, err := options.priors(g, [2]int{g.NumTop(), g.NumBottom()})
	if err != nil {
		return Scores{}, err
	}
	matrix, _ := linear.Normalized(g)
	return propagate(ctx, matrix, options.damping(), priors)
}

// PageRank is the share of its time that a random walk spends at each node. The walk follows an
// edge, chosen by weight, with probability d, and otherwise jumps to a node drawn from the prior.
// Without seeds the prior is uniform over all nodes. The scores of both sides together sum to 1.
func PageRank(ctx context.Context, g *bigraph.Graph, options RankOptions) (Scores, error) {
	nodes := g.NumTop() + g.NumBottom()
	priors, err := options.priors(g, [2]int{nodes, nodes})
	if err != nil {
		return Scores{}, err
	}
	// Divided by the roots of the degrees, PageRank solves BiRank's equations.
	matrix, roots := linear.Normalized(g)
	for side := range priors {
		floats.Div(priors[side], roots[side])
	}
	s, err := propagate(ctx, matrix, options.damping(), priors)
	if err != nil {
		return Scores{}, err
	}
	floats.Mul(s.Top, roots[bigraph.Top])
	floats.Mul(s.Bottom, roots[bigraph.Bottom])

	// A walk at a node with no edge jumps too, which scales all the scores alike.
	total := floats.Sum(s.Top) + floats.Sum(s.Bottom)
	floats.Scale(1/total, s.Top)
	floats.Scale(1/total, s.Bottom)
	return s, nil
}

func (o RankOptions) damping() float64 { return cmp.Or(o.Damping, defaultDamping) }

// priors checks the options and returns each side's prior. Without seeds, a node's is 1/sharers[side].
func (o RankOptions) priors(g *bigraph.Graph, sharers [2]int) (priors [2][]float64, err error) {
	if !(o.Damping >= 0 && o.Damping <= maxDamping) {
		return priors, fault.Errorf("%v is %v: it must be above 0 and at most %v",
			fault.Setting{Option: "Damping"}, o.Damping, maxDamping)
	}
	allSeeds := len(o.TopSeeds) + len(o.BottomSeeds)
	for side, seeds := range [][]int{o.TopSeeds, o.BottomSeeds} {
		nodes := g.Names(bigraph.Side(side)).Len()
		priors[side] = make([]float64, nodes)
		if allSeeds == 0 {
			floats.AddConst(1/float64(sharers[side]), priors[side])
		}
		for _, seed := range seeds {
			if seed < 0 || seed >= nodes {
				return priors, fmt.Errorf("seed %d is not among the %d %v nodes", seed, nodes, bigraph.Side(side))
			}
			priors[side][seed] += 1 / float64(allSeeds)
		}
	}
	return priors, nil
}

// propagate solves BiRank's equations. Putting the second into the first leaves a symmetric system
// on one side, which conjugate gradients solve in about a quarter of the products of iterating them.
func propagate(ctx context.Context, s *linear.Matrix, damping float64, priors [2][]float64) (Scores, error) {
	// step applies one side's equation.
	step := func(side bigraph.Side, other []float64) []float64 {
		scores := make([]float64, len(priors[side]))
		s.Mul(side, scores, other)
		for node, prior := range priors[side] {
			scores[node] = damping*max(scores[node], 0) + (1-damping)*prior
		}
		return scores
	}
	fromPrior := slices.Clone(priors[bigraph.Bottom])
	floats.Scale(1-damping, fromPrior)
	top, err := linear.Solve(ctx, s.Gram(bigraph.Top), damping*damping, step(bigraph.Top, fromPrior))
	if err != nil {
		return Scores{}, err
	}
	bottom := step(bigraph.Bottom, top)
	return Scores{Top: step(bigraph.Top, bottom), Bottom: bottom}, nil
}

// HITS is Kleinberg's hubs on top and authorities at the bottom: the leading singular vectors of
// the weights, each scaled to a sum of 1. All of the score goes to the component with the largest
// singular value, and most of it to that component's densest part.
func HITS(ctx context.Context, g *bigraph.Graph) (Scores, error) {
	s := Scores{Top: make([]float64, g.NumTop()), Bottom: make([]float64, g.NumBottom())}
	if g.TotalWeight() == 0 {
		return s, nil
	}
	side := bigraph.Top // the smaller, whose vectors the solver keeps
	if g.NumBottom() < g.NumTop() {
		side = bigraph.Bottom
	}
	matrix, ones := linear.Plain(g), slices.Repeat([]float64{1}, len(s.Of(side)))
	_, vector, err := linear.Leading(ctx, matrix.Gram(side), ones)
	if err != nil {
		return Scores{}, err
	}
	floats.Scale(1/floats.Sum(vector), vector) // which also settles its sign
	for node, score := range vector {
		vector[node] = max(score, 0)
	}
	for _, side := range []bigraph.Side{side.Other(), side} {
		scores := s.Of(side)
		matrix.Mul(side, scores, vector)
		floats.Scale(1/floats.Sum(scores), scores)
		vector = scores
	}
	return s, nil
}
