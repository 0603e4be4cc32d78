package spectral

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/progress"
)

// DefaultTolerance is the relative error that a singular value may have.
const DefaultTolerance = 1e-3

// Options say how much of a decomposition to find.
type Options struct {
	Rank      int     // the most singular values; fewer come if the matrix has no more
	Tolerance float64 // 0 for DefaultTolerance
	Seed      uint64
	// LargeFirst gives the small components only the dimensions that the large ones leave over.
	LargeFirst bool
	Progress   progress.Func
}

// Convergence is what a solver reached.
type Convergence struct {
	// Error bounds the relative error of every value, by the residuals of its vectors.
	Error float64
	// Products counts the times that a block of 16 vectors went to the other side and back.
	Products int
}

// An SVD is the leading part of A = Left·diag(Values)·Rightᵀ.
type SVD struct {
	Values      []float64 // falling
	Left, Right linalg.Matrix
	Convergence
}

// SVD finds the leading singular triplets. Each lies within one component. In a team,
// only rank 0 gets the vectors.
func (m *Matrix) SVD(ctx context.Context, options Options) (*Decomposition, error) {
	options.Tolerance = cmp.Or(options.Tolerance, DefaultTolerance)
	tops, bottoms := m.Dims()
	rank := min(options.Rank, tops, bottoms)
	// The basis is given up before the larger side's vectors are made. Rank 0 collects all vectors.
	fewer, more, share := float64(min(tops, bottoms)), float64(max(tops, bottoms)), 1/float64(m.team.Size())
	kept := float64(rank)
	if m.team.Rank() > 0 {
		kept *= share
	}
	floats := fewer*kept + max(fewer*share*float64(fullWidth(rank)), more*kept) + (fewer+more*share)*lanes
	if err := memory.Check(fmt.Sprintf("finding %d singular vectors", rank), 4*floats); err != nil {
		return nil, err
	}
	identity := func(sigma float64) float64 { return sigma }
	d, err := m.ByComponent(ctx, options, identity, func(part *Matrix, bound float64, rank int) (*SVD, error) {
		options := options
		options.Rank = rank
		svd, err := part.Times(1/bound).decompose(ctx, options)
		if err != nil {
			return nil, err
		}
		for i := range svd.Values {
			svd.Values[i] *= bound
		}
		return svd, nil
	})
	if err != nil || m.team.Rank() > 0 {
		return d, err
	}
	inverses := inversesOf(d.Values)
	return d, m.RebuildFaintRows(ctx, d.Left, d.Right, inverses, inverses, d.Error)
}

func inversesOf(values []float64) []float32 {
	inverses := make([]float32, len(values))
	for i, value := range values {
		inverses[i] = float32(1 / value)
	}
	return inverses
}

// decompose finds one side's vectors from its Gram matrix, and the other's from those.
func (m *Matrix) decompose(ctx context.Context, options Options) (*SVD, error) {
	rows, cols := m.Dims()
	if rows > cols {
		svd, err := m.T().decompose(ctx, options)
		if err == nil {
			svd.Left, svd.Right = svd.Right, svd.Left
		}
		return svd, err
	}
	solve := byLanczos
	if rows <= fullWidth(options.Rank)+2*lanes {
		solve = directly
	}
	svd, err := solve(ctx, m, options)
	if err != nil {
		return nil, err
	}
	reclaim(len(svd.Left.Data))

	// Right = AᵀLeft/σ. Left is scaled in place and back, which also zeroes the masked rows.
	inverses := inversesOf(svd.Values)
	svd.Right = m.T().newVectors(len(svd.Values))
	own := m.own()
	left, right := svd.Left.Slice(0, own.len()), svd.Right.Slice(0, m.T().own().len())
	linalg.ScaleRows(left, left, own.of(m.top.factors))
	err = m.T().mulScaled(ctx, right, left, options.Progress, func(lo, hi int) {
		for row := lo; row < hi; row++ {
			kernel.Multiply(inverses, right.Row(row))
		}
	})
	if err != nil {
		return nil, err
	}
	linalg.ScaleRows(left, left, own.of(m.top.inverses()))
	m.collect(svd.Left)
	m.T().collect(svd.Right)
	return svd, ctx.Err()
}

// directly forms the Gram matrix, which is no larger than a Lanczos basis would be.
func directly(ctx context.Context, m *Matrix, options Options) (*SVD, error) {
	order, own, gram := len(m.top.factors), m.own(), m.Gram()
	formed := linalg.NewMatrix(linalg.RoundUp(order), order)
	units, columns := linalg.NewMatrix(order, lanes), linalg.NewMatrix(own.len(), lanes)
	for first := 0; first < order; first += lanes {
		clear(units.Data)
		for lane := range min(lanes, order-first) {
			units.Row(first + lane)[lane] = 1
		}
		if err := gram.Apply(ctx, columns, units.Slice(own.lo, own.hi), noFilter.stages()); err != nil {
			return nil, err
		}
		kernel.Transpose(formed.Data[first*order+own.lo:], order, columns.Data, lanes, own.len(), lanes)
	}
	m.team.Sum(formed.Data)
	e := linalg.NewEigenContext(ctx, formed, order)
	svd := &SVD{Values: roots(e.Values[:options.Rank]), Convergence: Convergence{Products: formed.Rows / lanes}}
	svd.Left = m.newVectors(len(svd.Values))
	copy(svd.Left.Data, linalg.Transposed(e.Vectors(len(svd.Values))).Slice(own.lo, own.hi).Data)
	if rank := len(svd.Values); rank > 0 {
		svd.Error = RoundingError(svd.Values[rank-1] / svd.Values[0])
	}
	return svd, ctx.Err()
}

// reclaim collects garbage now if very large blocks, of this many values each, were just
// dropped, so that the next ones take their place instead of raising the peak. A collection
// pauses the whole process, so smaller jobs are left to the runtime.
func reclaim(values int) {
	const leastValues = 1 << 25 // 128 MiB
	if values > leastValues {
		debug.FreeOSMemory()
	}
}
