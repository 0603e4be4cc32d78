package main

import (
	"context"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/twomode-go/twomode/pkg/graphio"
)

// A shape is the size and the skew of a network. docs/scale.md says how one is made.
type shape struct {
	name                 string
	tops, bottoms, edges int
	spread               float64 // the standard deviation of the logarithm of a top degree
	exponent, plateau    float64 // the bottom node of rank r is drawn in proportion to (r + plateau)^−exponent
	weigh                func(draws int, rng *rand.Rand) int
}

// The sizes are those of the networks in GEBE's experiments.
var shapes = []shape{
	{"MAG", 10_540_000, 2_780_000, 1_100_000_000, 0.6, 1, 10, func(draws int, _ *rand.Rand) int { return draws }},
	{"Netflix", 480_200, 17_800, 100_480_000, 1.2, 1.2, 200, rating},
	{"Orkut", 2_780_000, 8_730_000, 327_000_000, 1.2, 0.8, 10, nil},
}

var stars = []int{1, 2, 2, 3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 5, 5, 5, 5}

func rating(_ int, rng *rand.Rand) int { return stars[rng.IntN(len(stars))] }

// shrunk has fewer nodes and edges, and the same mean degrees.
func (s shape) shrunk(by int) shape {
	s.tops, s.bottoms, s.edges = s.tops/by, s.bottoms/by, s.edges/by
	return s
}

// levels are, for each of ten draws, the size of the community that it is from:
// 0 for the whole network, and 3 for the smallest.
var levels = [10]int{0, 0, 0, 1, 1, 2, 2, 3, 3, 3}

// A community is a range of the urn.
type community struct{ lo, hi int32 }

// A generator makes any row of a network on demand.
type generator struct {
	shape
	urn     []int32        // bottom nodes, community by community, each repeated as it is popular
	homes   [][4]community // by place: the communities that hold it
	degrees []int32
}

func newGenerator(s shape) *generator {
	rng := rand.New(rand.NewPCG(1, 0))
	g := &generator{shape: s, homes: make([][4]community, s.bottoms)}

	// Each place on a line holds a bottom node of a random number and a random rank.
	popularity := func(rank int) float64 { return math.Pow(float64(rank)+s.plateau, -s.exponent) }
	starts, ranks := make([]int32, s.bottoms+1), rng.Perm(s.bottoms)
	for place, bottom := range rng.Perm(s.bottoms) {
		for range int(popularity(ranks[place])/popularity(s.bottoms) + rng.Float64()) {
			g.urn = append(g.urn, int32(bottom))
		}
		starts[place+1] = int32(len(g.urn))
	}

	// The line is cut at random, three times over, down to about 300 places a community.
	parts := max(2, int(math.Round(math.Cbrt(float64(s.bottoms)/300))))
	var divide func(level, lo, hi int)
	divide = func(level, lo, hi int) {
		for place := lo; place < hi; place++ {
			g.homes[place][level] = community{starts[lo], starts[hi]}
		}
		if level == 3 || lo == hi {
			return
		}
		cuts := []int{lo, hi}
		for range parts - 1 {
			cuts = append(cuts, lo+rng.IntN(hi-lo))
		}
		slices.Sort(cuts)
		for i := range parts {
			divide(level+1, cuts[i], cuts[i+1])
		}
	}
	divide(0, 0, s.bottoms)
	g.drawDegrees(rng)
	return g
}

// drawDegrees gives log-normal degrees, up to a quarter of the bottom nodes, that add up to the edges.
func (g *generator) drawDegrees(rng *rand.Rand) {
	sizes, total := make([]float64, g.tops), 0.0
	for top := range sizes {
		sizes[top] = math.Exp(g.spread * rng.NormFloat64())
		total += sizes[top]
	}
	owed, most := 0.0, float64(g.bottoms/4)
	for _, size := range sizes {
		owed += size / total * float64(g.edges)
		degree := max(1, min(most, math.Round(owed)))
		g.degrees, owed = append(g.degrees, int32(degree)), owed-degree
	}
}

// rows calls emit with each top node's bottom nodes, in the order drawn, and their weights.
func (g *generator) rows(emit func(top int, bottoms []int32, weights []int) error) error {
	rng, draws := rand.New(rand.NewPCG(2, 0)), make([]uint16, g.bottoms)
	var batch, bottoms []int32
	var weights []int
	for top, degree := range g.degrees {
		home := g.homes[rng.IntN(g.bottoms)]
		for bottoms, weights = bottoms[:0], weights[:0]; len(bottoms) < int(degree); {
			batch = batch[:0]
			for range int(degree) - len(bottoms) {
				bits := rng.Uint64()
				from := home[levels[bits>>32*10>>32]]
				batch = append(batch, from.lo+int32(uint64(uint32(bits))*uint64(from.hi-from.lo)>>32))
			}
			for i, at := range batch { // in a loop of its own, so that the cache misses overlap
				batch[i] = g.urn[at]
			}
			for _, bottom := range batch {
				if draws[bottom] == 0 {
					bottoms = append(bottoms, bottom)
				}
				draws[bottom] = min(draws[bottom], math.MaxUint16-1) + 1
			}
		}
		for _, bottom := range bottoms {
			if g.weigh != nil {
				weights = append(weights, g.weigh(int(draws[bottom]), rng))
			}
			draws[bottom] = 0
		}
		if err := emit(top, bottoms, weights); err != nil {
			return err
		}
	}
	return nil
}

// write writes the network as TSV, a top node at a time.
func (g *generator) write(ctx context.Context, w io.Writer) error {
	columns := []string{"top", "bottom", "weight"}
	if g.weigh == nil {
		columns = columns[:2]
	}
	return graphio.WriteTable(ctx, w, graphio.TSV, columns, func(t *graphio.Table) error {
		return g.rows(func(top int, bottoms []int32, weights []int) error {
			name := strconv.Itoa(top)
			for i, bottom := range bottoms {
				t.Text(name).Int(int(bottom))
				if g.weigh != nil {
					t.Int(weights[i])
				}
				if err := t.End(); err != nil {
					return err
				}
			}
			return nil
		})
	})
}
