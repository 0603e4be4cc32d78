package theory

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate/quad"

	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/model/internal/fermi"
)

// A point is one term of a quadrature rule.
type point struct{ at, weight float64 }

type rule []point

func (r rule) sum(f func(float64) float64) (total float64) {
	for _, p := range r {
		total += p.weight * f(p.at)
	}
	return total
}

// legendre is the six-point Gauss–Legendre rule on [0, 1].
var legendre = func() (r rule) {
	var at, weights [6]float64
	quad.Legendre{}.FixedLocations(at[:], weights[:], 0, 1)
	for i := range at {
		r = append(r, point{at[i], weights[i]})
	}
	return r
}()

// panels is the rule for [from, to] that is Gauss–Legendre between any two cuts.
func panels(from, to float64, cuts []float64) rule {
	cuts = append(slices.DeleteFunc(cuts, func(cut float64) bool { return !(cut > from && cut < to) }), to)
	slices.Sort(cuts)
	r := make(rule, 0, len(cuts)*len(legendre))
	for _, cut := range slices.Compact(cuts) {
		for _, p := range legendre {
			r = append(r, point{from + p.at*(cut-from), p.weight * (cut - from)})
		}
		from = cut
	}
	return r
}

// overlap integrates r(d₁/scale₁)·r(d₂/scale₂) around a ring of circumference
// 2·half, where d₁ and d₂ are the distances to two points that lie gap apart.
func overlap(scale1, scale2, gap, half, beta float64) float64 {
	// The cuts lie at even steps of ln x around each peak: on the inner side down to −maxLog, where r is flat.
	const maxLog, maxStep = 4, 1.5
	cuts := []float64{0, gap, gap - half}
	for _, peak := range []struct{ center, scale float64 }{{0, scale1}, {gap, scale2}, {gap - 2*half, scale2}} {
		// r drops within 1/β of log x = 0, and is a smooth power of x elsewhere.
		for log := 0.0; log < maxLog || peak.scale*math.Exp(log) < 2*half; log += min(maxStep, max(log, 2/beta)) {
			offset := peak.scale * math.Exp(log)
			cuts = append(cuts, peak.center-offset, peak.center+offset)
			if log < maxLog {
				offset = peak.scale * math.Exp(-log)
				cuts = append(cuts, peak.center-offset, peak.center+offset)
			}
		}
	}
	return panels(-half, half, cuts).sum(func(x float64) float64 {
		return fermi.At(math.Abs(x)/scale1, beta) * fermi.At(min(math.Abs(x-gap), x-gap+2*half)/scale2, beta)
	})
}

// averagingRule returns the rule that averages over a law. It takes extra care at the given
// hidden variables, where the function to average changes fast.
func averagingRule(law model.Law, sharp ...float64) rule {
	switch law := law.(type) {
	case model.Constant:
		return rule{{float64(law), 1}}
	case model.Values:
		if len(sharp) > 0 {
			return grouped(law, 1)
		}
		const ratio = 1.03 // grouping within 3% changes a smooth average in its fourth digit
		return grouped(law, ratio)
	}
	value, depth := tail(law)

	// The panels grow eightfold up to t = 1, have width 1 through the bulk of the law, and
	// double from t = 25, where less than 10⁻¹⁰ of the nodes are left.
	var cuts []float64
	for t := 0x1p-20; t < depth; t += min(7*t, max(1, t-24)) {
		cuts = append(cuts, t)
	}
	for _, kappa := range sharp {
		cuts = append(cuts, bisect(0, depth, func(t float64) bool { return value(t) < kappa }))
	}
	r := panels(0, depth, cuts)
	for i, p := range r {
		r[i] = point{value(p.at), p.weight * math.Exp(-p.at)}
	}
	return r
}

// tail returns the hidden variable that a share exp(−t) of the nodes exceed, and
// the t up to which it is worth following.
func tail(law model.Law) (value func(t float64) float64, depth float64) {
	const (
		quantileDepth = 30  // 1 − exp(−30) is about the last p that a float64 resolves
		meanDepth     = 20  // leaves out exp(−20) of a power law's mean
		maxDepth      = 200 // keeps products of hidden variables finite
	)
	if law, unbounded := unboundedPowerLaw(law); unbounded { // much of its mean can lie beyond p = 1 − 10⁻¹⁶
		value = func(t float64) float64 { return law.Min * math.Exp(t/(law.Gamma-1)) }
		return value, min(maxDepth, meanDepth*(law.Gamma-1)/(law.Gamma-2))
	}
	return func(t float64) float64 { return law.Quantile(-math.Expm1(-t)) }, quantileDepth
}

func unboundedPowerLaw(law model.Law) (model.PowerLaw, bool) {
	power, ok := law.(model.PowerLaw)
	return power, ok && power.Cutoff == 0
}

// grouped is the rule for given values, with those within a ratio of each other
// replaced by their mean.
func grouped(values model.Values, ratio float64) (r rule) {
	sorted := slices.Sorted(slices.Values(values))
	for from, to := 0, 1; from < len(sorted); from, to = to, to+1 {
		for to < len(sorted) && sorted[to] <= sorted[from]*ratio {
			to++
		}
		r = append(r, point{model.Values(sorted[from:to]).Mean(), float64(to-from) / float64(len(sorted))})
	}
	return r
}

// moment is the mean of κ^power, which may be +Inf.
func moment(law model.Law, power float64) float64 {
	if law, unbounded := unboundedPowerLaw(law); unbounded {
		return math.Pow(law.Min, power) * (law.Gamma - 1) / max(0, law.Gamma-1-power)
	}
	return averagingRule(law).sum(func(kappa float64) float64 { return math.Pow(kappa, power) })
}

// bisect returns the point of [lo, hi] at which before turns false.
func bisect(lo, hi float64, before func(float64) bool) float64 {
	const halvings = 40 // twelve digits
	for range halvings {
		if middle := (lo + hi) / 2; before(middle) {
			lo = middle
		} else {
			hi = middle
		}
	}
	return (lo + hi) / 2
}

// angularScale is μ/R: nodes with κ and λ are joined with probability ½ at an angle of κλμ/R.
// It panics on a model that cannot be sampled.
func angularScale(m model.Model) float64 {
	mu, err := m.NominalMu()
	if err != nil {
		panic("theory: " + err.Error())
	}
	return mu * 2 * math.Pi / float64(m.N)
}
