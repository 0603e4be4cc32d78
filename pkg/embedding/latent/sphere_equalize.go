package latent

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// bands is how many bands of equal area the sphere is cut into along an axis.
const bands = 12

// equalizeSphere stretches and shrinks large regions until nodes lie about evenly, as [chain.equalize] does
// on a circle. It is sliced optimal transport: along one random axis after another, the nodes move on
// their meridians toward the heights that their ranks would have on an evenly covered sphere.
func equalizeSphere(ctx context.Context, directions linalg.Matrix, seed uint64) error {
	const mostAxes = 200          // more no longer lower the angle error on planted networks
	const leastSquaredSine = 1e-6 // of a node's angle from the axis, so that one at a pole stays finite
	half := float64(directions.Cols-1) / 2
	var borders [bands + 1]float32
	for band := range borders {
		borders[band] = float32(2*distuv.Beta{Alpha: half, Beta: half}.Quantile(float64(band)/bands) - 1)
	}
	rng, axis := rand.New(rand.NewPCG(seed, 1)), make([]float32, directions.Cols)
	heights, bandOf := make([]float32, directions.Rows), make([]uint8, directions.Rows)
	for range int(min(mostAxes, math.Sqrt(float64(directions.Rows)))) {
		if err := ctx.Err(); err != nil {
			return err
		}
		for k := range axis {
			axis[k] = float32(rng.NormFloat64())
		}
		toUnit(axis)
		var counts [bands]int
		for node := range heights {
			height, band := kernel.Dot(axis, directions.Row(node)), uint8(0)
			for _, border := range borders[1:bands] {
				band += uint8(math.Float32bits(border-height) >> 31) // 1 if the height is above the border
			}
			heights[node], bandOf[node] = height, band
			counts[band]++
		}
		moved := movedBorders(&borders, &counts, len(heights))
		for node, from := range heights {
			band, row := bandOf[node], directions.Row(node)
			to := moved[band] + (moved[band+1]-moved[band])*(from-borders[band])/(borders[band+1]-borders[band])
			scale := float32(math.Sqrt(float64(max(0, 1-to*to) / max(leastSquaredSine, 1-from*from))))
			for k, along := range axis {
				row[k] = scale*row[k] + (to-scale*from)*along
			}
		}
	}
	return nil
}

// movedBorders takes each border half of the way to where the nodes below it would have their share of the area.
func movedBorders(borders *[bands + 1]float32, counts *[bands]int, nodes int) (moved [bands + 1]float32) {
	moved[0], moved[bands] = -1, 1
	below := 0
	for band := 1; band < bands; band++ {
		below += counts[band-1]
		share := float32(below) / float32(nodes) * bands
		whole := min(int(share), bands-1)
		even := borders[whole] + (share-float32(whole))*(borders[whole+1]-borders[whole])
		moved[band] = (borders[band] + even) / 2
	}
	return moved
}
