package latent

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// A prior is ρ(κ) for one side, on a grid of log₂ κ. It is the mixture of Poisson
// laws that best explains the side's degrees (Eq. 20), so it comes out as a power
// law on a scale-free side and as a spike on a Poisson one, with no need to say which.
type prior struct {
	logDensity []float32       // in bits
	start      map[int]float32 // the mean of log₂ κ, given the degree alone
}

const (
	leastLogKappa = -2 // a node of κ = ¼ seldom has an edge
	hubOctaves    = 6  // how far the grid reaches above the largest degree
	gridPerOctave = 8
	priorRounds   = 100 // of expectation–maximization

	widestPoisson  = 200 // the degree from which a Poisson law is narrower than a cell
	negligibleNats = 16
	smoothingNodes = 6 // the smoothing is an octave wide up to this number squared of nodes in an octave

	// The share of the prior that is flat in log κ. It lets a hub's κ pass its degree,
	// as it must when its edges reach around the whole circle.
	flatShare = 1e-4
)

func gridLogKappa(cell int) float64 { return leastLogKappa + float64(cell)/gridPerOctave }

func newPrior(g *bigraph.Graph) *prior {
	counts := map[int]float64{}
	for node := range g.NumTop() {
		counts[g.Degree(node)]++
	}
	degrees := slices.Sorted(maps.Keys(counts))
	cells := int(gridPerOctave * (math.Log2(float64(degrees[len(degrees)-1]+1)) + hubOctaves - leastLogKappa))

	// Each degree's likelihood over the cells where it matters. A Poisson law
	// narrower than a cell is widened, so that it cannot fall between two.
	type window struct {
		first      int
		likelihood []float64
	}
	windows := make([]window, len(degrees))
	for i, degree := range degrees {
		k, w := float64(degree), &windows[i]
		for cell := range cells {
			kappa := math.Exp2(gridLogKappa(cell))
			surprise := (kappa - k - k*math.Log(kappa/max(k, 1))) / (1 + k/widestPoisson)
			if surprise < negligibleNats {
				w.likelihood = append(w.likelihood, math.Exp(-surprise))
				w.first = cell + 1 - len(w.likelihood)
			}
		}
	}

	// Expectation–maximization from a flat start. Stopping early keeps the mixture smooth.
	p := &prior{start: map[int]float32{}}
	density, next := slices.Repeat([]float64{1 / float64(cells)}, cells), make([]float64, cells)
	for range priorRounds {
		clear(next)
		for i, w := range windows {
			total := 0.0
			for j, likelihood := range w.likelihood {
				total += likelihood * density[w.first+j]
			}
			share := counts[degrees[i]] / total / float64(g.NumTop())
			for j, likelihood := range w.likelihood {
				next[w.first+j] += share * likelihood * density[w.first+j]
			}
		}
		density, next = next, density
	}
	for i, w := range windows {
		total, sum := 0.0, 0.0
		for j, likelihood := range w.likelihood {
			total += likelihood * density[w.first+j]
			sum += likelihood * density[w.first+j] * gridLogKappa(w.first+j)
		}
		p.start[degrees[i]] = float32(sum / total)
	}
	for _, d := range smoothed(density, g.NumTop()) {
		p.logDensity = append(p.logDensity, float32(math.Log2(d+flatShare/float64(cells))))
	}
	return p
}

// smoothed spreads each cell's share, the wider the fewer nodes lie within an octave
// of it. Otherwise each hub would have a peak of its own, and be held to its degree.
func smoothed(density []float64, nodes int) []float64 {
	result := make([]float64, len(density))
	for cell, share := range density {
		near := floats.Sum(density[max(0, cell-gridPerOctave):min(len(density), cell+gridPerOctave+1)])
		decay := math.Exp(-math.Max(1, math.Sqrt(near*float64(nodes))/smoothingNodes) / gridPerOctave)
		share *= (1 - decay) / (1 + decay)
		result[cell] += share
		for apart := 1; apart < len(density) && share > 1e-12; apart++ {
			share *= decay
			for _, other := range [2]int{cell - apart, cell + apart} {
				if other >= 0 && other < len(density) {
					result[other] += share
				}
			}
		}
	}
	return result
}

// at is log₂ ρ, up to a constant.
func (p *prior) at(logKappa float32) float64 {
	x := (logKappa - leastLogKappa) * gridPerOctave
	if x < 0 || int(x) >= len(p.logDensity)-1 {
		return math.Inf(-1)
	}
	below, above := p.logDensity[int(x)], p.logDensity[int(x)+1]
	return float64(below + (x-float32(int(x)))*(above-below))
}
