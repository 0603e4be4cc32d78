package model_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/metric"
	"github.com/twomode-go/twomode/pkg/model"
)

// significance is the p-value below which a statistical test fails. Seeds are fixed.
const significance = 1e-4

type sampler func(context.Context, model.Options) (*bigraph.Graph, error)

// A tally sets a count of edges beside its mean and variance under the model.
type tally struct{ count, mean, variance float64 }

// checkTallies is a two-sided χ² test. Tallies too small for it are pooled.
func checkTallies(t *testing.T, what string, tallies []tally) {
	t.Helper()
	var pool tally
	var chi, freedom float64
	for _, c := range tallies {
		pool = tally{pool.count + c.count, pool.mean + c.mean, pool.variance + c.variance}
		if pool.variance >= 10 {
			chi, freedom = chi+(pool.count-pool.mean)*(pool.count-pool.mean)/pool.variance, freedom+1
			pool = tally{}
		}
	}
	if math.Abs(pool.count-pool.mean) > 2+5*math.Sqrt(pool.variance) {
		t.Errorf("by %s: the last bins have %v edges, want %.1f", what, pool.count, pool.mean)
	}
	if p := (distuv.ChiSquared{K: freedom}).Survival(chi); !(p > significance && p < 1-significance) {
		t.Errorf("by %s: χ² = %.1f with %v degrees of freedom", what, chi, freedom)
	}
}

// checkSampler draws many graphs and compares their edges with the probability of
// every pair: pair by pair, node by node, and in bins of log(Δθ/κλ) and of signed angle.
func checkSampler(t *testing.T, ring *model.Ring, sample sampler, probability func(top, bottom int) float64, draws int) {
	t.Helper()
	n, m := len(ring.Top.Kappa), len(ring.Bottom.Kappa)
	pairs := make([]tally, n*m)
	for seed := range draws {
		for _, edge := range fixture.Must(sample(t.Context(), model.Options{Seed: uint64(seed)})).Edges() {
			pairs[edge.Top*m+edge.Bottom].count++
		}
	}
	groups := map[string][]tally{"top": make([]tally, n), "bottom": make([]tally, m), "distance": make([]tally, 400), "angle": make([]tally, 65)}
	tops, bottoms, distances, angles := groups["top"], groups["bottom"], groups["distance"], groups["angle"]
	for i := range pairs {
		pair, top, bottom := &pairs[i], i/m, i%m
		p := probability(top, bottom)
		pair.mean, pair.variance = float64(draws)*p, float64(draws)*p*(1-p)
		if miss := math.Abs(pair.count - pair.mean); pair.variance < 1e-9 && miss > 0.5 || pair.variance > 20 && miss > 6*math.Sqrt(pair.variance) {
			t.Fatalf("pair (%d, %d) has probability %v and was drawn %v times of %d", top, bottom, p, pair.count, draws)
		}
		angle := math.Remainder(ring.Top.Theta[top]-ring.Bottom.Theta[bottom], 2*math.Pi)
		x := math.Abs(angle) / (1e-30 + ring.Top.Kappa[top]*ring.Bottom.Kappa[bottom])
		for _, sum := range []*tally{&tops[top], &bottoms[bottom], &distances[int(max(0, min(399, 300+8*math.Log(x))))], &angles[int(32*(1+angle/math.Pi))]} {
			*sum = tally{sum.count + pair.count, sum.mean + pair.mean, sum.variance + pair.variance}
		}
	}
	groups["pair"] = pairs
	for what, tallies := range groups {
		if what != "angle" || ring.Beta < 4 { // with a high β all edges fall in two bins
			checkTallies(t, what, tallies)
		}
	}
}

// equation4 is written out here so that the tests do not rest on Ring.Probability.
func equation4(r *model.Ring) func(top, bottom int) float64 {
	return func(top, bottom int) float64 {
		gap := math.Mod(math.Abs(r.Top.Theta[top]-r.Bottom.Theta[bottom]), 2*math.Pi)
		d := float64(len(r.Top.Kappa)) / (2 * math.Pi) * (math.Pi - math.Abs(math.Pi-gap))
		return 1 / (1 + math.Pow(d/(r.Mu*r.Top.Kappa[top]*r.Bottom.Kappa[bottom]), r.Beta))
	}
}

func TestConnectFollowsEquation4(t *testing.T) {
	for _, beta := range []float64{1.1, 2, 3.5, 10} {
		for name, m := range map[string]model.Model{
			"sf/sf":   {N: 400, M: 700, Top: model.ScaleFree(2.05, 7), Bottom: model.ScaleFree(2.5, 4), MeanDegree: 7},
			"sf/ps":   {N: 900, M: 300, Top: model.ScaleFree(3, 3), Bottom: model.Constant(9)},
			"cut-off": {N: 30, M: 50, Top: model.ScaleFreeUpTo(1.5, 20, 100), Bottom: distuv.LogNormal{Mu: 2, Sigma: 1}},
		} {
			t.Run(fmt.Sprint(name, " beta ", beta), func(t *testing.T) {
				m.Beta = beta
				ring := fixture.Must(m.Place(t.Context(), model.Options{Seed: 1}))
				checkSampler(t, ring, ring.Connect, equation4(ring), 100)
			})
		}
	}
}

