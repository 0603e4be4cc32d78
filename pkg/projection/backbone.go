package projection

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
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
)

func (b Backbone) check() error {
	if b != "" && b != Hypergeometric && b != Configuration {
		return fmt.Errorf("there is no backbone %q: use %s or %s", b, Hypergeometric, Configuration)
	}
	return nil
}

// A backbone is the outcome of all the tests.
type backbone struct {
	wedge.Classes
	critical []int32 // for each two classes, the smallest m that is significant
	least    int     // of those
	links    float64
}

// An outcome is shared by all the pairs of classes a and b with m common neighbors.
type outcome struct {
	p       float64
	pairs   int64
	a, b, m int32
}

func newBackbone(ctx context.Context, g *bigraph.Graph, options Options) (*backbone, error) {
	top, bottom := wedge.DegreeClasses(g), wedge.DegreeClasses(g.Transpose())
	rate := cmp.Or(options.FalseDiscovery, defaultFalseDiscovery)
	// The r-th smallest p-value is held against r·step.
	step := rate / max(1, float64(top.Nodes)*float64(top.Nodes-1)/2)
	negligible := step * 1e-8 // leaves the smallest p-value that matters eight digits
	newNull := func() null {
		return &hypergeometric{degrees: top.Degrees, bottoms: bottom.Nodes, negligible: negligible}
	}
	if options.Backbone == Configuration {
		probabilities, err := edgeProbabilities(ctx, top, bottom)
		if err != nil {
			return nil, err
		}
		newNull = func() null {
			return &configuration{probabilities: probabilities, bottom: bottom.Members, negligible: negligible}
		}
	}

	index := wedge.NewIndex(g, wedge.Query{Least: max(options.MinCommon, 2), Full: true})
	if err := options.checkWork(index); err != nil {
		return nil, err
	}
	n := len(top.Degrees)
	testers, byClass := parallel.PerWorker[*tester](), make([][]outcome, n)
	done := options.Progress.Counter("testing pairs", n)
	err := parallel.For(ctx, n, 1, func(worker, class, _ int) {
		if testers[worker] == nil {
			testers[worker] = &tester{
				Classes: top, graph: g, counter: index.Counter(), null: newNull(),
				pairs: make([][]int64, n), times: make([]int32, g.NumBottom()),
			}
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

	b := &backbone{Classes: top, least: math.MaxInt32, critical: slices.Repeat([]int32{math.MaxInt32}, n*n)}
	threshold := benjaminiHochberg(byClass, step)
	for _, outcomes := range byClass {
		for _, o := range outcomes {
			if o.p <= threshold {
				ab, ba := int(o.a)*n+int(o.b), int(o.b)*n+int(o.a)
				b.critical[ab] = min(b.critical[ab], o.m)
				b.critical[ba] = b.critical[ab]
				b.least = min(b.least, int(o.m))
				b.links += float64(o.pairs)
			}
		}
	}
	return b, nil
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
