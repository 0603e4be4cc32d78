package metric

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// ErrNoTail is returned for a distribution with too little of a tail to fit.
var ErrNoTail = errors.New("there is no tail to fit: " +
	"it takes 50 observations with 3 distinct values above 0, and an exponent below 30")

const (
	minTailCount  = 50 // Clauset, Shalizi and Newman's rule of thumb
	minTailValues = 3  // two values fit any exponent exactly
	maxExponent   = 30 // ζ underflows not far beyond
	resamples     = 64 // gives the standard error to about a tenth
)

// A Tail is a power law P(x) = x^−Exponent / ζ(Exponent, Min), fitted to the values from Min up.
// A fit says which power law is best, and not that the data follow one.
type Tail struct {
	Exponent float64
	StdErr   float64 // of Exponent, were the observations independent
	Min      int
	Count    int64   // the observations from Min up
	Share    float64 // their share of all
	Distance float64 // Kolmogorov–Smirnov, between them and the fit
}

func (t Tail) String() string {
	return fmt.Sprintf("%.2f ± %.2f from %d up", t.Exponent, t.StdErr, t.Min)
}

// Curve returns the ends of the fitted line, from Min to a last value, to be
// drawn over the distribution that was fitted.
func (t Tail) Curve(last int) Curve {
	norm, _, _ := zeta(t.Exponent, float64(t.Min))
	point := func(x float64) Point { return Point{X: x, Y: t.Share * math.Pow(x, -t.Exponent) / norm} }
	return Curve{point(float64(t.Min)), point(float64(last))}
}

// FitTail fits a power law by maximum likelihood, starting it where it is closest
// to the data (Clauset, Shalizi and Newman's method). The standard error comes
// from resampling, and so covers the choice of the start.
func FitTail(d Distribution) (Tail, error) {
	tail, found := bestTail(d)
	if !found {
		return Tail{}, ErrNoTail
	}
	exponents := make([]float64, resamples)
	parallel.Do(resamples, 1, func(_, i, _ int) {
		source := rand.NewPCG(uint64(i), 0)
		resampled := make(Distribution, 0, len(d))
		for _, f := range d {
			f.Count = int64(distuv.Poisson{Lambda: float64(f.Count), Src: source}.Rand())
			if f.Count > 0 {
				resampled = append(resampled, f)
			}
		}
		again, _ := bestTail(resampled)
		exponents[i] = again.Exponent
	})
	exponents = slices.DeleteFunc(exponents, func(e float64) bool { return e == 0 }) // resamples with no tail
	if len(exponents) > 1 {
		tail.StdErr = max(tail.StdErr, stat.StdDev(exponents, nil))
	}
	return tail, nil
}

// FitTailFrom is FitTail with the start given, and a standard error from the
// curvature of the likelihood.
func FitTailFrom(d Distribution, least int) (Tail, error) {
	tail, found := newTailSums(d).fit(max(least, 1), 1)
	if !found {
		return Tail{}, ErrNoTail
	}
	return tail, nil
}

func bestTail(d Distribution) (best Tail, found bool) {
	sums, next := newTailSums(d), 0
	best.Distance = 1
	for _, f := range sums.d {
		if f.Value < next {
			continue
		}
		next = f.Value + f.Value/10 // starts closer than a tenth give the same fit
		if tail, ok := sums.fit(f.Value, best.Distance); ok && tail.Distance < best.Distance {
			best, found = tail, true
		}
	}
	return best, found
}

// tailSums hold, for each value above 0, the count and the sum of logarithms from it up.
type tailSums struct {
	d            Distribution
	total        float64
	counts, logs []float64
}

func newTailSums(d Distribution) tailSums {
	s := tailSums{d: d.from(1), total: float64(d.Total())}
	s.counts, s.logs = make([]float64, len(s.d)+1), make([]float64, len(s.d)+1)
	for i, f := range slices.Backward(s.d) {
		s.counts[i] = s.counts[i+1] + float64(f.Count)
		s.logs[i] = s.logs[i+1] + float64(f.Count)*math.Log(float64(f.Value))
	}
	return s
}

// fit runs Newton's method on the negative log-likelihood of one observation,
// ln ζ(γ, least) + γ·mean(ln x), which is convex in γ. The distance is not
// measured beyond limit.
func (s tailSums) fit(least int, limit float64) (Tail, bool) {
	first := len(s.d) - len(s.d.from(least))
	n := s.counts[first]
	if n < minTailCount || len(s.d)-first < minTailValues {
		return Tail{}, false
	}
	start, meanLog := float64(least), s.logs[first]/n
	exponent := 1 + 1/(meanLog-math.Log(start-0.5)) // the continuous estimate
	const maxSteps, tolerance = 50, 1e-4            // convergence is quadratic, so the last step leaves about 10⁻⁸
	for range maxSteps {
		if exponent > maxExponent {
			break
		}
		z, dz, ddz := zeta(exponent, start)
		curvature := ddz/z - dz/z*(dz/z)
		if !(curvature > 0) {
			break
		}
		step := (dz/z + meanLog) / curvature
		exponent = max(exponent-step, (1+exponent)/2) // stays above the pole at 1
		if math.Abs(step) < tolerance {
			return Tail{
				Exponent: exponent, StdErr: 1 / math.Sqrt(n*curvature), Min: least,
				Count: int64(n), Share: n / s.total, Distance: s.distance(first, start, exponent, limit),
			}, true
		}
	}
	return Tail{}, false
}

// distance is the largest gap between the observed and the fitted share of values from x up.
func (s tailSums) distance(first int, start, exponent, limit float64) float64 {
	n, gap := s.counts[first], 0.0
	norm, _, _ := zeta(exponent, start)
	for i, beyond := first, 1.0; i < len(s.d) && gap < limit; i++ {
		x, from := float64(s.d[i].Value), beyond
		if i == first || s.d[i].Value > s.d[i-1].Value+1 {
			from, _, _ = zeta(exponent, x)
			from /= norm
		}
		beyond = from - math.Exp(-exponent*math.Log(x))/norm
		gap = max(gap, math.Abs(s.counts[i]/n-from), math.Abs(s.counts[i+1]/n-beyond))
		if max(s.counts[i+1]/n, beyond) <= gap {
			break // too little is left for a larger gap
		}
	}
	return gap
}
