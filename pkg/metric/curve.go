package metric

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A Point of a Curve stands for Count nodes or pairs.
type Point struct {
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
	Count float64 `json:"count"`
}

// A Curve is a list of points in rising order of X.
type Curve []Point

// Merge puts the points of several curves, such as those of an ensemble, into one.
// LogBinned then averages them.
func Merge(parts ...Curve) Curve {
	all := slices.Concat(parts...)
	slices.SortStableFunc(all, func(a, b Point) int { return cmp.Compare(a.X, b.X) })
	return all
}

// Len is the number of points.
func (c Curve) Len() int { return len(c) }

// XY returns one point.
func (c Curve) XY(i int) (x, y float64) { return c[i].X, c[i].Y }

const binsPerDecade = 5

// logBin numbers the bins. The margin keeps a power of ten from rounding into the bin below.
func logBin(x float64) int { return int(math.Floor(math.Log10(x)*binsPerDecade + 1e-12)) }

// LogBinned averages the points, weighted by Count, in five bins a decade of X.
// It leaves out points whose X is not above 0.
func (c Curve) LogBinned() Curve {
	var binned Curve
	for rest := c.Between(math.SmallestNonzeroFloat64, math.Inf(1)); len(rest) > 0; {
		var sum Point
		for bin := logBin(rest[0].X); len(rest) > 0 && logBin(rest[0].X) == bin; rest = rest[1:] {
			p := rest[0]
			sum = Point{sum.X + p.X*p.Count, sum.Y + p.Y*p.Count, sum.Count + p.Count}
		}
		binned = append(binned, Point{sum.X / sum.Count, sum.Y / sum.Count, sum.Count})
	}
	return binned
}

// At reads the curve at x, along straight lines on log-log axes. It is NaN beyond the ends.
func (c Curve) At(x float64) float64 {
	at, found := slices.BinarySearchFunc(c, x, func(p Point, x float64) int { return cmp.Compare(p.X, x) })
	switch {
	case found:
		return c[at].Y
	case at == 0 || at == len(c):
		return math.NaN()
	}
	a, b := c[at-1], c[at]
	t := math.Log(x/a.X) / math.Log(b.X/a.X)
	return math.Pow(a.Y, 1-t) * math.Pow(b.Y, t)
}

// Between returns the points whose X lies from lo to hi.
func (c Curve) Between(lo, hi float64) Curve {
	return slices.DeleteFunc(slices.Clone(c), func(p Point) bool { return p.X < lo || p.X > hi })
}

// Scaled returns the curve with every X and every Y multiplied by a factor.
func (c Curve) Scaled(x, y float64) Curve {
	scaled := make(Curve, len(c))
	for i, p := range c {
		scaled[i] = Point{p.X * x, p.Y * y, p.Count}
	}
	return scaled
}

// Slope is the least-squares slope on log-log axes, of the points that those can
// show. It is NaN with fewer than two.
func (c Curve) Slope() float64 {
	var xs, ys []float64
	for _, p := range c {
		if p.X > 0 && p.Y > 0 {
			xs, ys = append(xs, math.Log(p.X)), append(ys, math.Log(p.Y))
		}
	}
	if len(xs) < 2 {
		return math.NaN()
	}
	_, slope := stat.LinearRegression(xs, ys, nil, false)
	return slope
}
