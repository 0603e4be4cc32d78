package scene

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Thinned returns the panel with about limit dots at most, and with no more
// points on a line than its width can show. Its note counts the dots left out.
func (p Panel) Thinned(limit int) Panel {
	const leastShare = 200 // so that a small series beside a huge one stays whole
	total, kept := 0, 0
	for _, mark := range p.Marks {
		if mark.Kind == Dots {
			total += len(mark.Points)
		}
	}
	p.Marks = slices.Clone(p.Marks)
	for i, mark := range p.Marks {
		switch {
		case mark.Kind == Dots && total > limit:
			p.Marks[i].Points = p.spread(mark.Points, max(leastShare, limit*len(mark.Points)/total))
			kept += len(p.Marks[i].Points)
		case mark.Kind == Path && len(mark.Points) > 4*int(p.Width):
			p.Marks[i].Points = p.outline(mark.Points, max(limit, 4*int(p.Width)))
		}
	}
	if total > limit && kept < total {
		drawn := fmt.Sprintf("%s of %s points are drawn", Integer(int64(kept)), Integer(int64(total)))
		p.Note = strings.TrimSpace(p.Note + " " + drawn + "; the rest lie close to them.")
	}
	return p
}

// spread keeps the largest point in each cell of the finest grid that leaves at
// most limit. Unlike a random sample, that keeps every outlier.
func (p Panel) spread(points []Point, limit int) []Point {
	const coarsening = 0.85 // of the grid, in each round
	for cells := 2 * p.Width; len(points) > limit; cells *= coarsening {
		side := int(cells) + 1
		holder := make([]int32, side*side) // 1 + the cell's place in kept
		var kept []Point
		for _, point := range points {
			cell := int(p.X.Share(point.X)*cells)*side + int(p.Y.Share(point.Y)*cells)
			if holder[cell] == 0 {
				kept = append(kept, point)
				holder[cell] = int32(len(kept))
			} else if held := &kept[holder[cell]-1]; point.Size > held.Size {
				*held = point
			}
		}
		points = kept
	}
	return points
}

// outline keeps the first, lowest, highest and last point of each run within one
// column of pixels, which draws the same line. A path that keeps turning back is
// then cut to limit by taking every nth piece, or point if it is all one piece.
func (p Panel) outline(points []Point, limit int) []Point {
	const frameShare = 0.9 // of the panel's width, roughly
	column := func(point Point) float64 { return math.Floor(p.X.Share(point.X) * p.Width * frameShare) }
	byHeight := func(a, b Point) int { return cmp.Compare(a.Y, b.Y) }
	var kept []Point
	for len(points) > 0 {
		n := 1
		for n < len(points) && column(points[n]) == column(points[0]) {
			n++
		}
		if run := points[:n]; n > 4 {
			kept = append(kept, run[0], slices.MinFunc(run, byHeight), slices.MaxFunc(run, byHeight), run[n-1])
		} else {
			kept = append(kept, run...)
		}
		points = points[n:]
	}
	stride := (len(kept) + limit - 1) / limit
	pieces := Pieces(kept)
	points = nil
	for i, piece := range pieces {
		switch {
		case len(piece) > 2*stride:
			for j := 0; j < len(piece)-1; j += stride {
				points = append(points, piece[j])
			}
			points = append(points, piece[len(piece)-1], Gap)
		case i%stride == 0:
			points = append(append(points, piece...), Gap)
		}
	}
	return points
}

// Gap breaks a Path.
var Gap = Point{X: math.NaN(), Y: math.NaN()}

// IsGap reports whether the point has no place.
func (p Point) IsGap() bool { return math.IsNaN(p.X) || math.IsNaN(p.Y) }

// Pieces splits a path at its gaps.
func Pieces(path []Point) [][]Point {
	var pieces [][]Point
	for len(path) > 0 {
		end := slices.IndexFunc(path, Point.IsGap)
		if end < 0 {
			return append(pieces, path)
		}
		if end > 0 {
			pieces = append(pieces, path[:end])
		}
		path = path[end+1:]
	}
	return pieces
}