func TestConnectTakesAnyAngles(t *testing.T) {
	for name, move := range map[string]func(theta float64) float64{
		"crowded around 0":  func(theta float64) float64 { return (theta - math.Pi) / 20 },
		"tied and opposite": func(theta float64) float64 { return math.Round(theta*8/math.Pi) * math.Pi / 8 },
		"many turns":        func(theta float64) float64 { return 50 * (theta - 3) },
	} {
		t.Run(name, func(t *testing.T) {
			m := model.Model{N: 300, M: 250, Top: model.ScaleFree(2.5, 5), Bottom: model.ScaleFree(3, 6), Beta: 1.2}
			ring := fixture.Must(m.Place(t.Context(), model.Options{Seed: 2}))
			for _, angles := range [][]float64{ring.Top.Theta, ring.Bottom.Theta} {
				for node, theta := range angles {
					angles[node] = move(theta)
				}
			}
			checkSampler(t, ring, ring.Connect, equation4(ring), 100)
		})
	}
}

// Top nodes that stand together pass through every stage of a walk within a few
// sites, where each pair is likely enough to be missed if it were left out.
func TestNoPairFallsBetweenTheStages(t *testing.T) {
	m := model.Model{N: 8, M: 120, Top: model.Constant(15), Bottom: model.Constant(1), Beta: 1.1}
	ring := fixture.Must(m.Place(t.Context(), model.Options{}))
	for top := range ring.Top.Theta {
		ring.Top.Theta[top] /= 20
	}
	checkSampler(t, ring, ring.Connect, equation4(ring), 2500)
}

// Marginals cannot show that edges are independent. The spread of the edge count
// and the number of 4-cycles can.
func TestConnectMatchesAnAllPairsSampler(t *testing.T) {
	const draws = 300
	for _, beta := range []float64{1.1, 2, 10} {
		m := model.Model{N: 150, M: 220, Top: model.ScaleFree(2.05, 4), Bottom: model.ScaleFree(2.7, 3), Beta: beta, MeanDegree: 4}
		ring := fixture.Must(m.Place(t.Context(), model.Options{Seed: 3}))
		probabilities := make([]float64, m.N*m.M)
		for i := range probabilities {
			probabilities[i] = equation4(ring)(i/m.M, i%m.M)
		}
		rng := rand.New(rand.NewPCG(1, 2))
		var edges, cycles [2][]float64
		for seed := range uint64(draws) {
			var list bigraph.EdgeList
			for i, p := range probabilities {
				if rng.Float64() < p {
					list.Top, list.Bottom = append(list.Top, int32(i/m.M)), append(list.Bottom, int32(i%m.M))
				}
			}
			fast := fixture.Must(ring.Connect(t.Context(), model.Options{Seed: seed}))
			for i, g := range []*bigraph.Graph{fast, fixture.Must(bigraph.FromEdges(fast.TopNames(), fast.BottomNames(), list))} {
				edges[i], cycles[i] = append(edges[i], float64(g.NumEdges())), append(cycles[i], fourCycles(g))
			}
		}
		checkSameLaw(t, fmt.Sprint("edges at beta ", beta), edges[0], edges[1])
		checkSameLaw(t, fmt.Sprint("4-cycles at beta ", beta), cycles[0], cycles[1])
	}
}

// checkSameLaw compares the means and the spreads of two samples of one size, to 4 standard errors.
func checkSameLaw(t *testing.T, what string, got, want []float64) {
	t.Helper()
	n := float64(len(got))
	gotMean, gotSpread := stat.MeanStdDev(got, nil)
	wantMean, wantSpread := stat.MeanStdDev(want, nil)
	if math.Abs(gotMean-wantMean) > 4*math.Hypot(gotSpread, wantSpread)/math.Sqrt(n) || math.Abs(math.Log(gotSpread/wantSpread)) > 4/math.Sqrt(n) {
		t.Errorf("%s: %.1f ± %.1f, want %.1f ± %.1f", what, gotMean, gotSpread, wantMean, wantSpread)
	}
}

func fourCycles(g *bigraph.Graph) float64 {
	return fixture.Must(metric.Clustering(context.Background(), g, metric.Options{})).Count
}

