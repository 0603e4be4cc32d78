// Package globe turns a latent map into places that can be drawn: in the unit disk
// for a circle, and on the unit sphere in three dimensions for any other.
package globe

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/twomode-go/twomode/pkg/embedding/latent"
)

// Places returns each side's places, by node. Angles compare only within a component,
// so a node outside the largest has none. A sphere has its fuller half toward +z.
func Places(m *latent.Map) (places [2][][]float64) {
	sides := [2]latent.Coordinates{m.Top, m.Bottom}
	var all [][]float64
	for side, at := range sides {
		places[side] = make([][]float64, len(at.Kappa))
		for node, direction := range at.Direction {
			if at.Component[node] != 0 {
				continue
			}
			place := slices.Clone(direction)
			if m.Dim == 1 {
				floats.Scale(at.Radius[node], place)
			}
			places[side][node] = place
			all = append(all, place)
		}
	}
	if m.Dim == 1 {
		fitInDisk(all)
		return places
	}
	keepThreeAxes(all)
	faceMean(all)
	for side := range places {
		for node, place := range places[side] {
			places[side][node] = place[:min(3, len(place))]
		}
	}
	return places
}

func fitInDisk(points [][]float64) {
	farthest := 0.0
	for _, point := range points {
		farthest = max(farthest, math.Hypot(point[0], point[1]))
	}
	for _, point := range points {
		floats.Scale(1/cmp.Or(farthest, 1), point)
	}
}

// keepThreeAxes rewrites the first three numbers of each unit vector as its direction
// among the three principal axes. In three dimensions that is a rotation.
func keepThreeAxes(points [][]float64) {
	n := len(points[0])
	moments := mat.NewSymDense(n, nil)
	for _, point := range points {
		moments.SymRankOne(moments, 1, mat.NewVecDense(n, point))
	}
	var eigen mat.EigenSym
	var axes mat.Dense
	eigen.Factorize(moments, true) // it succeeds on any finite matrix
	eigen.VectorsTo(&axes)
	leading := axes.Slice(0, n, n-3, n).T() // the eigenvalues rise
	var turned mat.VecDense
	for _, point := range points {
		turned.MulVec(leading, mat.NewVecDense(n, point))
		floats.ScaleTo(point[:3], 1/cmp.Or(turned.Norm(2), 1), turned.RawVector().Data)
	}
}

// faceMean reflects the sphere so that the mean of the points lies toward +z.
func faceMean(points [][]float64) {
	normal := make([]float64, 3) // of the mirror
	for _, point := range points {
		floats.Add(normal, point[:3])
	}
	normal[2] -= floats.Norm(normal, 2)
	squared := cmp.Or(floats.Dot(normal, normal), 1)
	for _, point := range points {
		floats.AddScaled(point[:3], -2*floats.Dot(point[:3], normal)/squared, normal)
	}
}
