package theory_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/model/theory"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if got != want && !(math.Abs(got/want-1) <= tolerance) {
		t.Errorf("%s: got %.8g, want %.8g within %g", what, got, want, tolerance)
	}
}

func large(bottom model.Law, beta float64) model.Model {
	return model.Model{N: 1e5, M: 1e5, Top: model.ScaleFree(2.5, bottom.Mean()), Bottom: bottom, Beta: beta}
}

// The values are from SciPy's quad and hyp2f1.
func TestReferenceValues(t *testing.T) {
	pair := theory.Pair{Kappa1: 100, Kappa2: 40}
	near(t, "Eq. 51", theory.PoissonCommonNeighbors(1e5, pair, 0.002), 18.918919, 1e-7)
	near(t, "Eq. 30", theory.CommonNeighbors(large(model.Constant(11), 2), pair, 0.002), 18.918919, 1e-5)
	near(t, "Eq. E3", theory.ScaleFreeCommonNeighbors(1e5, 2.5, pair, 0.002), 19.775387, 1e-7)
}

func TestClosedFormsAreTheLimitOfEquation30(t *testing.T) {
	const bottoms = 2e9
	pair := theory.Pair{Kappa1: 30, Kappa2: 7}
	for _, angle := range []float64{0, 1e-8, 1e-6} {
		for _, gamma := range []float64{2.7, 3, 4, 7} {
			m := model.Model{N: 1e6, M: bottoms, Top: model.Constant(1), Bottom: model.ScaleFree(gamma, 5), Beta: 2}
			near(t, fmt.Sprint("gamma ", gamma, " angle ", angle), theory.ScaleFreeCommonNeighbors(bottoms, gamma, pair, angle), theory.CommonNeighbors(m, pair, angle), 1e-3)
		}
	}
}

func TestIntegralsMatchAPlainSum(t *testing.T) {
	lambdas := model.Values{0, 1, 3, 3, 40}
	pair := theory.Pair{Kappa1: 0.3, Kappa2: 0.02}
	for _, beta := range []float64{1.1, 2, 10, 50} {
		m := model.Model{N: 8, M: 5, Top: model.Constant(1), Bottom: lambdas, Beta: beta, Mu: 0.7}
		r := func(kappa, lambda, angle float64) float64 {
			return 1 / (1 + math.Pow(8/(2*math.Pi)*model.AngularDistance(angle, 0)/(0.7*kappa*lambda), beta))
		}
		for _, angle := range []float64{0, 0.4, 3} {
			const steps = 20_000
			var degree, common float64
			for _, lambda := range lambdas {
				for step := range steps {
					phi := 2 * math.Pi * (float64(step) + 0.5) / steps
					first := r(pair.Kappa1, lambda, phi) / steps
					degree, common = degree+first, common+first*r(pair.Kappa2, lambda, phi-angle)
				}
			}
			near(t, fmt.Sprint("Eq. 6 at beta ", beta), theory.Degree(m, pair.Kappa1), degree, 1e-5)
			near(t, fmt.Sprint("Eq. 30 at beta ", beta, " angle ", angle), theory.CommonNeighbors(m, pair, angle), common, 1e-4)
		}
	}
}

func TestDegreeRunsFromKappaToM(t *testing.T) {
	m := model.Model{N: 1e6, M: 3e8, Top: model.Constant(1), Bottom: model.ScaleFree(3, 10), Beta: 3}
	near(t, "Eq. 8", theory.AsymptoticDegree(m, 7), 7, 1e-12)
	near(t, "small κ", theory.Degree(m, 7), 7, 1e-5)
	near(t, "huge κ", theory.Degree(m, 1e14), 3e8, 1e-5)
	near(t, "bottom side", theory.AsymptoticDegree(m.Transpose(), 10), 1e6/3e8, 1e-12)
}

func TestDegreeProbability(t *testing.T) {
	near(t, "Eq. 28", theory.DegreeProbability(model.Constant(3), 2), 4.5*math.Exp(-3), 1e-12)
	for _, k := range []int{0, 1, 2, 5, 300} {
		// gonum's Pareto law takes the way of Eq. 20, and the power law that of Eq. 26.
		near(t, fmt.Sprint("Eq. 26 at ", k), theory.DegreeProbability(model.PowerLaw{Gamma: 2.5, Min: 2}, k), theory.DegreeProbability(distuv.Pareto{Xm: 2, Alpha: 1.5}, k), 1e-5)
	}
	for _, k := range []int{0, 4, 30} { // an exponential mixture of Poisson laws is geometric
		near(t, fmt.Sprint("Eq. 20 at ", k), theory.DegreeProbability(distuv.Exponential{Rate: 0.25}, k), 0.2*math.Pow(0.8, float64(k)), 1e-5)
	}
}

func TestThresholdGivesThePapersPowers(t *testing.T) {
	m := model.Model{N: 1000, M: 1500, Top: model.PowerLaw{Gamma: 2.5, Min: 2}, Bottom: model.PowerLaw{Gamma: 3, Min: 2}, Beta: 2}
	top, bottom := theory.Threshold(m, 8, 10), theory.Threshold(m.Transpose(), 10, 8)
	near(t, "F7", top.Nodes, 1000*math.Pow(4, -1.5), 1e-5)
	near(t, "F10", top.Kept, 1.0/5, 1e-5)
	near(t, "F11", bottom.Kept, 1.0/2, 1e-5)
	near(t, "F12", top.MeanDegree, 4.0/5*6, 1e-5)
	near(t, "F13", bottom.MeanDegree, 5.0/2*4, 1e-5)
}

