package model_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/model"
)

func TestPowerLawHasItsMeanAndRange(t *testing.T) {
	for _, law := range []model.PowerLaw{
		model.ScaleFree(4, 6), model.ScaleFreeUpTo(2.1, 6, 100), model.ScaleFreeUpTo(2, 6, 100), model.ScaleFreeUpTo(1.2, 6, 100),
	} {
		ring := fixture.Must(model.Model{N: 200_000, M: 1000, Top: law, Bottom: model.Constant(1), Beta: 2}.Place(t.Context(), model.Options{}))
		kappas := ring.Top.Kappa
		mean, spread := stat.MeanStdDev(kappas, nil)
		if math.Abs(law.Mean()-6) > 1e-9 || math.Abs(mean-6) > 4*spread/math.Sqrt(200_000) {
			t.Errorf("%+v: mean %v, and %v in a sample, want 6", law, law.Mean(), mean)
		}
		if slices.Min(kappas) < law.Min || law.Cutoff > 0 && slices.Max(kappas) > law.Cutoff {
			t.Errorf("%+v: values from %v to %v", law, slices.Min(kappas), slices.Max(kappas))
		}
	}
	got, want := model.PowerLaw{Gamma: 2.5, Min: 2}.Quantile(0.9), distuv.Pareto{Xm: 2, Alpha: 1.5}.Quantile(0.9)
	if math.Abs(got-want) > 1e-12 {
		t.Errorf("quantile %v, want %v", got, want)
	}
}

func TestMeanDegreeIsDelivered(t *testing.T) {
	for _, m := range []model.Model{
		scaleFree(5000, 2.05, 1.1), scaleFree(5000, 2.1, 2), scaleFree(5000, 3, 10), scaleFree(5000, 2.001, 1.001),
		{N: 3000, M: 20, Top: model.ScaleFree(2.2, 18), Bottom: model.Constant(1), Beta: 1.5, MeanDegree: 18},
		{N: 30, M: 20, Top: model.ScaleFree(2.2, 20), Bottom: model.Constant(1), Beta: 1.5, MeanDegree: 20},
	} {
		got := float64(fixture.Must(m.Sample(t.Context(), model.Options{Seed: 1})).Graph.NumEdges()) / float64(m.N)
		if math.Abs(got/m.MeanDegree-1) > 0.02 {
			t.Errorf("%+v: mean degree %v", m, got)
		}
	}
}

func TestTransposeKeepsEveryProbability(t *testing.T) {
	m := model.Model{N: 2, M: 3, Top: model.Values{1, 2}, Bottom: model.Values{3, 1, 2}, Beta: 2}
	ring, swapped := fixture.Must(m.Place(t.Context(), model.Options{})), fixture.Must(m.Transpose().Place(t.Context(), model.Options{}))
	swapped.Top.Theta, swapped.Bottom.Theta = ring.Bottom.Theta, ring.Top.Theta
	if got, want := swapped.Probability(2, 1), equation4(ring)(1, 2); math.Abs(got-want) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestImpossibleModelsAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*model.Model){
		"beta is 1:":                       func(m *model.Model) { m.Beta = 1 },
		"beta is NaN":                      func(m *model.Model) { m.Beta = math.NaN() },
		"top side: gamma is 2, so":         func(m *model.Model) { m.Top = model.ScaleFree(2, 10) },
		"bottom side: gamma is 0.5":        func(m *model.Model) { m.Bottom = model.ScaleFreeUpTo(0.5, 10, 50) },
		"the cut-off is 5":                 func(m *model.Model) { m.Top = model.ScaleFreeUpTo(2.5, 10, 5) },
		"101 is impossible with 100":       func(m *model.Model) { m.MeanDegree = 101 },
		"200 is impossible with 100":       func(m *model.Model) { m.MeanDegree, m.Top = 0, model.Constant(200) },
		"the mean degree is -1":            func(m *model.Model) { m.MeanDegree = -1 },
		"0 top and 100 bottom":             func(m *model.Model) { m.N = 0 },
		"starts at 0":                      func(m *model.Model) { m.Top = model.ScaleFreeUpTo(1.001, 10, 1e6) },
		"no law":                           func(m *model.Model) { m.Bottom = nil },
		"2 hidden variables for 100 nodes": func(m *model.Model) { m.Top = model.Values{1, 2} },
		"node 1 has hidden variable -1":    func(m *model.Model) { m.N, m.Top = 2, model.Values{5, -1} },
		"give one":                         func(m *model.Model) { m.Mu = 1 },
		"no mu gives":                      func(m *model.Model) { m.N, m.Top, m.MeanDegree = 2, model.Values{5, 0}, 60 },
		"not enough memory":                func(m *model.Model) { m.N, m.M, m.MeanDegree = 1e9, 1e9, 1e5 },
		"network needs about":              func(m *model.Model) { m.N, m.M, m.MeanDegree, m.Mu = 1e6, 1e6, 0, 1e9 },
	} {
		m := scaleFree(100, 2.5, 2)
		spoil(&m)
		if _, err := m.Sample(t.Context(), model.Options{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got error %v, want one that says %q", err, want)
		}
	}
}
