package linear

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// An Operator sets dst to a symmetric, positive semidefinite matrix times src.
type Operator func(dst, src []float64)

// tolerance is the relative residual at which both solvers stop.
const tolerance = 1e-11

// Solve returns the x for which x − factor·A·x = b, by conjugate gradients.
// The eigenvalues of factor·A must be below 1.
func Solve(ctx context.Context, a Operator, factor float64, b []float64) ([]float64, error) {
	x, product := make([]float64, len(b)), make([]float64, len(b))
	residual, direction := slices.Clone(b), slices.Clone(b)
	square := floats.Dot(residual, residual)
	for goal := tolerance * tolerance * square; square > goal; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		a(product, direction)
		floats.AddScaledTo(product, direction, -factor, product)
		step := square / floats.Dot(direction, product)
		floats.AddScaled(x, step, direction)
		floats.AddScaled(residual, -step, product)
		previous := square
		square = floats.Dot(residual, residual)
		floats.AddScaledTo(direction, residual, square/previous, direction)
	}
	return x, nil
}

const (
	basisSize   = 40  // real networks need 10 to 30 vectors, and so no restart
	maxRestarts = 200 // enough for a path of a thousand nodes
)

var errNoConvergence = errors.New("the leading eigenvector did not converge: " +
	"the largest eigenvalues are nearly equal, as in a long chain, so it would mean little")

// Leading returns the largest eigenvalue and its unit eigenvector, by the restarted Lanczos method.
// If the value repeats, the vector is the one nearest to start, which must not be 0.
func Leading(ctx context.Context, a Operator, start []float64) (value float64, vector []float64, err error) {
	vector = slices.Clone(start)
	for range maxRestarts {
		var converged bool
		value, vector, converged = lanczos(ctx, a, vector)
		if err := ctx.Err(); err != nil || converged {
			return value, vector, err
		}
	}
	return 0, nil, errNoConvergence
}

// lanczos returns the best eigenpair within a Krylov space of start, which it overwrites.
func lanczos(ctx context.Context, a Operator, start []float64) (value float64, vector []float64, converged bool) {
	floats.Scale(1/floats.Norm(start, 2), start)
	basis := [][]float64{start}
	tridiagonal := mat.NewSymDense(basisSize, nil)
	for size := 1; ; size++ {
		next := make([]float64, len(start))
		a(next, basis[size-1])
		tridiagonal.SetSym(size-1, size-1, floats.Dot(next, basis[size-1]))
		for _, earlier := range slices.Backward(basis) {
			floats.AddScaled(next, -floats.Dot(next, earlier), earlier)
		}
		length := math.Sqrt(floats.Dot(next, next))

		var eigen mat.EigenSym
		var ritz mat.Dense
		eigen.Factorize(tridiagonal.SliceSym(0, size), true)
		eigen.VectorsTo(&ritz)
		value = eigen.RawValues()[size-1]
		converged = length*math.Abs(ritz.At(size-1, size-1)) <= tolerance*math.Abs(value) || size == len(start)
		if converged || size == basisSize || ctx.Err() != nil {
			vector = make([]float64, len(start))
			for i, member := range basis {
				floats.AddScaled(vector, ritz.At(i, size-1), member)
			}
			return value, vector, converged
		}
		floats.Scale(1/length, next)
		basis = append(basis, next)
		tridiagonal.SetSym(size-1, size, length)
	}
}