// A large graph is cut into many tasks and blocks, and has edges far longer than a small one.
func TestLargeNetworkHasTheRightEdgeLengths(t *testing.T) {
	m := model.Model{N: 150_000, M: 70_000, Top: model.ScaleFreeUpTo(2.2, 5, 100), Bottom: model.ScaleFreeUpTo(2.5, 9, 100), Beta: 1.3}
	network := fixture.Must(m.Sample(t.Context(), model.Options{Seed: 4}))
	// Beyond x, and short of the ring's far end, lie 2μκλ/N · ∫ r edges a pair.
	const bins = 14
	tallies := make([]tally, bins)
	for _, edge := range network.Graph.Edges() {
		if bin := int(math.Floor(-math.Log2(network.Probability(edge.Top, edge.Bottom)) * 2)); bin < bins {
			tallies[bin].count++
		}
	}
	density := 2 * network.Mu * stat.Mean(network.Top.Kappa, nil) * stat.Mean(network.Bottom.Kappa, nil) * float64(m.M)
	for bin := range tallies {
		edge := func(bin int) float64 { return math.Pow(math.Exp2(float64(bin)/2)-1, 1/m.Beta) }
		mean := density * integrate(func(x float64) float64 { return 1 / (1 + math.Pow(x, m.Beta)) }, edge(bin), edge(bin+1))
		tallies[bin].mean, tallies[bin].variance = mean, mean
	}
	checkTallies(t, "probability", tallies)
}

func integrate(f func(float64) float64, from, to float64) float64 {
	return quad.Fixed(f, from, to, 64, nil, 0)
}

func TestNonMetricFollowsTheMeanOverDistances(t *testing.T) {
	for _, beta := range []float64{1.1, 2, 10} {
		m := model.Model{N: 40, M: 70, Top: model.ScaleFree(2.05, 7), Bottom: model.ScaleFree(2.5, 4), Beta: beta, MeanDegree: 7}
		ring := fixture.Must(m.Place(t.Context(), model.Options{Seed: 5}))
		probability := func(top, bottom int) (p float64) {
			const steps = 500
			for step := range steps {
				x := (float64(step) + 0.5) / steps * float64(m.N) / 2 / (ring.Mu * ring.Top.Kappa[top] * ring.Bottom.Kappa[bottom])
				p += 1 / (1 + math.Pow(x, beta)) / steps
			}
			return p
		}
		checkSampler(t, ring, ring.ConnectNonMetric, probability, 200)
	}
}

func TestExtremeCoordinates(t *testing.T) {
	ring := &model.Ring{
		Top:    model.Nodes{Kappa: []float64{0, 1e80, 1e-80}, Theta: []float64{1, 2, 3}},
		Bottom: model.Nodes{Kappa: []float64{1, 0, 1}, Theta: []float64{1, 1, 5}},
		Beta:   1000, Mu: 1,
	}
	for _, sample := range []sampler{ring.Connect, ring.ConnectNonMetric} {
		if g := fixture.Must(sample(t.Context(), model.Options{})); g.NumEdges() != 2 || !slices.Equal(g.Neighbors(1), []int32{0, 2}) {
			t.Errorf("got rows %v, want only the heavy node joined to bottom nodes 0 and 2", g.Rows())
		}
	}
	clear(ring.Top.Kappa)
	if g := fixture.Must(ring.Connect(t.Context(), model.Options{})); g.NumEdges() != 0 {
		t.Errorf("nodes with κ = 0 got %d edges", g.NumEdges())
	}
}

func samplers(t *testing.T) map[string]sampler {
	t.Helper()
	m := scaleFree(20_000, 2.3, 2)
	network := fixture.Must(m.Sample(t.Context(), model.Options{}))
	return map[string]sampler{
		"model": func(ctx context.Context, options model.Options) (*bigraph.Graph, error) {
			network, err := m.Sample(ctx, options)
			if err != nil {
				return nil, err
			}
			return network.Graph, nil
		},
		"non-metric": network.ConnectNonMetric,
		"disk":       network.Disk(1).Connect,
		"randomize": func(ctx context.Context, options model.Options) (*bigraph.Graph, error) {
			return model.Randomize(ctx, network.Graph, model.RandomizeOptions{Seed: options.Seed, Progress: options.Progress})
		},
	}
}

func TestSeedAloneDecidesTheGraph(t *testing.T) {
	for name, sample := range samplers(t) {
		rows := func(threads int, seed uint64) bigraph.Rows {
			return fixture.WithThreads(threads, func() bigraph.Rows { return fixture.Must(sample(t.Context(), model.Options{Seed: seed})).Rows() })
		}
		first := rows(1, 7)
		if !reflect.DeepEqual(first, rows(5, 7)) {
			t.Errorf("%s: 1 and 5 threads give different graphs", name)
		}
		if reflect.DeepEqual(first, rows(1, 8)) {
			t.Errorf("%s: two seeds give the same graph", name)
		}
	}
}

func TestSamplersStopWhenCancelled(t *testing.T) {
	for name, sample := range samplers(t) {
		ctx, cancel := context.WithCancel(t.Context())
		if _, err := sample(ctx, model.Options{Progress: func(string, int, int) { cancel() }}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got error %v, want cancellation", name, err)
		}
		cancel()
	}
}
