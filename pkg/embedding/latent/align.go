package latent

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/model"
)

// An Alignment says how far apart two maps put their common nodes, in radians. Unrelated maps give about π/2.
type Alignment struct {
	Nodes  int     `json:"nodes"`
	Mean   float64 `json:"mean"`
	Median float64 `json:"median"`
}

// AlignTo rotates the map, and reflects it if that helps, to bring it closest to a reference of the same
// dimension. No network tells a map from its rotated or reflected copy. Nodes are matched by name among
// those of the largest components, so the two may be maps of different networks. Of the reference it reads
// only the Graph, and each side's Direction and Component.
func (m *Map) AlignTo(reference *Map) (Alignment, error) {
	if m.Dim != reference.Dim {
		return Alignment{}, fmt.Errorf("a map in %d dimensions cannot be aligned with one in %d", m.Dim, reference.Dim)
	}
	var own, theirs [][]float64
	m.eachInLargest(func(side bigraph.Side, node int) {
		other, found := node, true
		if names := reference.Graph.Names(side); names != m.Graph.Names(side) {
			other, found = names.Index(m.Graph.Names(side).Name(node))
		}
		if to := reference.side(side); found && to.Component[other] == 0 {
			own, theirs = append(own, m.side(side).Direction[node]), append(theirs, to.Direction[other])
		}
	})
	if len(own) == 0 {
		return Alignment{}, errors.New("the largest components of the two maps have no node in common")
	}
	rotation, err := procrustes(own, theirs)
	if err != nil {
		return Alignment{}, err
	}
	m.rotate(rotation)
	gaps := make([]float64, len(own))
	for i := range gaps {
		gaps[i] = model.AngleBetween(own[i], theirs[i])
	}
	slices.Sort(gaps)
	return Alignment{len(gaps), stat.Mean(gaps, nil), gaps[len(gaps)/2]}, nil
}

// procrustes returns the orthogonal matrix that takes the vectors closest to their targets: UVᵀ,
// for the singular value decomposition of Σ target·vectorᵀ.
func procrustes(vectors, targets [][]float64) (*mat.Dense, error) {
	axes := len(vectors[0])
	sums := make([]float64, axes*axes)
	for i, vector := range vectors {
		for row, target := range targets[i] {
			for column, value := range vector {
				sums[row*axes+column] += target * value
			}
		}
	}
	var svd mat.SVD
	if !svd.Factorize(mat.NewDense(axes, axes, sums), mat.SVDFull) {
		return nil, errors.New("the directions are not finite")
	}
	var u, v, rotation mat.Dense
	svd.UTo(&u)
	svd.VTo(&v)
	rotation.Mul(&u, v.T())
	return &rotation, nil
}

// rotate turns the directions. The draws stay as they are, as only the angles within one matter.
func (m *Map) rotate(rotation *mat.Dense) {
	turned := mat.NewVecDense(m.Dim+1, nil)
	for _, side := range bothSides {
		c := m.side(side)
		for node, direction := range c.Direction {
			turned.MulVec(rotation, mat.NewVecDense(len(direction), direction))
			copy(direction, turned.RawVector().Data)
			if m.Dim == 1 {
				c.Theta[node] = angleOf(positionOf(math.Atan2(direction[1], direction[0])))
			}
		}
	}
}
