package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func asFloats[T int | int32 | float64](values []T) (floats []float32) {
	for _, value := range values {
		floats = append(floats, float32(value))
	}
	return floats
}

func TestTailsOfRaggedRows(t *testing.T) {
	agree(t, func(rng *rand.Rand) (results []float32) {
		const count, width = 70, 70
		offsets, columns, rows := []int64{0}, []int32{}, make([]int32, count)
		for i := range rows {
			for _, column := range slices.Sorted(slices.Values(rng.Perm(width)[:i])) {
				columns = append(columns, int32(column))
			}
			offsets, rows[count-1-i] = append(offsets, int64(len(columns))), int32(i)
		}
		for floor := int32(-1); floor < width; floor += 7 {
			dst, ends, start := make([]int32, len(columns)+Lanes), make([]int, count), 0
			Tails(dst, ends, offsets, columns, rows, floor)
			for _, end := range ends {
				slices.Sort(dst[start:end])
				start = end
			}
			results = slices.Concat(results, asFloats(ends), asFloats(dst[:start]))
		}
		return results
	})
}

func TestHarvest(t *testing.T) {
	agree(t, func(rng *rand.Rand) (results []float32) {
		for least := int32(1); least < 6; least++ {
			const n = 9 * Lanes
			places, values, counts := make([]int32, n), make([]int32, n), make([]int32, n+1)
			for i := range counts {
				counts[i] = 1 + rng.Int32N(4)
			}
			kept := Harvest(places, values, counts[:n], 32, least)
			results = slices.Concat(results, asFloats([]int{kept}), asFloats(places[:kept]), asFloats(values[:kept]), asFloats(counts))
		}
		return results
	})
}

func TestBitSums(t *testing.T) {
	agree(t, func(rng *rand.Rand) (results []float32) {
		const rows, planes = 3 * BitTile, 5
		matrix, counts, sums := make([]uint32, rows*planes), make([]int32, rows+1), make([]float64, rows+1)
		for i := range matrix {
			matrix[i] = rng.Uint32()
		}
		var terms []BitTerm
		for range 8 {
			CountBits(counts[:rows], matrix, planes, terms)
			WeighBits(sums[:rows], matrix, planes, terms)
			terms = append(terms, BitTerm{Plane: rng.Uint32N(planes), Mask: rng.Uint32(), Weight: rng.Float64()})
		}
		return slices.Concat(asFloats(counts), asFloats(sums))
	})
}

func TestSlide(t *testing.T) {
	agree(t, func(rng *rand.Rand) (results []float32) {
		x := make([]float64, 3*SlideBlock)
		for i := range x {
			x[i] = rng.Float64()
		}
		for n := 1; n < 12; n++ {
			dst := make([]float64, 2*SlideBlock+1)
			Slide(dst[:2*SlideBlock], x, x[n:2*n])
			results = append(results, asFloats(dst)...)
		}
		return results
	})
}
