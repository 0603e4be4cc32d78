package gonbutil

import (
	"fmt"
	"math"

	"gonum.org/v1/plot/plotter"
)

// A Series is a list of points: Len() int and XY(i int) (x, y float64). One that
// also has Label(i int) string shows that on hover, and one that has
// YError(i int) (below, above float64) gets error bars.
type Series = plotter.XYer

// Number is any type of number that a chart takes.
type Number interface {
	~int | ~int32 | ~int64 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// XY pairs two slices of the same length.
func XY[X, Y Number](xs []X, ys []Y) Series {
	if len(xs) != len(ys) {
		Check(fmt.Errorf("XY has %d values of x and %d of y", len(xs), len(ys)))
	}
	points := make(plotter.XYs, len(xs))
	for i := range points {
		points[i] = plotter.XY{X: float64(xs[i]), Y: float64(ys[i])}
	}
	return points
}

// Pairs makes a point of each row.
func Pairs[Row any](rows []Row, point func(Row) (x, y float64)) Series {
	points := make(plotter.XYs, len(rows))
	for i, row := range rows {
		points[i].X, points[i].Y = point(row)
	}
	return points
}

// Over is the series (x, f(x)) for each of xs.
func Over[X, Y Number](xs []X, f func(X) Y) Series { return XY(xs, Map(xs, f)) }

// Ranked is the series (1, ys[0]), (2, ys[1]) and so on.
func Ranked[Y Number](ys []Y) Series {
	points := make(plotter.XYs, len(ys))
	for i, y := range ys {
		points[i] = plotter.XY{X: float64(i + 1), Y: float64(y)}
	}
	return points
}

// Polar is the series of points at the given angles, in radians, and radii.
func Polar[A, R Number](angles []A, radii []R) Series {
	points := XY(angles, radii).(plotter.XYs)
	for i, p := range points {
		sin, cos := math.Sincos(p.X)
		points[i] = plotter.XY{X: p.Y * cos, Y: p.Y * sin}
	}
	return points
}

// Map applies f to each item: it picks a column from rows, or makes a row or a
// chart for each value of a parameter.
func Map[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}
