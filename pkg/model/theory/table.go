package theory

import (
	"math"
	"slices"
	"sync"

	"github.com/twomode-go/twomode/pkg/model"
)

// A Table is Eq. 30 for a large network, tabulated, so that a value or an inverse
// takes well under a microsecond. It is safe for concurrent use.
//
// Large means that the ring is much longer than the reach of an edge, as in
// Eqs. 51 and E3. Eq. 30 then depends only on the ratio of the two κ and on the angle over the
// larger one. This is Eq. E1, without the factor of 2 by which it is misprinted.
type Table struct {
	model model.Model
	unit  float64 // the angle of column 0, over the larger κ

	// Row i is for a ratio of 2^(−i·rowStep), and column j for an angle of
	// unit·2^(j·columnStep) times the larger κ. An entry is log₂ of the common
	// neighbors over the smaller κ. Rows are built on first use.
	rows [rowCount]func() *[columnCount]float64
}

const (
	rowCount    = 97
	rowStep     = 1.0 / 4
	columnCount = 400
	columnStep  = 1.0 / 8
	firstColumn = 0x1p-14 // in units of the reach of the larger κ to the mean λ

	tiny       = 1e-300 // keeps a logarithm finite
	ringLength = 1e5    // in units of the gap: long enough to stand for an infinite ring
)

// NewTable tabulates a model.
func NewTable(m model.Model) (*Table, error) {
	if _, err := m.NominalMu(); err != nil {
		return nil, err
	}
	lambdas, mean, scale := averagingRule(m.Bottom), m.Bottom.Mean(), angularScale(m)
	t := &Table{model: m, unit: scale * mean * firstColumn}
	for i := range t.rows {
		t.rows[i] = sync.OnceValue(func() *[columnCount]float64 {
			var single, mixed [columnCount]float64 // for the mean λ, and for all
			ratio := math.Exp2(-float64(i) * rowStep)
			for j := range single {
				gap := firstColumn * math.Exp2(float64(j)*columnStep)
				single[j] = math.Log2(tiny + overlap(ratio, 1, gap, ringLength*(1+gap), m.Beta)/ratio)
			}
			for j := range mixed {
				mixed[j] = math.Log2(tiny + float64(m.M)/(2*math.Pi)*scale*lambdas.sum(func(lambda float64) float64 {
					return lambda * math.Exp2(interpolate(&single, float64(j)+math.Log2(mean/lambda)/columnStep))
				}))
			}
			return &mixed
		})
	}
	return t, nil
}

// interpolate reads a row between its columns, and at its ends beyond them.
func interpolate(row *[columnCount]float64, column float64) float64 {
	column = max(0, min(columnCount-1, column))
	j := min(int(column), columnCount-2)
	return row[j] + (column-float64(j))*(row[j+1]-row[j])
}

// A profile is log₂ of one pair's common neighbors, by column.
type profile struct {
	above, below *[columnCount]float64
	blend        float64 // the share of below
	offset       float64
	unit         float64 // the angle of column 0
}

func (t *Table) profile(pair Pair) profile {
	small, large := min(pair.Kappa1, pair.Kappa2), max(pair.Kappa1, pair.Kappa2)
	row := min(rowCount-1, math.Log2(large/small)/rowStep)
	i := min(int(row), rowCount-2)
	return profile{t.rows[i](), t.rows[i+1](), row - float64(i), math.Log2(small), t.unit * large}
}

func (p profile) at(column int) float64 {
	return p.offset + p.above[column] + p.blend*(p.below[column]-p.above[column])
}

// average calls add with log₂ of the common neighbors at angles from 0 to π, and
// with the share of that range which each stands for.
func (p profile) average(add func(log2Common, share float64)) {
	widen := math.Exp2(columnStep)
	from, to := 0.0, p.unit*math.Sqrt(widen)
	for column := 0; from < math.Pi; column, from, to = column+1, to, to*widen {
		add(p.at(min(column, columnCount-1)), (min(to, math.Pi)-from)/math.Pi)
	}
}

