package model

import (
	"math"

	"github.com/twomode-go/twomode/pkg/model/internal/fermi"
)

// A cell bounds the connection probability r(x) over a narrow range of x.
type cell struct {
	upper, lower float64
	skipScale    float64 // −1/ln(1 − upper): turns an exponential draw into a geometric skip
}

// The cells cut x from 2⁻¹⁶ to 2⁴⁸ by the leading bits of its float64 form, 32 to an octave.
// The first and the last also take all that lies beyond them.
const (
	mantissaBits = 52
	exponentBias = 1023

	cellBits  = 5
	cellShift = mantissaBits - cellBits
	firstCell = (exponentBias - 16) << cellBits
	cellCount = (16 + 48) << cellBits
)

// The inverse of r is tabulated by the leading bits of a uniform draw.
const (
	inverseBits  = 9
	inverseSteps = 1 << inverseBits
	inverseShift = 64 - inverseBits
)

const (
	// nearOdds are the odds against an edge up to which trying every node is faster than skipping.
	nearOdds = 10

	maxSkipScale = 1e100 // keeps a skip finite where r(x) underflows
)

// A boundTable decides exactly whether r(x) exceeds a uniform draw. Its bounds settle
// nearly every case, so r itself is seldom computed (the squeeze method).
type boundTable struct {
	beta  float64
	near  float64 // the x at which the odds against an edge are nearOdds
	cells [cellCount]cell

	// The inverse of r at even steps: a uniform draw in step i joins a pair whose x
	// is under inverse[i+1], and no pair whose x is over inverse[i].
	inverse [inverseSteps + 1]float64
}

func newBoundTable(beta float64) *boundTable {
	t := &boundTable{beta: beta, near: math.Pow(nearOdds, 1/beta)}
	upper := 1.0
	for i := range t.cells {
		end := math.Float64frombits(uint64(firstCell+i+1) << cellShift)
		lower := fermi.At(end, beta)
		t.cells[i] = cell{upper, lower, min(maxSkipScale, 1/math.Abs(math.Log1p(-upper)))}
		upper = lower
	}
	t.cells[cellCount-1].lower = 0
	for i := range t.inverse {
		t.inverse[i] = math.Pow(inverseSteps/float64(i)-1, 1/beta)
	}
	return t
}

// cellOf is the number of the cell that holds x, or the last one for a negative x.
func cellOf(x float64) int {
	i := int(math.Float64bits(x)>>cellShift) - firstCell
	return (i&^(i>>63) | (cellCount-1-i)>>63) & (cellCount - 1) // clamps without a branch
}

// exceeds reports whether r(x) > u.
func (t *boundTable) exceeds(x, u float64) bool {
	bounds := &t.cells[cellOf(x)]
	return u < bounds.lower || u < bounds.upper && u < fermi.At(x, t.beta)
}

// indicator is 1 for true and 0 for false, without a branch to mispredict.
func indicator(b bool) int {
	if b {
		return 1
	}
	return 0
}
