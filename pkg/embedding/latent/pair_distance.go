package latent

import (
	"cmp"
	"context"
	"errors"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/metric"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/model/theory"
)

// DistanceOptions are the settings of [Distances].
type DistanceOptions struct {
	Beta      float64 // above 1; 0 for 2, as in Eq. 52
	MinCommon int     // the fewest common neighbors to estimate from; 0 for 5, as in Fig. 5
}

// A Distance is the angle between two top nodes, as their common neighbors tell it.
type Distance struct {
	metric.Pair
	theory.Estimate
}

// Distances calls visit, in order, for each pair of top nodes with enough common
// neighbors. It takes degrees for κ and solves Eq. 50, which for β = 2 and a Poisson
// bottom side is Eq. 52. It needs no map, and suits near pairs of high degree.
func Distances(ctx context.Context, g *bigraph.Graph, options DistanceOptions, visit func(Distance)) error {
	if g.NumEdges() == 0 {
		return errors.New("the network has no edges, so there are no distances to estimate")
	}
	if options.MinCommon < 0 {
		return fault.Errorf("%v is %d: it cannot be negative", fault.Setting{Option: "MinCommon"}, options.MinCommon)
	}
	m := model.Model{
		N: g.NumTop(), M: g.NumBottom(), Beta: cmp.Or(options.Beta, 2),
		Top: theory.HiddenVariables(g), Bottom: theory.HiddenVariables(g.Transpose()),
	}
	const poissonDispersion = 1.5 // at most; degrees would count their own noise as spread in λ
	if metric.Degrees(g.Transpose()).Dispersion() <= poissonDispersion {
		m.Bottom = theory.PoissonHiddenVariable(g.Transpose())
	}
	table, err := theory.NewTable(m)
	if err != nil {
		return err
	}
	return metric.Pairs(ctx, g, cmp.Or(options.MinCommon, 5), func(pair metric.Pair) {
		kappas := theory.Pair{Kappa1: float64(g.Degree(pair.A)), Kappa2: float64(g.Degree(pair.B))}
		visit(Distance{pair, table.Distance(kappas, float64(pair.Common))})
	})
}
