package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func (l level) String() string {
	return [...]string{plainGo: "Go", avx2: "AVX2", avx512: "AVX-512", neon: "NEON"}[l]
}

// use switches every kernel to the level.
func (l level) use() {
	for _, switchTo := range switchers {
		switchTo(l)
	}
}

// agree holds what compute gives at each level to what it gives in plain Go. It
// gets the same random numbers each time.
func agree(t *testing.T, compute func(rng *rand.Rand) []float32) {
	t.Helper()
	var want []float32
	for _, l := range levels {
		l.use()
		got := compute(rand.New(rand.NewPCG(1, 2)))
		if l == plainGo {
			want = got
		}
		if i := firstDifference(got, want); i >= 0 {
			t.Errorf("%v: value %d is %v, and %v in plain Go", l, i, got[i], want[i])
		}
	}
}

func firstDifference(got, want []float32) int {
	const tolerance = 2e-5
	for i, w := range want {
		if !(math.Abs(float64(got[i]-w)) <= tolerance*(1+math.Abs(float64(w)))) {
			return i
		}
	}
	return -1
}

func random(rng *rand.Rand, n int) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = 2*rng.Float32() - 1
	}
	return x
}

func TestWorkedValues(t *testing.T) {
	x, y := []float32{1, 2, 3}, []float32{4, 5, 6}
	got := []float32{Dot(x, y), float32(FirstAbove(1, x)), float32(FirstAbove(3, x))}
	Axpy(2, x, y)
	Scale(-1, x, x)
	if got, want := slices.Concat(got, x, y), []float32{32, 1, 3, -1, -2, -3, 6, 9, 12}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRotate(t *testing.T) {
	rows := func(values ...float32) (all []float32) {
		for _, value := range values {
			all = append(all, slices.Repeat([]float32{value}, RotatedWidth)...)
		}
		return all
	}
	got := rows(1, 2, 3, 4)
	Rotate(got, []Givens{{0, 1}, {0, 1}})
	if want := rows(3, 1, 2, 4); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	agree(t, func(rng *rand.Rand) []float32 {
		values, rotations := random(rng, 5*RotatedWidth), []Givens{{0.6, 0.8}, {-0.28, 0.96}, {0.8, -0.6}}
		for count := range len(rotations) + 1 {
			Rotate(values, rotations[:count])
		}
		return values
	})
}

func TestVectorKernelsOnRaggedLengths(t *testing.T) {
	agree(t, func(rng *rand.Rand) (results []float32) {
		for n := range 150 {
			x, y := random(rng, n+2), random(rng, n+2) // the ends must stay untouched
			results = append(results, Dot(x[1:n+1], y[1:]), float32(FirstAbove(0.97, x[1:n+1])), float32(CountAtLeast(x[n], x[1:n+1])))
			Axpy(0.3, x[1:n+1], y[1:])
			results = slices.Concat(results, x, y)
			Scale(-1.5, x[1:n+1], y[1:])
			Multiply(x[1:n+1], y[1:])
			rows := random(rng, 3*n+1)
			ScaleRows(rows, rows[:3*n], random(rng, 3))
			results = slices.Concat(results, y, rows)
		}
		return results
	})
}

func TestTileAndTranspose(t *testing.T) {
	agree(t, func(rng *rand.Rand) (results []float32) {
		for depth := 1; depth < 40; depth += 3 {
			c, a, b := random(rng, 19*Lanes), random(rng, 41*41), random(rng, 23*depth)
			Tile(c, 19, a, 41, 1, b, 23, depth, nil)
			Tile(c[2:], 19, a, 1, 41, b[5:], 23, depth, nil)
			transposed := make([]float32, 43*43)
			Transpose(transposed, 43, a, 41, depth, 41-depth)
			results = slices.Concat(results, c, transposed)
		}
		return results
	})
}

func TestGatherOnRaggedRows(t *testing.T) {
	agree(t, func(rng *rand.Rand) (results []float32) {
		const rows, sources = 30, 50
		offsets, columns := []int64{0}, []int32{}
		for range rows {
			for range rng.IntN(14) {
				columns = append(columns, rng.Int32N(sources))
			}
			offsets = append(offsets, int64(len(columns)))
		}
		for _, cols := range []int{1, 15, 16, 17, 48, 64, 100, 128} {
			for _, weights := range [][]float32{nil, random(rng, len(columns))} {
				for _, scales := range [][]float32{nil, random(rng, rows)} {
					dst, src := random(rng, rows*cols+1), random(rng, sources*cols)
					Gather(dst, src, cols, offsets[:11], columns, weights, scales)
					Gather(dst[10*cols:], src, cols, offsets[10:], columns, weights, scales)
					results = append(results, dst...)
				}
			}
		}
		return results
	})
}

func TestSpansInAnyOrder(t *testing.T) {
	agree(t, func(rng *rand.Rand) (results []float32) {
		const rows, sources, edges = 30, 50, 400
		columns, spans := make([]int32, edges), make([]Span, 60+SpansAhead)
		for e := range columns {
			columns[e] = rng.Int32N(sources)
		}
		for i := range spans {
			count := rng.Int32N(40)
			spans[i] = Span{Start: rng.Int64N(edges - int64(count) + 1), Count: count, Row: rng.Int32N(rows)}
		}
		for _, weights := range [][]float32{nil, random(rng, edges)} {
			byRow, byColumn := random(rng, rows*Lanes), random(rng, sources*Lanes)
			ScatterSpans(byColumn, random(rng, rows*Lanes), spans, columns, weights)
			GatherSpans(byRow, random(rng, sources*Lanes), spans, columns, weights)
			results = slices.Concat(results, byRow, byColumn)
		}
		return results
	})
}
