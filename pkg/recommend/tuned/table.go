package tuned

import (
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// mostFeatures is room for those of a graph with times and repeats.
const mostFeatures = 72

// A featureTable has a row for each feature, and a column for each candidate.
type featureTable struct{ linalg.Matrix }

// reset empties the table. Rows that are added later do not move.
func (t *featureTable) reset(candidates int) {
	t.Matrix = linalg.Matrix{Cols: candidates, Data: slices.Grow(t.Data[:0], mostFeatures*candidates)}
}

// add returns a new feature, which is 0 for every candidate.
func (t *featureTable) add() []float32 {
	t.Rows++
	t.Data = t.Data[:t.Rows*t.Cols]
	row := t.Row(t.Rows - 1)
	clear(row)
	return row
}

// addConstants adds features of the history alone.
func (t *featureTable) addConstants(values ...float32) {
	for _, value := range values {
		row := t.add()
		for i := range row {
			row[i] = value
		}
	}
}

// relative measures each feature by its root mean square in this list, on a logarithmic
// scale, so that long and short histories look alike. It returns the logarithm of the first's.
func relative(features ...[]float32) (logSize float32) {
	const resolution = 8 // the scale turns linear below this fraction of the root mean square
	for i, values := range features {
		size := float32(linalg.Norm(values)/math.Sqrt(float64(len(values)))) + tiny
		squashAll(resolution/size, values)
		if i == 0 {
			logSize = log(max(size, 1e-4))
		}
	}
	return logSize
}

// squashAll scales values, and then keeps them near 0 and takes their logarithms beyond ±1, much as asinh does.
func squashAll(scale float32, values []float32) {
	const signBit = 1 << 31
	for i, value := range values {
		bits := math.Float32bits(scale * value)
		size := log(1 + math.Float32frombits(bits&^signBit))
		values[i] = math.Float32frombits(math.Float32bits(size) | bits&signBit)
	}
}

// log is log₂ of a positive number to within 0.01: the float's exponent, and a parabola in its fraction.
func log(x float32) float32 {
	const fractionBits, bias, bulge = 23, 127, 0.346
	bits := math.Float32bits(x)
	fraction := float32(int32(bits&(1<<fractionBits-1))) * (1.0 / (1 << fractionBits))
	return float32(int32(bits>>fractionBits)-bias) + fraction + bulge*fraction*(1-fraction)
}

// larger is max for numbers that are not negative, without a branch or the care for NaN.
func larger(a, b float32) float32 {
	return math.Float32frombits(uint32(max(int32(math.Float32bits(a)), int32(math.Float32bits(b)))))
}
