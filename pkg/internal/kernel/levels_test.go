package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// A workload is a call of one kernel, on data that fits in the caches.
type workload struct {
	name string
	run  func()
}

func sparseWorkloads(rng *rand.Rand) []workload {
	const rows, degree, wide = 256, 24, 4 * Lanes
	offsets, spans, picks := make([]int64, rows+1), make([]Span, rows), make([]int32, rows)
	var columns []int32
	for r := range rows {
		offsets[r+1], picks[r] = int64(degree*(r+1)), int32(r)
		spans[r] = Span{Start: offsets[r], Count: degree, Row: int32(r)}
		for e := range int32(degree) {
			columns = append(columns, e*(rows/degree)+rng.Int32N(rows/degree))
		}
	}
	dst, src, weights := make([]float32, rows*wide), random(rng, rows*wide), random(rng, len(columns))
	kept, ends := make([]int32, len(columns)+Lanes), make([]int, rows)
	return []workload{
		{"Gather16", func() { Gather(dst, src, Lanes, offsets, columns, nil, nil) }},
		{"Gather64", func() { Gather(dst, src, wide, offsets, columns, weights, nil) }},
		{"GatherSpans", func() { GatherSpans(dst, src, spans, columns, nil) }},
		{"ScatterSpans", func() { ScatterSpans(dst, src, spans, columns, nil) }},
		{"Tails", func() { Tails(kept, ends, offsets, columns, picks, rows/4) }},
	}
}

func denseWorkloads(rng *rand.Rand) []workload {
	const side, n = 32, 32 * 32
	x, y, dst := random(rng, n), random(rng, n), make([]float32, n)
	rotations := slices.Repeat([]Givens{{0.6, 0.8}}, n/RotatedWidth-1)
	return []workload{
		{"Tile", func() { Tile(dst, side, x, side, 1, y, side, side, nil) }},
		{"Transpose", func() { Transpose(dst, side, x, side, side, side) }},
		{"Rotate", func() { Rotate(y, rotations) }},
		{"Dot", func() { Dot(x, y) }},
		{"Axpy", func() { Axpy(0.5, x, dst) }},
		{"FirstAbove", func() { FirstAbove(1, x) }},
		{"Exp", func() { Exp(dst, x) }},
	}
}

func geometryWorkloads(rng *rand.Rand) []workload {
	const width, count = 4, 256
	panel, rows, partners := sphereCase(rng, width, count)
	forces, scratch := make([]float32, (width+1)*Lanes), new(SphereScratch)
	trials, sums, sources := new(Trials), new(PairSums), make([]Source, count)
	for i := range sources {
		sources[i] = Source{Position: rng.Uint32(), LogScale: 22, Weight: 1}
		trials.Beta[i%Lanes] = 2
	}
	return []workload{
		{"SumPairs", func() { SumPairs(sums, trials, sources) }},
		{"SphereForces", func() { SphereForces(forces, panel, rows, partners, Link{2, 0.1}, scratch) }},
	}
}

func countingWorkloads(rng *rand.Rand) []workload {
	const rows, planes = 16 * BitTile, 8
	places, values, counts := make([]int32, rows), make([]int32, rows), make([]int32, rows)
	matrix, terms := make([]uint32, rows*planes), make([]BitTerm, planes)
	for p := range terms {
		terms[p] = BitTerm{Plane: uint32(p), Mask: rng.Uint32()}
	}
	return []workload{
		{"Harvest", func() { Harvest(places, values, counts, 0, 1) }},
		{"CountBits", func() { CountBits(counts, matrix, planes, terms) }},
	}
}

// BenchmarkLevels times the main kernels in plain Go and in each instruction set of this processor.
func BenchmarkLevels(b *testing.B) {
	defer widest().use()
	groups := []func(*rand.Rand) []workload{sparseWorkloads, denseWorkloads, geometryWorkloads, countingWorkloads}
	for _, group := range groups {
		for _, w := range group(rand.New(rand.NewPCG(1, 2))) {
			for _, l := range levels {
				b.Run(w.name+"/"+l.String(), func(b *testing.B) {
					l.use()
					for b.Loop() {
						w.run()
					}
				})
			}
		}
	}
}
