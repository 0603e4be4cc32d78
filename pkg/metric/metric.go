// Package metric measures a bipartite network, as Kitsak, Papadopoulos and
// Krioukov do in "Latent geometry of bipartite networks".
//
//   - Degrees: [Degrees], [NeighborDegree], and [FitTail] for their exponent.
//   - Common neighbors: [CommonNeighbors] is P(m), and [Pairs] visits the pairs.
//   - 4-cycles and bipartite clustering: [Clustering].
//   - All the headline numbers at once: [Summarize].
//
// Its subpackages rank nodes (centrality), describe ecological webs (ecology), measure economic
// complexity (trade), and test clustering against randomized networks (geometry).
//
// # Conventions
//
// Functions speak of the top side; for the other, pass the graph's Transpose.
// Weights are ignored. A [Distribution] or a [Curve] is both a table and a series
// for gonum/plot, and has a LogBinned method.
//
// Counts are exact unless they would exceed [Options.Budget]. They are then
// estimated from a sample of nodes, and carry a standard error.
package metric

import (
	"cmp"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/progress"
)

// defaultBudget is about half a minute of one core's time.
const defaultBudget = 2e10

// Options choose between an exact count and an estimate.
type Options struct {
	// Budget is the most steps that an exact count may take, each the time of walking
	// one wedge, or path of two edges. Beyond it, a tenth as many are spent on a sample.
	// 0 means 2·10¹⁰, about half a minute of one core, and +Inf means always exact.
	Budget float64

	Seed     uint64 // picks the sample
	Progress progress.Func
}

func (o Options) check() error {
	if !(o.Budget >= 0) {
		return fault.Errorf("%v is %v: give a number of steps, or 0 for the default",
			fault.Setting{Option: "Budget"}, o.Budget)
	}
	return nil
}

func (o Options) budget() float64 { return cmp.Or(o.Budget, defaultBudget) }

func (o Options) sampleBudget() float64 { return o.budget() / 10 }