func TestTableAndInverses(t *testing.T) {
	for _, m := range []model.Model{
		large(model.Constant(11), 1.5), large(model.Constant(11), 10), large(model.ScaleFreeUpTo(2.1, 5, 100), 2.5),
	} {
		table := fixture.Must(theory.NewTable(m))
		pair := theory.Pair{Kappa1: 12, Kappa2: 90}
		for _, angle := range []float64{0.004, 0.05} {
			what, common := fmt.Sprint("beta ", m.Beta, " angle ", angle), theory.CommonNeighbors(m, pair, angle)
			near(t, "table at "+what, table.CommonNeighbors(pair, angle), common, 0.02)
			near(t, "table's inverse at "+what, table.Distance(pair, common).Angle, angle, 0.01)
			near(t, "inverse at "+what, theory.Distance(m, pair, common).Angle, angle, 1e-6)
		}
	}
	pair := theory.Pair{Kappa1: 100, Kappa2: 40}
	near(t, "Eq. 52", theory.ClosedFormDistance(1e5, pair, 18.918919).Angle, 0.002, 1e-6)
	for _, gamma := range []float64{2.1, 2.5} {
		table := fixture.Must(theory.NewTable(large(model.ScaleFree(gamma, 11), 2)))
		near(t, "inverse of E3", table.Distance(pair, theory.ScaleFreeCommonNeighbors(1e5, gamma, pair, 0.01)).Angle, 0.01, 0.01)
	}
}

func TestEstimatesAreClampedAndSaySo(t *testing.T) {
	m, pair := large(model.Constant(11), 2), theory.Pair{Kappa1: 10, Kappa2: 10}
	table := fixture.Must(theory.NewTable(m))
	for common, angle := range map[float64]float64{9: 0, 1e-9: math.Pi, 0: math.Pi} {
		for i, got := range []theory.Estimate{theory.ClosedFormDistance(m.M, pair, common), theory.Distance(m, pair, common), table.Distance(pair, common)} {
			if want := (theory.Estimate{Angle: angle, Clamped: true}); got != want {
				t.Errorf("estimator %d with %v common neighbors: got %v, want %v", i, common, got, want)
			}
		}
	}
	if got := table.CommonNeighbors(theory.Pair{Kappa1: 0, Kappa2: 5}, 1); got != 0 {
		t.Errorf("a node with κ = 0 has %v common neighbors", got)
	}
}

func TestHiddenVariables(t *testing.T) {
	g := fixture.Parse("a x; a y; b x; lone")
	if got := fmt.Sprint(theory.HiddenVariables(g), theory.PoissonHiddenVariable(g.Transpose())); got != "[2 1 0] 1.5" {
		t.Errorf("got %s", got)
	}
}

// The exponents between m = 50 and 200 are from SciPy's integration of Eq. 33 with
// Eq. 51. They tend to 2γ − 2, and not to the 2γ − 3/2 of Eq. 34.
func TestTailOfCommonNeighbors(t *testing.T) {
	for gamma, want := range map[float64]float64{2.1: 2.27, 2.5: 3.04, 3: 4.07} {
		top := model.PowerLaw{Gamma: gamma, Min: 1}
		p := fixture.Must(theory.NewTable(model.Model{N: 1e7, M: 1e7, Top: top, Bottom: model.Constant(top.Mean()), Beta: 2})).Distribution()
		near(t, fmt.Sprint("gamma ", gamma), math.Log(p(50)/p(200))/math.Log(4), want, 0.02)
	}
}

func TestFarLinksAreTheLimitOfTheLinkProbability(t *testing.T) {
	pair := theory.Pair{Kappa1: 3, Kappa2: 20}
	for _, m := range []model.Model{large(model.Constant(5), 2), large(model.ScaleFreeUpTo(2.5, 5, 30), 3)} {
		near(t, "Eq. 44", theory.FarLinks(m, pair, 0.5), theory.MeanLinkProbability(m, pair, 0.5), 0.01)
	}
	near(t, "G16", theory.LinkExponent(large(model.Constant(5), 2)), 2, 0)
	near(t, "G17", theory.LinkExponent(large(model.ScaleFree(2.5, 5), 2)), 1, 1e-12)
	near(t, "G17 with a light tail", theory.LinkExponent(large(model.ScaleFree(9, 5), 2)), 2, 0)
}

func TestScaleFreeCommonNeighborsEndsOnAnyInput(t *testing.T) {
	if got := theory.ScaleFreeCommonNeighbors(1000, 2.5, theory.Pair{}, 1); got != 0 {
		t.Errorf("two nodes with no edge share %v neighbors", got)
	}
	for _, gamma := range []float64{2, 1.5, 0.5} {
		if got := theory.ScaleFreeCommonNeighbors(1000, gamma, theory.Pair{Kappa1: 5, Kappa2: 5}, 1e-4); !math.IsNaN(got) {
			t.Errorf("for gamma %v, got %v", gamma, got)
		}
	}
}

func TestArgumentsOutOfRangePanic(t *testing.T) {
	m := model.Model{N: 100, M: 100, Top: model.Constant(5), Bottom: model.Constant(5), Beta: 2}
	flat := m
	flat.Beta = 1
	for want, call := range map[string]func(){
		"beta is 1":    func() { theory.Degree(flat, 5) },
		"are -5 and 5": func() { theory.Distance(m, theory.Pair{Kappa1: -5, Kappa2: 5}, 1) },
		"angle is -1":  func() { theory.CommonNeighbors(m, theory.Pair{Kappa1: 5, Kappa2: 5}, -1) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got panic %q, want one that says %q", got, want)
				}
			}()
			call()
		}()
	}
}