// CommonNeighbors is the expected number of neighbors shared by a pair an angle apart.
func (t *Table) CommonNeighbors(pair Pair, angle float64) float64 {
	pair.check()
	checkAngle(angle)
	if !pair.connectable() {
		return 0
	}
	p := t.profile(pair)
	column := math.Log2(angle/p.unit) / columnStep
	return math.Exp2(p.offset + (1-p.blend)*interpolate(p.above, column) + p.blend*interpolate(p.below, column))
}

func (p Pair) connectable() bool {
	return min(p.Kappa1, p.Kappa2) > 0 && p.Kappa1+p.Kappa2 <= math.MaxFloat64
}

// Distribution returns P(m), the share of all pairs of top nodes that have m
// common neighbors, Eq. 33. Making the function takes up to a second, and calling it microseconds.
func (t *Table) Distribution() func(common int) float64 {
	// First the distribution of the expected number, in narrow bins of its logarithm.
	const perOctave, least, most = 64, -100, 60 // bins to an octave, and the range of log₂
	shares := make([]float64, (most-least)*perOctave+1)
	kappas := t.kappas()
	for i, first := range kappas {
		for j, second := range kappas[:i+1] {
			pair, weight := Pair{first.at, second.at}, first.weight*second.weight
			if j < i {
				weight *= 2
			}
			if !pair.connectable() {
				shares[0] += weight
				continue
			}
			t.profile(pair).average(func(log2Common, share float64) {
				bin := int((log2Common-least)*perOctave + 0.5)
				shares[max(0, min(len(shares)-1, bin))] += weight * share
			})
		}
	}
	var means rule
	for bin, share := range shares {
		if share > 0 {
			means = append(means, point{math.Exp2(least + float64(bin)/perOctave), share})
		}
	}
	return func(common int) float64 {
		return means.sum(func(mean float64) float64 { return poisson(mean, common) })
	}
}

// kappas is a rule for the top side whose points lie close enough together to
// resolve a Poisson peak. Like any real node, they stop at a degree of M.
func (t *Table) kappas() rule {
	if _, given := t.model.Top.(model.Values); given {
		return averagingRule(t.model.Top)
	}
	saturated := float64(t.model.M) / AsymptoticDegree(t.model, 1)
	var cuts []float64
	const span, ratio, negligible = 1e-9, 1.5, 1e-20 // of all cuts; of two neighboring cuts; of a weight
	for kappa := saturated; kappa > saturated*span; kappa /= ratio {
		cuts = append(cuts, kappa)
	}
	kappas := averagingRule(t.model.Top, cuts...)
	kappas = slices.DeleteFunc(kappas, func(p point) bool { return p.weight < negligible })
	for i := range kappas {
		kappas[i].at = min(kappas[i].at, saturated)
	}
	return kappas
}

// Clustering is the expected bipartite clustering of a top node, Eq. F1: the ratio
// of the expected numerator and denominator of Eq. 35.
func (t *Table) Clustering(kappa float64) float64 {
	// Two of the node's neighbors share a third node x with probability (m̄(x)/k̄)².
	m := t.model
	meanSquare := t.kappas().sum(func(other float64) (square float64) {
		if pair := (Pair{kappa, other}); pair.connectable() {
			t.profile(pair).average(func(log2Common, share float64) { square += share * math.Exp2(2*log2Common) })
		}
		return square
	})
	shared := float64(m.N) / math.Pow(AsymptoticDegree(m, kappa), 2) * meanSquare
	lambdas, joined, perLambda := averagingRule(m.Bottom), edgeProbability(m, kappa), AsymptoticDegree(m.Transpose(), 1)
	neighborDegree := lambdas.sum(func(lambda float64) float64 {
		return joined(lambda) * min(float64(m.N), perLambda*lambda)
	}) / lambdas.sum(joined)
	return shared / (2*neighborDegree - shared)
}
