package gonbutil

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/plotter"

	"github.com/twomode-go/twomode/gonbutil/internal/scene"
)

// LogColor makes the color scale of a heat map logarithmic. Cells of 0 stay blank.
func (c *Chart) LogColor() *Chart { c.color.Log = true; return c }

// Density draws how many points fall in each bin, on a logarithmic color scale of
// the given name. Bins are even along each axis, so logarithmic on a log axis,
// and never split a whole number. If data has XYZ(i) (x, y, z float64), point i
// counts z times. A chart has one heat map, under its other series.
func (c *Chart) Density(name string, data Series) *Chart {
	c.color = scene.Axis{Name: name, Log: true}
	c.heat = func(p *scene.Panel) (cells []scene.Box, lost int) {
		var points []scene.Point
		for i := range data.Len() {
			point := plotted(p, data, i)
			if isLost(p, data, i) {
				lost++
			}
			point.Size = 1 // how many times it counts
			if point.IsGap() || !within(p.X, c.xRange, point.X) || !within(p.Y, c.yRange, point.Y) {
				continue
			}
			if weighted, ok := data.(plotter.XYZer); ok {
				_, _, point.Size = weighted.XYZ(i)
			}
			points = append(points, point)
		}
		if len(points) == 0 {
			return nil, lost
		}
		const fewestBins, mostBins = 12, 48
		bins := min(mostBins, max(fewestBins, int(math.Sqrt(float64(len(points))))))
		xs := binEdges(p.X, bins, Map(points, func(p scene.Point) float64 { return p.X }))
		ys := binEdges(p.Y, bins, Map(points, func(p scene.Point) float64 { return p.Y }))
		bin := func(edges []float64, at float64) int { return sort.SearchFloat64s(edges[1:len(edges)-1], at) }
		counts := mat.NewDense(len(xs)-1, len(ys)-1, nil)
		for _, point := range points {
			i, j := bin(xs, point.X), bin(ys, point.Y)
			counts.Set(i, j, counts.At(i, j)+point.Size)
		}
		return gridCells(xs, ys, counts.At), lost
	}
	return c
}

// binEdges divides the range of positions evenly. If all stand for whole numbers,
// edges move to halves, since bins that hold no whole number would show as stripes.
func binEdges(axis scene.Axis, bins int, positions []float64) []float64 {
	low, high := floats.Min(positions), floats.Max(positions)
	whole := !slices.ContainsFunc(positions, func(at float64) bool {
		value := axis.Value(at)
		return math.Abs(value-math.Round(value)) > 1e-9*math.Abs(value) || math.Abs(value) > 1e9
	})
	switch {
	case whole:
		low, high = axis.Plotted(axis.Value(low)-0.5), axis.Plotted(axis.Value(high)+0.5)
	case low == high:
		return []float64{low - 0.5, high + 0.5}
	}
	edges := floats.Span(make([]float64, bins+1), low, high)
	for i := 0; whole && i < len(edges); i++ {
		edges[i] = axis.Plotted(math.Round(axis.Value(edges[i])-0.5) + 0.5)
	}
	return slices.Compact(edges)
}

// Heat draws a grid of values, on a color scale of the given name. The grid has
// Dims() (columns, rows int), Z(column, row int) float64, and the rising centers
// of its cells, X(column int) and Y(row int). Cells of NaN stay blank.
func (c *Chart) Heat(name string, grid plotter.GridXYZ) *Chart {
	c.color.Name = name
	c.heat = func(p *scene.Panel) ([]scene.Box, int) {
		columns, rows := grid.Dims()
		return gridCells(edgesAround(p.X, columns, grid.X), edgesAround(p.Y, rows, grid.Y), grid.Z), 0
	}
	return c
}

