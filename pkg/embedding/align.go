package embedding

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// AlignedTo returns the model with its vectors rotated to lie as near as they can to an earlier
// model's, over the nodes that the two share by name. Two fits of nearly the same graph choose
// different axes, so their vectors cannot be compared until this is done.
//
// The rotation solves the orthogonal Procrustes problem. It changes no dot product, cosine or score.
// If the earlier vectors are longer, these become as long. [Model.Vectors] and the model file have the result.
func (m *Model) AlignedTo(earlier *Model) (*Model, error) {
	aligned := *m
	aligned.rotation = linalg.Matrix{}
	own, err := aligned.Vectors()
	if err != nil {
		return nil, err
	}
	target, err := earlier.Vectors()
	if err != nil {
		return nil, fmt.Errorf("the earlier model's %w", err)
	}
	cross, shared := mat.NewDense(own.Dim(), max(own.Dim(), target.Dim()), nil), 0
	for _, side := range []bigraph.Side{bigraph.Top, bigraph.Bottom} {
		nodes, earlierNodes := sharedNodes(m.Graph.Names(side), earlier.Graph.Names(side))
		product := linalg.NewMatrix(own.Dim(), target.Dim())
		linalg.TransposedMul(product,
			linalg.Pick(linalg.Matrix(own.Side(side)), nodes),
			linalg.Pick(linalg.Matrix(target.Side(side)), earlierNodes))
		corner := cross.Slice(0, own.Dim(), 0, target.Dim()).(*mat.Dense)
		corner.Add(corner, product)
		shared += len(nodes)
	}
	var svd mat.SVD
	if shared == 0 || !svd.Factorize(cross, mat.SVDThin) {
		return nil, errors.New("the two models share no node to align their vectors by")
	}
	var u, v, rotation mat.Dense
	svd.UTo(&u)
	svd.VTo(&v)
	rotation.Mul(&u, v.T())
	aligned.rotation = linalg.FromMat(&rotation)
	return &aligned, nil
}

// sharedNodes returns the numbers, in each, of the names that both have.
func sharedNodes(a, b *bigraph.Names) (inA, inB []int32) {
	for node := range a.Len() {
		if other, found := b.Index(a.Name(node)); found {
			inA, inB = append(inA, int32(node)), append(inB, int32(other))
		}
	}
	return inA, inB
}

// rotated returns the scorer's vectors as the model shows them. Rotated axes have no singular values.
func (m *Model) rotated(e *Embedding) *Embedding {
	if m.rotation.Data == nil {
		return e
	}
	rotate := func(vectors Matrix) Matrix {
		rotated := linalg.NewMatrix(vectors.Rows, m.rotation.Cols)
		linalg.Mul(rotated, linalg.Matrix(vectors), m.rotation)
		return Matrix(rotated)
	}
	return &Embedding{Top: rotate(e.Top), Bottom: rotate(e.Bottom)}
}
