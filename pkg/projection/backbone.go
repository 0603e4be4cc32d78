package projection

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/wedge"
)

// A Backbone names the null model that a pair's common neighbors are tested
// against. Every pair of top nodes is one test, whether or not it has a common
// neighbor, and Benjamini and Hochberg's rule sets the threshold. Nodes without
// an edge are not counted, on either side.
type Backbone string

const (
	// Hypergeometric lets each top node keep its degree and pick its neighbors
	// uniformly. It takes a popular bottom node for as rare as any other.
	Hypergeometric Backbone = "hypergeometric"

	// Configuration is the bipartite configuration model (BiCM), in which the nodes
	// of both sides keep their degrees on average.
	Configuration Backbone = "bicm"

	// Curveball keeps the degrees of both sides exactly, and is also called the fixed degree
	// sequence model. It has no formula, so its p-values come from [Options.Samples] randomized networks.
	Curveball Backbone = "curveball"
)

func (b Backbone) setting() fault.Setting { return fault.Setting{Option: "Backbone", Value: string(b)} }

func (b Backbone) check() error {
	if b != "" && b != Hypergeometric && b != Configuration && b != Curveball {
		return fmt.Errorf("there is no backbone %q: use %s, %s or %s", b, Configuration, Curveball, Hypergeometric)
	}
	return nil
}

// minPValue is the smallest p-value reported. Smaller ones would cost longer sums, and tell no more.
const minPValue = 1e-30

// A backbone is the outcome of all the tests.
type backbone struct {
	wedge.Classes
	critical []int32 // for each two classes, the smallest m that is significant
	least    int     // of those
	links    float64

	outcomes   [][]outcome // the significant ones, by class a, in order of class b and then of falling m
	unresolved int         // pairs that the samples were too few to test
}

// An outcome is shared by all the pairs of classes a and b with m common neighbors.
type outcome struct {
	p       float64
	pairs   int64
	a, b, m int32
}

// newNulls prepares the null model, and returns a function that gives each goroutine its own view of it.
// The counts are nil unless it is sampled. Probabilities below negligible may be taken for 0.
func newNulls(ctx context.Context, g *bigraph.Graph, top wedge.Classes, negligible float64,
	options Options,
) (func() null, *sampledCounts, error) {
	bottom := wedge.DegreeClasses(g.Transpose())
	switch options.Backbone {
	case Configuration:
		probabilities, err := edgeProbabilities(ctx, top, bottom)
		return func() null {
			return &configuration{probabilities: probabilities, bottom: bottom.Members, negligible: negligible}
		}, nil, err
	case Curveball:
		counts, err := sampleCounts(ctx, g, top, options)
		return func() null { return &fixedDegrees{sampledCounts: counts} }, counts, err
	default:
		return func() null {
			return &hypergeometric{degrees: top.Degrees, bottoms: bottom.Nodes, negligible: negligible}
		}, nil, nil
	}
}

func newBackbone(ctx context.Context, g *bigraph.Graph, options Options) (*backbone, error) {
	index := wedge.NewIndex(g, wedge.Query{Least: max(options.MinCommon, 2), Full: true})
	if err := cmp.Or(options.checkWork(index), options.checkSamplingWork(g)); err != nil {
		return nil, err
	}
	top := wedge.DegreeClasses(g)
	rate := cmp.Or(options.FalseDiscovery, defaultFalseDiscovery)
	step := rate / max(1, pairs(top.Nodes)) // the r-th smallest p-value is held against r·step

	// Terms below 10⁻⁸ of a p-value leave it about six digits. Only reported p-values need any below step.
	const precision = 1e-8
	floor := step
	if options.PValues {
		floor = minPValue
	}
	newNull, sampled, err := newNulls(ctx, g, top, precision*floor, options)
	if err != nil {
		return nil, err
	}
	n := len(top.Degrees)
	testers, byClass := parallel.PerWorker[*tester](), make([][]outcome, n)
	done := options.Progress.Counter("testing pairs", n)
	err = parallel.For(ctx, n, 1, func(worker, class, _ int) {
		if testers[worker] == nil {
			testers[worker] = newTester(g, top, index)
			testers[worker].null = newNull()
		}
		t := testers[worker]
		t.countPairs(ctx, class)
		// With a mean of 1 or more, m = 1 is not significant in this class or a later one.
		if options.MinCommon == 1 && t.null.mean(class, class) < 1 {
			t.countSingles(class)
		}
		byClass[class] = t.test(ctx, class, rate)
		done.Add(1)
	})
	if err != nil {
		return nil, err
	}

	threshold := benjaminiHochberg(byClass, step)
	b := &backbone{Classes: top, outcomes: byClass}
	if sampled != nil {
		b.unresolved = sampled.unresolved(byClass, threshold)
	}
	b.keep(threshold, floor)
	return b, nil
}

// keep drops the outcomes above a threshold, and tabulates the rest. A p-value below floor
// has lost its digits, and is raised to that.
func (b *backbone) keep(threshold, floor float64) {
	n := len(b.Degrees)
	b.least, b.critical = math.MaxInt32, slices.Repeat([]int32{math.MaxInt32}, n*n)
	for class, outcomes := range b.outcomes {
		outcomes = slices.DeleteFunc(outcomes, func(o outcome) bool { return o.p > threshold })
		b.outcomes[class] = outcomes
		for i, o := range outcomes {
			outcomes[i].p = max(o.p, floor)
			ab, ba := int(o.a)*n+int(o.b), int(o.b)*n+int(o.a)
			b.critical[ab] = min(b.critical[ab], o.m)
			b.critical[ba] = b.critical[ab]
			b.least = min(b.least, int(o.m))
			b.links += float64(o.pairs)
		}
	}
}

// pValue looks up a significant pair with m common neighbors. It is NaN for any other.
func (b *backbone) pValue(first, second, m int) float64 {
	low, high := min(b.Of[first], b.Of[second]), max(b.Of[first], b.Of[second])
	at, found := slices.BinarySearchFunc(b.outcomes[low], outcome{b: high, m: int32(m)}, func(x, y outcome) int {
		return cmp.Or(cmp.Compare(x.b, y.b), cmp.Compare(y.m, x.m))
	})
	if !found {
		return math.NaN()
	}
	return b.outcomes[low][at].p
}

// benjaminiHochberg returns r·step for the largest r such that r p-values are at most r·step.
// It needs no sorting: setting r to the number of p-values within the threshold, again and
// again from above, converges on that r.
func benjaminiHochberg(byClass [][]outcome, step float64) float64 {
	for threshold := 1.0; ; {
		var within int64
		for _, outcomes := range byClass {
			for _, o := range outcomes {
				if o.p <= threshold {
					within += o.pairs
				}
			}
		}
		if float64(within)*step >= threshold {
			return threshold
		}
		threshold = float64(within) * step
	}
}

// filter drops, in place, the pairs that are not significant.
func (b *backbone) filter(row wedge.Row) wedge.Row {
	return row.Keep(b.critical[int(b.Of[row.Node])*len(b.Degrees):], b.Of)
}
