package model

import (
	"math"

	"github.com/twomode-go/twomode/pkg/model/internal/fermi"
)

// A cell bounds r(x) over a narrow range of x.
type cell struct {
	most, least float64
	stride      float64 // −1/ln(1 − most): turns an exponential draw into a geometric skip
}

// The cells cut x from 2⁻¹⁶ to 2⁴⁸ by its leading bits, 32 to an octave. The
// first and the last also take all that lies beyond them.
const (
	cellShift = 52 - 5
	firstCell = (1023 - 16) << 5
	cellCount = 64 << 5
)

// The limits cut a uniform draw by its leading bits.
const (
	limitSteps = 1 << 9
	limitShift = 64 - 9
)

// A curve decides against r(x) exactly, and seldom has to compute it.
type curve struct {
	beta  float64
	near  float64 // up to this x, trying every node is faster than skipping
	cells [cellCount]cell

	// The inverse of r at even steps: a uniform draw in step i joins a pair whose x
	// is under limits[i+1], and no pair whose x is over limits[i].
	limits [limitSteps + 1]float64
}

func newCurve(beta float64) *curve {
	c := &curve{beta: beta, near: math.Pow(10, 1/beta)}
	most := 1.0
	for i := range c.cells {
		least := fermi.At(math.Float64frombits(uint64(firstCell+i+1)<<cellShift), beta)
		c.cells[i], most = cell{most, least, min(1e100, 1/math.Abs(math.Log1p(-most)))}, least
	}
	c.cells[cellCount-1].least = 0
	for i := range c.limits {
		c.limits[i] = math.Pow(limitSteps/float64(i)-1, 1/beta)
	}
	return c
}

// cellOf is the number of the cell that holds x, or the last one for a negative x.
func cellOf(x float64) int {
	i := int(math.Float64bits(x)>>cellShift) - firstCell
	return (i&^(i>>63) | (cellCount-1-i)>>63) & (cellCount - 1) // clamps without a branch
}

// above reports whether r(x) > u.
func (c *curve) above(x, u float64) bool {
	bounds := &c.cells[cellOf(x)]
	return u < bounds.least || u < bounds.most && u < fermi.At(x, c.beta)
}

// one is 1 for true and 0 for false, without a branch to mispredict.
func one(b bool) int {
	if b {
		return 1
	}
	return 0
}
