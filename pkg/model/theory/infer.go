package theory

import (
	"math"
	"sort"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/model"
)

// HiddenVariables estimates each top node's κ by its degree, Eq. 48. That suits a
// scale-free side; the relative error is 1/√κ.
func HiddenVariables(g *bigraph.Graph) model.Values {
	kappas := make(model.Values, g.NumTop())
	for top := range kappas {
		kappas[top] = float64(g.Degree(top))
	}
	return kappas
}

// PoissonHiddenVariable estimates the one κ of a top side with Poisson degrees by
// the mean degree, Eq. 49.
func PoissonHiddenVariable(g *bigraph.Graph) model.Constant {
	return model.Constant(float64(g.NumEdges()) / float64(g.NumTop()))
}

// An Estimate is the angle between two nodes, inferred from their common neighbors.
type Estimate struct {
	Angle float64 // from 0 to π

	// Clamped reports that no angle explains the count. Angle is then 0 for more
	// neighbors than nodes in one place would share, and π for too few.
	Clamped bool
}

var (
	tooMany = Estimate{0, true}
	tooFew  = Estimate{math.Pi, true}
)

func clamp(angle float64) Estimate {
	if angle > math.Pi {
		return tooFew
	}
	return Estimate{Angle: angle}
}

// ClosedFormDistance is Eq. 52, the inverse of [PoissonCommonNeighbors].
func ClosedFormDistance(bottoms int, pair Pair, common float64) Estimate {
	pair.check()
	sum := pair.Kappa1 + pair.Kappa2
	square := pair.Kappa1*pair.Kappa2*sum/common - sum*sum
	switch {
	case !(common > 0):
		return tooFew
	case square < 0:
		return tooMany
	}
	return clamp(2 / float64(bottoms) * math.Sqrt(square))
}

// Distance is the inverse of [CommonNeighbors], for any β and any law (Eq. 50). It
// takes some 40 integrals; for many pairs, use [Table.Distance].
func Distance(m model.Model, pair Pair, common float64) Estimate {
	pair.check()
	expected := commonNeighbors(m, pair)
	switch {
	case !(common > 0) || common < expected(math.Pi):
		return tooFew
	case common > expected(0):
		return tooMany
	}
	const lowest = -50 // ln(angle/π), far below the gap between any two nodes
	log := bisect(lowest, 0, func(log float64) bool { return expected(math.Pi*math.Exp(log)) > common })
	return Estimate{Angle: math.Pi * math.Exp(log)}
}

// Distance is the inverse of [Table.CommonNeighbors].
func (t *Table) Distance(pair Pair, common float64) Estimate {
	pair.check()
	switch {
	case !(common > 0):
		return tooFew
	case !pair.connectable():
		return tooMany
	}
	p, target := t.profile(pair), math.Log2(common)
	j := sort.Search(columnCount, func(column int) bool { return p.at(column) < target })
	switch j {
	case 0:
		return tooMany
	case columnCount:
		return tooFew
	}
	column := float64(j-1) + (p.at(j-1)-target)/(p.at(j-1)-p.at(j))
	return clamp(p.unit * math.Exp2(column*columnStep))
}