// edgesAround puts edges midway between n centers.
func edgesAround(axis scene.Axis, n int, center func(int) float64) []float64 {
	if n == 0 {
		return nil
	}
	at := func(i int) float64 { return axis.Plotted(center(i)) }
	if n == 1 {
		return []float64{at(0) - 0.5, at(0) + 0.5}
	}
	edges := make([]float64, n+1)
	for i := 1; i < n; i++ {
		edges[i] = (at(i-1) + at(i)) / 2
	}
	edges[0], edges[n] = 2*at(0)-edges[1], 2*at(n-1)-edges[n-1]
	return edges
}

// Matrix starts a heat map of a small matrix, with its rows and columns named
// and its values written in the cells where they fit.
func Matrix(title string, rows, columns []string, values mat.Matrix) *Chart {
	c := Plot(title, "", "")
	if r, k := values.Dims(); r != len(rows) || k != len(columns) || r*k == 0 {
		c.fail(fmt.Errorf("the matrix is %d×%d, but has names for %d×%d", r, k, len(rows), len(columns)))
	}
	c.x.Categories, c.y.Categories = columns, slices.Clone(rows)
	slices.Reverse(c.y.Categories) // the first on top
	c.heat = func(p *scene.Panel) ([]scene.Box, int) {
		const heightShare, leastRowHeight = 0.8, 13
		p.Height = max(p.Height*heightShare, leastRowHeight*float64(len(rows)))
		place := func(i int) float64 { return float64(i) }
		return gridCells(edgesAround(p.X, len(columns), place), edgesAround(p.Y, len(rows), place),
			func(column, row int) float64 { return values.At(len(rows)-1-row, column) }), 0
	}
	return c
}

func gridCells(xs, ys []float64, value func(column, row int) float64) []scene.Box {
	var cells []scene.Box
	for i := range len(xs) - 1 {
		for j := range len(ys) - 1 {
			if !math.IsNaN(xs[i] + xs[i+1] + ys[j] + ys[j+1]) {
				cells = append(cells, scene.Box{X0: xs[i], X1: xs[i+1], Y0: ys[j], Y1: ys[j+1], Value: value(i, j)})
			}
		}
	}
	return cells
}

// cellTextWidth is the least width of a column whose cells show their values.
const cellTextWidth = 60

// addCells colors the cells, labels them, and cuts them to the axes.
func (c *Chart) addCells(p *scene.Panel, cells []scene.Box) {
	color, values := c.color, emptySpan()
	mark := scene.Mark{Kind: scene.Cells, Style: scene.Style{Color: scene.Ink}}
	for _, cell := range cells {
		row, column := cellRange(p.Y, cell.Y0, cell.Y1), cellRange(p.X, cell.X0, cell.X1)
		cell.Label = row + "\n" + column + "\n" + named(color, scene.Number(cell.Value, 4))
		if n := len(p.X.Categories); n > 0 && p.Width/float64(n) > cellTextWidth {
			cell.Text = scene.Number(cell.Value, 3)
		}
		cell.X0, cell.X1 = max(cell.X0, p.X.Min), min(cell.X1, p.X.Max)
		cell.Y0, cell.Y1 = max(cell.Y0, p.Y.Min), min(cell.Y1, p.Y.Max)
		cell.Value = color.Plotted(cell.Value)
		if !math.IsNaN(cell.Value) && cell.X0 < cell.X1 && cell.Y0 < cell.Y1 {
			values.see(cell.Value)
			mark.Boxes = append(mark.Boxes, cell)
		}
	}
	color.Cover(values.low, values.high, 0)
	p.Color, p.Marks = &color, append(p.Marks, mark)
}

func cellRange(axis scene.Axis, low, high float64) string {
	if axis.Categories != nil {
		return axis.Categories[int(math.Round((low+high)/2))]
	}
	return named(axis, scene.Number(axis.Value(low), 3)+" to "+scene.Number(axis.Value(high), 3))
}

func named(axis scene.Axis, value string) string {
	if axis.Name == "" {
		return value
	}
	return axis.Name + ": " + value
}
