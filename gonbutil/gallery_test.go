package gonbutil

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/janpfeifer/gonb/gonbui/protocol"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// awkwardName would break out of markup, a script, a formula or a template if it were not kept as text.
const awkwardName = `</script><b id="injected">$x$ {a} \(y\) & 'Ω'`

// shown returns the outputs that show sends.
func shown(t *testing.T, show func()) []*protocol.DisplayData {
	t.Helper()
	var outputs []*protocol.DisplayData
	original := send
	defer func() { send = original }()
	send = func(output *protocol.DisplayData) { outputs = append(outputs, output) }
	show()
	return outputs
}

func draws(n int, seed uint64, draw func(*rand.Rand) float64) []float64 {
	random, values := rand.New(rand.NewPCG(seed, 0)), make([]float64, n)
	for i := range values {
		values[i] = draw(random)
	}
	return values
}

func angle(random *rand.Rand) float64  { return 2 * math.Pi * random.Float64() }
func pareto(random *rand.Rand) float64 { return math.Pow(1-random.Float64(), -1/1.3) }

// hyperbolicDisk has n nodes in six sectors.
func hyperbolicDisk(n int) *Chart {
	theta, kappa := draws(n, 1, angle), draws(n, 2, pareto)
	radius := Map(kappa, func(k float64) float64 { return 2*math.Log(float64(n)) + 4 - 2*math.Log(k) })
	return Disk("Hyperbolic disk").Points("nodes", Polar(theta, radius)).Sized(kappa).
		Named(func(i int) string { return fmt.Sprint("node ", i) }).
		Grouped(Map(theta, func(a float64) string { return fmt.Sprint("sector ", int(a*3/math.Pi)) }))
}

// gallery has a chart of every kind.
func gallery() []*Figure {
	xs := floats.LogSpan(make([]float64, 14), 1, 900)
	law := func(exponent float64) func(float64) float64 {
		return func(x float64) float64 { return math.Pow(x, -exponent) }
	}
	tails := LogLog("a. Common neighbors", "m", "P(m)").
		Points("Condmat", Over(xs, law(3))).LinePoints("randomized", Over(xs[:5], law(7))).Like("Condmat").Hollow().
		Points("β = 2", Over(xs, law(2))).Slope("m⁻²", -2).Slope("m⁻²·⁵", -2.5)
	lines := Plot("b. Lines and error bars", "Δθ", "⟨k⟩ κ₁κ₂ ℓ").
		LinePoints("measured", Ranked([]float64{0.2, 0.9, 1.3, 1.2, 1.7})).Errors([]float64{0.1, 0.2, 0.1, 0.3, 0.1}).
		Curve("Eq. 8", math.Log).Dashed().HLine("limit", 2).VLine("", 4.5)
	kappa, noise := draws(20_000, 3, pareto), draws(20_000, 4, (*rand.Rand).NormFloat64)
	degrees := make([]int, len(kappa))
	for i := range degrees {
		degrees[i] = max(1, int(3*kappa[i]+noise[i]*math.Sqrt(3*kappa[i])))
	}
	floats.Scale(3, kappa)
	density := LogLog("c. A density, under a title that is too long for one line", "κ", "k").Density("nodes", XY(kappa, degrees)).Diagonal("k = κ")

	type run struct {
		data, method string
		seconds      float64
	}
	runs := []run{{"dblp", "GEBEᵖ", 0.04}, {"dblp", "LightGCN", 31}, {"dblp", "BiNE", 8}, {"wikipedia", "GEBEᵖ", 0.3}, {"wikipedia", "LightGCN", math.NaN()}, {"wikipedia", "BiNE", 1200}}
	bars := Bars("Grouped bars", "seconds", runs, func(r run) (string, string, float64) { return r.data, r.method, r.seconds }).LogX()
	plain := Bars("Bars", "score", runs[:3], func(r run) (string, string, float64) {
		return r.method + " with a name that goes on and on", "", r.seconds - 3
	}).Errors([]float64{1, 2, 3})
	names := []string{"u₁", "u₂", "u₃"}
	matrix := Matrix("A matrix", names, names, mat.NewDense(3, 3, []float64{1, 0.49, 0.049, 0.49, 1, 0.2, 0.049, 0.2, 1}))
	scatter := Plot("Names "+awkwardName, "x", "y").Points(awkwardName, XY([]int{1, 2, 30_000}, []float64{1e-7, 3e-7, 2e-7})).Named(func(int) string { return awkwardName })

	heat := LogLog("A grid", "x", "y").Heat("column × row", decades{}).LogColor().Diagonal("y = x")

	top, bottom := draws(30, 5, angle), draws(60, 6, angle)
	var builder bigraph.Builder
	for j := range bottom {
		builder.AddNode(bigraph.Bottom, fmt.Sprint("b", j))
	}
	for i := range top {
		builder.AddNode(bigraph.Top, fmt.Sprint("t", i))
		for j := range bottom {
			if math.Cos(top[i]-bottom[j]) > math.Cos(2/float64(i+1)) {
				builder.AddEdge(fmt.Sprint("t", i), fmt.Sprint("b", j), 1)
			}
		}
	}
	network := Network("A small network", Must(builder.Graph()), top, bottom)
	return []*Figure{Panels(tails, lines, density), Panels(bars, plain, matrix, scatter, heat).Columns(2), Panels(network, hyperbolicDisk(100_000))}
}
