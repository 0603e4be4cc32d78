package model

import (
	"math"
	"math/rand/v2"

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

// A curve decides against r(x) exactly, and seldom has to compute it.
type curve struct {
	beta  float64
	near  float64 // up to this x, trying every node is faster than skipping
	cells [cellCount]cell
}

func newCurve(beta float64) *curve {
	c := &curve{beta: beta, near: math.Pow(7, 1/beta)}
	most := 1.0
	for i := range c.cells {
		least := fermi.At(math.Float64frombits(uint64(firstCell+i+1)<<cellShift), beta)
		c.cells[i], most = cell{most, least, 1 / math.Abs(math.Log1p(-most))}, least
	}
	c.cells[cellCount-1].least = 0
	return c
}

func (c *curve) cell(x float64) *cell {
	return &c.cells[max(0, min(cellCount-1, int(math.Float64bits(x)>>cellShift)-firstCell))]
}

// above reports whether r(x) > u.
func (c *curve) above(x, u float64) bool {
	bounds := c.cell(x)
	return u < bounds.least || u < bounds.most && u < fermi.At(x, c.beta)
}

// A walker draws the edges between single nodes and a band.
type walker struct {
	*curve
	source *rand.PCG
	rng    *rand.Rand // on source
	found  []int32
}

// walk visits the half of the ring that lies clockwise (step 1) or
// counterclockwise (step −1) from angle, beginning with the site at start. A
// site's x is scale·distance·inverse.
//
// No site beyond the current one is likelier than the band's heaviest node would
// be here. So the walk skips ahead as if all were that likely, and keeps the
// site it lands on with the ratio of its true probability to that bound.
func (w *walker) walk(b band, angle uint64, scale float64, start, step int) {
	n := len(b.sites)
	flip := uint64(step >> 1) // complementing a difference reverses its direction
	bound := &cell{most: 1}
	for passed := 0; ; passed++ {
		if bound.stride != 0 {
			skip := w.rng.ExpFloat64() * bound.stride
			if !(skip < float64(n)) {
				return
			}
			passed += int(skip)
		}
		if passed >= n {
			return
		}
		s := &b.sites[(start+step*passed+n)%n]
		distance := int64((s.angle - angle) ^ flip)
		if distance < 0 {
			return
		}
		reach := scale * float64(distance)
		if w.above(reach*s.inverse, uniform(w.source)*bound.most) {
			w.found = append(w.found, s.node)
		}
		if x := reach * b.inverse; x > w.near {
			bound = w.cell(x)
		}
	}
}
