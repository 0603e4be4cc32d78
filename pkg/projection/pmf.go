package projection

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
)

// A pmf is a probability mass function on whole numbers, without its negligible ends.
type pmf struct {
	first int
	p     []float64
}

func (l pmf) at(m int) float64 {
	if m < l.first || m >= l.first+len(l.p) {
		return 0
	}
	return l.p[m-l.first]
}

// atLeast is the probability of m or more.
func (l pmf) atLeast(m int) float64 { return floats.Sum(l.p[min(max(m-l.first, 0), len(l.p)):]) }

// fill makes l the pmf with the given mode and ratio P(m + 1)/P(m), on lo to hi.
// Working outward from the mode, nothing overflows.
func (l *pmf) fill(lo, mode, hi int, negligible float64, ratio func(m float64) float64) {
	l.first, l.p = mode, l.p[:0]
	sum := 0.0
	for p := 1.0; l.first > lo && p > negligible; l.first-- {
		p /= ratio(float64(l.first - 1))
		l.p, sum = append(l.p, p), sum+p
	}
	slices.Reverse(l.p)
	for m, p := mode, 1.0; m <= hi && p > negligible; m, p = m+1, p*ratio(float64(m)) {
		l.p, sum = append(l.p, p), sum+p
	}
	floats.Scale(1/sum, l.p)
}

// add convolves l with another pmf, whose terms it reverses. It returns the scratch space.
func (l *pmf) add(other pmf, negligible float64, padded []float64) []float64 {
	margin, n := len(other.p)-1, len(l.p)+len(other.p)-1
	whole := (n + kernel.SlideBlock - 1) &^ (kernel.SlideBlock - 1)
	padded = append(padded[:0], make([]float64, whole+margin)...)
	copy(padded[margin:], l.p)
	slices.Reverse(other.p)
	p := slices.Grow(l.p[:0], whole)[:whole]
	kernel.Slide(p, padded, other.p)
	lo := 0
	for p[lo] < negligible {
		lo++
	}
	for p[n-1] < negligible {
		n--
	}
	l.first, l.p = l.first+other.first+lo, append(p[:0], p[lo:n]...)
	return padded
}

// rareTrials are independent trials of small odds, kept as the sums of the odds' powers from 1 up.
type rareTrials [12]float64

// add takes in n trials, unless they would cost the pmf its last digits, and reports whether it did.
func (r *rareTrials) add(n, odds float64) bool {
	const (
		maxOdds      = 1.0 / 64 // the first power that is left out is then under 2⁻⁷² of the first
		maxMean      = 200      // the terms grow as exp(mean), which must not overflow
		maxSquareSum = 1        // beyond it, Newton's alternating sums start to cancel
	)
	if odds > maxOdds || r[0]+n*odds > maxMean || r[1]+n*odds*odds > maxSquareSum {
		return false
	}
	for j := range r {
		n *= odds
		r[j] += n
	}
	return true
}

// fill makes l the pmf of the number of successes. Its probabilities go as the elementary
// symmetric polynomials of the odds, which Newton's identities give.
func (r *rareTrials) fill(l *pmf, negligible float64) {
	p, sum := append(l.p[:0], 1), 1.0
	for m := 1; p[m-1] > negligible*sum; m++ {
		next := 0.0
		for j := min(m, len(r)); j > 0; j-- {
			next = r[j-1]*p[m-j] - next
		}
		p = append(p, max(next, 0)/float64(m))
		sum += p[m]
	}
	floats.Scale(1/sum, p)
	l.first, l.p = 0, p
}
