package projection

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/wedge"
	"github.com/twomode-go/twomode/pkg/model"
)

// sampledCounts are the common neighbors of all pairs in networks with exactly the given degrees.
//
// Nodes of one degree are interchangeable in that null model. So every pair of two degree classes
// is a draw from one distribution, and a thousand networks resolve p-values far below 0.001.
type sampledCounts struct {
	wedge.Classes
	samples int
	pairs   [][][]int64 // ordered pairs in all the samples, by class a, by class b from a up, and by m from 1 up
}

func sampleCounts(ctx context.Context, g *bigraph.Graph, top wedge.Classes, options Options) (*sampledCounts, error) {
	n := len(top.Degrees)
	s := &sampledCounts{Classes: top, samples: options.samples(), pairs: make([][][]int64, n)}
	for a := range s.pairs {
		s.pairs[a] = make([][]int64, n)
	}
	var adding sync.Mutex // the counts are whole numbers, so the order of the samples does not matter
	ensemble := model.Ensemble{
		Null: model.Curveball{}, Samples: s.samples, Seed: options.Seed, Progress: options.Progress,
	}
	return s, ensemble.Each(ctx, g, func(_ int, sample *bigraph.Graph) error {
		t := newTester(sample, top, wedge.NewIndex(sample, wedge.Query{Least: 2, Full: true}))
		for a := range n {
			t.countPairs(ctx, a)
			t.countSingles(a)
			adding.Lock()
			for b, pairs := range t.pairs {
				if b >= a {
					s.pairs[a][b] = addCounts(s.pairs[a][b], pairs)
				}
				t.pairs[b] = pairs[:0]
			}
			adding.Unlock()
		}
		return nil
	})
}

func addCounts(sums, counts []int64) []int64 {
	sums = append(sums, make([]int64, max(len(counts)-len(sums), 0))...)
	for m, count := range counts {
		sums[m] += count
	}
	return sums
}

// draws is the number of unordered pairs of two classes in all the samples, and how often each is counted.
func (s *sampledCounts) draws(a, b int) (draws, repeats float64) {
	if a == b {
		return float64(s.samples) * pairs(len(s.Members[a])), 2
	}
	return float64(s.samples) * float64(len(s.Members[a])) * float64(len(s.Members[b])), 1
}

// unresolved counts the pairs that have more common neighbors than any like them in any
// sample, and yet whose p-values are above a threshold.
func (s *sampledCounts) unresolved(byClass [][]outcome, threshold float64) (pairs int) {
	for _, o := range slices.Concat(byClass...) {
		if o.p > threshold && int(o.m) >= len(s.pairs[o.a][o.b]) {
			pairs += int(o.pairs)
		}
	}
	return pairs
}

// fixedDegrees is the null of the sampled counts.
type fixedDegrees struct {
	*sampledCounts
	result pmf
}

func (f *fixedDegrees) mean(a, b int) (mean float64) {
	draws, repeats := f.draws(a, b)
	for m, count := range f.pairs[a][b] {
		mean += float64(m) * float64(count) / repeats
	}
	return mean / cmp.Or(draws, 1)
}

// pmf counts the pair under test as one more draw, with the largest m that is possible, so that no p-value is 0.
func (f *fixedDegrees) pmf(a, b int) pmf {
	draws, repeats := f.draws(a, b)
	p := append(f.result.p[:0], make([]float64, f.Degrees[a]+1)...)
	for m, count := range f.pairs[a][b] {
		p[m] = float64(count) / repeats
	}
	p[0] = draws - floats.Sum(p)
	p[len(p)-1]++
	floats.Scale(1/(draws+1), p)
	f.result.p = p
	return f.result
}
