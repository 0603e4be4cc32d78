package metric_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/metric"
)

// zipf draws n values with P(x) ∝ x^−exponent from least up, and n more below it.
func zipf(exponent float64, least, n int, seed uint64) metric.Distribution {
	rng := rand.New(rand.NewPCG(seed, 0))
	law := rand.NewZipf(rng, exponent, float64(least), 1e6)
	var values []int
	for range n {
		values = append(values, least+int(law.Uint64()), rng.IntN(least))
	}
	return metric.Tally(values)
}

func TestTailFitFindsThePlantedLaw(t *testing.T) {
	for _, c := range []struct {
		exponent float64
		least    int
	}{{2.1, 1}, {2.5, 8}, {3.5, 20}, {7, 5}} {
		tail := fixture.Must(metric.FitTail(zipf(c.exponent, c.least, 20_000, 1)))
		if math.Abs(tail.Exponent-c.exponent) > 3*tail.StdErr || tail.StdErr > 0.05*c.exponent || tail.Min < c.least || tail.Min > 3*c.least {
			t.Errorf("got %v, want %v", tail, c)
		}
	}
}

func TestTailErrorsMatchTheScatter(t *testing.T) {
	for name, fit := range map[string]func(metric.Distribution) (metric.Tail, error){
		"free start":  metric.FitTail,
		"given start": func(d metric.Distribution) (metric.Tail, error) { return metric.FitTailFrom(d, 6) },
	} {
		var exponents, stated []float64
		for seed := range uint64(40) {
			tail := fixture.Must(fit(zipf(3, 6, 1000, seed)))
			exponents, stated = append(exponents, tail.Exponent), append(stated, tail.StdErr)
		}
		mean, scatter := stat.MeanStdDev(exponents, nil)
		if ratio := stat.Mean(stated, nil) / scatter; math.Abs(mean-3) > scatter/2 || ratio < 0.75 || ratio > 1.75 {
			t.Errorf("%s: exponents are %.3f ± %.3f, and the stated error is %.2f times that", name, mean, scatter, ratio)
		}
	}
}

func TestTailCurveLiesOnTheData(t *testing.T) {
	d := zipf(2.5, 4, 100_000, 1)
	line := fixture.Must(metric.FitTailFrom(d, 4)).Curve(100)
	for _, p := range d.LogBinned().Between(4, 100) {
		if math.Abs(p.Y/line.At(p.X)-1) > 0.1 {
			t.Errorf("at %v the data have %v and the fit %v", p.X, p.Y, line.At(p.X))
		}
	}
}

func TestTooLittleTailIsAnError(t *testing.T) {
	for _, d := range []metric.Distribution{
		nil,
		metric.Tally([]int{1, 2, 3, 4}),
		{{Value: 0, Count: 900}, {Value: 5, Count: 900}},
		{{Value: 1000, Count: 900}, {Value: 1001, Count: 900}, {Value: 1002, Count: 900}},
	} {
		if tail, err := metric.FitTail(d); !errors.Is(err, metric.ErrNoTail) {
			t.Errorf("%v: got %v and %v", d, tail, err)
		}
	}
}
