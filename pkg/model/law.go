package model

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A Law is the distribution of one side's hidden variables, which are the nodes'
// expected degrees. Besides the laws here, gonum's distuv distributions are Laws.
type Law interface {
	Mean() float64
	Quantile(p float64) float64
}

// Constant gives every node the same hidden variable, and so Poisson degrees.
type Constant float64

// Mean is the constant.
func (c Constant) Mean() float64 { return float64(c) }

// Quantile is the constant.
func (c Constant) Quantile(float64) float64 { return float64(c) }

// Values gives node i the i-th value. There must be one for each node.
type Values []float64

// Mean is the mean of the values.
func (v Values) Mean() float64 { return stat.Mean(v, nil) }

// Quantile is the empirical quantile. It sorts a copy of the values.
func (v Values) Quantile(p float64) float64 {
	return stat.Quantile(p, stat.Empirical, slices.Sorted(slices.Values(v)), nil)
}

// PowerLaw is the density ρ(κ) ∝ κ^−γ from Min to Cutoff, Eq. 25.
type PowerLaw struct {
	Gamma  float64 // above 2, or above 1 with a cut-off
	Min    float64 // κ₀
	Cutoff float64 // 0 for none
}

// ScaleFree is the power law with the given mean and no cut-off, Eq. 27.
func ScaleFree(gamma, mean float64) PowerLaw {
	return PowerLaw{Gamma: gamma, Min: mean * (gamma - 2) / (gamma - 1)}
}

// ScaleFreeUpTo is the power law with the given mean that ends at cutoff, which
// must exceed the mean. A cutoff of 0 is none.
func ScaleFreeUpTo(gamma, mean, cutoff float64) PowerLaw {
	if cutoff == 0 {
		return ScaleFree(gamma, mean)
	}
	law := PowerLaw{Gamma: gamma, Min: mean, Cutoff: cutoff}
	if mean >= cutoff {
		return law
	}

	// Bisect on ln Min, from far below any useful value, down to the last bit.
	const logRange, halvings = 200, 64
	lo, hi := math.Log(mean)-logRange, math.Log(mean)
	law.Min = math.Exp(lo)
	if law.Mean() > mean {
		return PowerLaw{Gamma: gamma, Cutoff: cutoff} // no minimum is low enough, which check reports
	}
	for range halvings {
		middle := (lo + hi) / 2
		law.Min = math.Exp(middle)
		if law.Mean() < mean {
			lo = middle
		} else {
			hi = middle
		}
	}
	return law
}

// Mean is the mean hidden variable.
func (l PowerLaw) Mean() float64 { return l.Min * l.integral(2-l.Gamma) / l.integral(1-l.Gamma) }

// Quantile is the value below which a share p of the nodes lie. It panics unless p is from 0 to 1.
func (l PowerLaw) Quantile(p float64) float64 {
	if !(p >= 0 && p <= 1) {
		panic(fmt.Sprintf("model: the quantile's share is %v: it must lie from 0 to 1", p))
	}
	return l.quantile()(p)
}

// quantile is Quantile with its constants worked out once.
func (l PowerLaw) quantile() func(p float64) float64 {
	exponent := 1 - l.Gamma
	mass := -exponent * l.integral(exponent)
	return func(p float64) float64 { return l.Min * math.Exp(math.Log(1-p*mass)/exponent) }
}

// integral is that of x^(exponent−1) from 1 to Cutoff/Min.
func (l PowerLaw) integral(exponent float64) float64 {
	span := math.Inf(1)
	if l.Cutoff != 0 {
		span = math.Log(l.Cutoff / l.Min)
	}
	if exponent == 0 {
		return span
	}
	return math.Expm1(exponent*span) / exponent
}

func (l PowerLaw) check() error {
	switch {
	case !positive(l.Gamma - 1):
		return fmt.Errorf("gamma is %v: it must be a finite number above 1", l.Gamma)
	case l.Gamma <= 2 && l.Cutoff == 0:
		return fmt.Errorf("gamma is %v, so the mean degree is infinite: use a gamma above 2, or a cut-off", l.Gamma)
	case !positive(l.Min):
		return fmt.Errorf("the power law starts at %v, and must start above 0: "+
			"raise the mean or gamma, or lower the cut-off", l.Min)
	case l.Cutoff != 0 && !positive(l.Cutoff-l.Min):
		return fmt.Errorf("the cut-off is %v: it must be a finite number above %v", l.Cutoff, l.Min)
	}
	return nil
}

func checkLaw(law Law, nodes int) error {
	switch law := law.(type) {
	case nil:
		return errors.New("there is no law for the hidden variables")
	case PowerLaw:
		return law.check()
	case Values:
		if len(law) != nodes {
			return fmt.Errorf("there are %d hidden variables for %d nodes", len(law), nodes)
		}
	}
	if !positive(law.Mean()) {
		return fmt.Errorf("the mean hidden variable is %v: it must be a finite number above 0", law.Mean())
	}
	return nil
}

func positive(x float64) bool { return x > 0 && x <= math.MaxFloat64 }
