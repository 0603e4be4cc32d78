package spectral

import (
	"context"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// ritz is what the basis so far knows of the leading eigenpairs.
type ritz struct {
	*linalg.Eigen           // of the projection of p(G)
	residuals     []float64 // ‖p(G)x − θx‖: some eigenvalue of p(G) is this near to θ
	eigenvalues   []float64 // of G
	errors        []float64 // the residuals and rounding, as bounds on the relative error of σ
}

func (l *lanczos) ritz(ctx context.Context, count int) (*ritz, error) {
	r := &ritz{Eigen: linalg.NewEigenContext(ctx, l.projected, l.width())}
	last, weighted := r.Coordinates(count, l.width()-lanes, l.width()), linalg.NewMatrix(count, lanes)
	linalg.MulAdd(weighted, last, l.leftover)
	for i, value := range r.Values[:count] {
		residual := math.Sqrt(max(0, float64(kernel.Dot(last.Row(i), weighted.Row(i)))))
		eigenvalue := l.filter.eigenvalue(value)
		r.residuals, r.eigenvalues = append(r.residuals, residual), append(r.eigenvalues, eigenvalue)
		r.errors = append(r.errors, l.filter.relativeError(eigenvalue, residual+r.rounding()))
	}
	return r, ctx.Err()
}

func (r *ritz) rounding() float64 { return roundoff * r.Values[0] }

// keep forgets all but the first count pairs.
func (r *ritz) keep(count int) {
	r.residuals, r.eigenvalues, r.errors = r.residuals[:count], r.eigenvalues[:count], r.errors[:count]
}

// unconverged counts the pairs that more steps would bring nearer to tolerance.
func (r *ritz) unconverged(tolerance float64) (count int) {
	for i, bound := range r.errors {
		if bound > tolerance && r.residuals[i] > r.rounding() {
			count++
		}
	}
	return count
}

// suits reports whether every pair stands clear of the filter's ripple and of rounding.
func (r *ritz) suits(f filter, tolerance float64) bool {
	last := len(r.eigenvalues) - 1
	const margin = 1.01
	return r.Values[last] > margin*f.ripple() && f.relativeError(r.eigenvalues[last], r.rounding()) < tolerance/2
}

// repeats reports whether some run of copies Ritz values is equal within its errors, and is
// large enough that a further copy of it would displace value number rank.
func (r *ritz) repeats(copies, rank int, tolerance float64) bool {
	for first, end := 0, copies; end < rank; first, end = first+1, end+1 {
		blur := 2*slices.Max(r.residuals[first:end]) + 20*r.rounding()
		displaces := r.eigenvalues[end-1] > (1+tolerance)*r.eigenvalues[rank-1]+negligible*r.eigenvalues[0]
		if displaces && r.Values[first]-r.Values[end-1] <= blur {
			return true
		}
	}
	return false
}

func (r *ritz) singularValues() []float64 { return roots(r.eigenvalues) }

// negligible is the share of the largest eigenvalue of G below which float32 cannot tell one from 0.
const negligible = 20 * roundoff

// roots turns falling eigenvalues of G into singular values, up to the numerical rank.
func roots(eigenvalues []float64) (values []float64) {
	for _, eigenvalue := range eigenvalues {
		if eigenvalue > negligible*eigenvalues[0] && eigenvalue > tiny {
			values = append(values, math.Sqrt(eigenvalue))
		}
	}
	return values
}
