package gebe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/proximity"
	"github.com/twomode-go/twomode/pkg/internal/spectral"
)

const defaultIterations = 200

// GEBE finds H's eigenvectors by the slides' subspace iteration: Z becomes the Q of
// HZ = QR, until the tolerance is met or t iterations have run. A last Rayleigh–Ritz
// step, which the slides do not have, takes Z and Λ from the subspace.
type GEBE struct {
	Options
	Weighting  Weighting `json:"weighting"`  // empty for Poisson
	Alpha      float64   `json:"alpha"`      // as in Paths
	Tau        int       `json:"tau"`        // as in Paths
	Iterations int       `json:"iterations"` // t; 0 for 200
}

// Name is "gebe-poisson", "gebe-geometric" or "gebe-uniform".
func (m GEBE) Name() string { return "gebe-" + string(cmp.Or(m.Weighting, Poisson)) }

func (m GEBE) paths() Paths { return Paths{m.Weighting, m.Lambda, m.Alpha, m.Tau} }

// Work estimates the core-seconds that all t iterations take, from counts alone.
func (m GEBE) Work(g *bigraph.Graph) float64 {
	// Core-seconds, from timed runs of Embed.
	const (
		sparse    = 1e-10 // for one dimension of one edge, there and back
		dense     = 6e-11 // for each k² of a top node
		nodeEdges = 4     // a node costs as much as this many edges
	)
	omega, _ := m.paths().Omega()
	dim, edges := float64(cmp.Or(m.Dim, defaultDim)), float64(g.NumEdges()+nodeEdges*(g.NumTop()+g.NumBottom()))
	iteration := dim * (sparse*float64(len(omega))*edges + dense*dim*float64(g.NumTop()))
	return float64(cmp.Or(m.Iterations, defaultIterations)) * iteration
}

// Fit implements embedding.Method. The Scorer is an *Embedding.
func (m GEBE) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	return asScorer(m.Embed(ctx, g))
}

// Embed embeds g.
func (m GEBE) Embed(ctx context.Context, g *bigraph.Graph) (*Embedding, error) {
	solver, err := m.check(g)
	if err != nil {
		return nil, err
	}
	if m.Team != nil && m.Team.Size() > 1 {
		return nil, errors.New("only gebep runs on several processes")
	}
	if m.Iterations < 0 {
		return nil, fmt.Errorf("the number of iterations is %d: it must be positive", m.Iterations)
	}
	floats := float64(min(solver.Rank, g.NumTop(), g.NumBottom())) * float64(3*g.NumTop()+g.NumBottom())
	if err := memory.Check(fmt.Sprintf("GEBE in %d dimensions", solver.Rank), 4*floats); err != nil {
		return nil, err
	}
	w, how, err := m.Normalize.matrix(ctx, g)
	if err != nil {
		return nil, err
	}
	if how.Omega, err = m.paths().Omega(); err != nil {
		return nil, err
	}
	valueOf := func(sigma float64) float64 { return eigenvalueOf(how.Omega, min(1, sigma)) }
	solve := func(part *spectral.Matrix, _ float64, rank int) (*spectral.SVD, error) {
		return m.iterate(ctx, part, how.Omega, rank, solver.Tolerance)
	}
	d, err := w.ByComponent(ctx, solver, valueOf, solve)
	if err != nil {
		return nil, err
	}
	e := newEmbedding(g, d, how, solver.Tolerance)
	e.Eigenvalues = d.Values
	// V = WᵀU, and so U = WV/σ².
	ones := slices.Repeat([]float32{1}, e.Dim())
	return e, w.RebuildFaintRows(ctx, d.Left, d.Right, e.inverseSquares(), ones, d.Error)
}

// iterate returns one component's Λ, U and V.
func (m GEBE) iterate(
	ctx context.Context, w *spectral.Matrix, omega []float64, rank int, tolerance float64,
) (*spectral.SVD, error) {
	const checkEvery = 10 // iterations, as a check costs about as much as one
	iterations, h := cmp.Or(m.Iterations, defaultIterations), proximity.NewPathSum(w, omega)
	z := w.RandomBlock(rank, m.Seed)
	image, spare := linalg.NewMatrix(z.Dims()), linalg.NewMatrix(z.Dims())
	found := &spectral.SVD{}
	var rotation linalg.Matrix
	for t := 1; ; t++ {
		if err := orthonormalize(&z, &spare); err != nil {
			return nil, err
		}
		if err := h.Apply(ctx, image, z); err != nil {
			return nil, err
		}
		found.Products += h.Products() * parallel.Chunks(rank, kernel.Lanes)
		if t%checkEvery == 1 || t == iterations {
			found.Values, rotation, found.Error = rayleighRitz(ctx, z, image, spare)
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if found.Error <= tolerance || t == iterations {
				break
			}
		}
		m.Progress.Report("iterating", t, iterations)
		z, image = image, z
	}

	for i, value := range found.Values {
		kernel.Scale(float32(math.Sqrt(max(0, value))), rotation.Row(i), rotation.Row(i))
	}
	found.Left, found.Right = spare, linalg.NewMatrix(w.Graph().NumBottom(), rank)
	linalg.MulTransposed(found.Left, z, rotation)
	copy(z.Data, found.Left.Data)
	return found, w.T().Mul(ctx, found.Right, z)
}

// orthonormalize replaces z by the Q of z = QR, with R from the Cholesky factor of
// zᵀz. That is shifted so that it exists, and repeated while z is ill-conditioned.
func orthonormalize(z, spare *linalg.Matrix) error {
	const (
		mostPasses      = 8    // each lowers the condition number about a thousandfold
		shift           = 2e-6 // some tens of float32 roundings, as a share of the norm
		wellConditioned = 100  // below this, one pass is orthonormal to float32
	)
	gram := linalg.NewMatrix(z.Cols, z.Cols)
	for range mostPasses {
		linalg.TransposedMul(gram, *z, *z)
		shifted := mat.NewSymDense(z.Cols, mat.DenseCopyOf(gram).RawMatrix().Data)
		lift := shift * mat.Norm(shifted, 1)
		for i := range z.Cols {
			shifted.SetSym(i, i, shifted.At(i, i)+lift)
		}
		var cholesky mat.Cholesky
		var inverse mat.TriDense
		if !cholesky.Factorize(shifted) || inverse.InverseTri(cholesky.RawU()) != nil {
			break
		}
		linalg.Mul(*spare, *z, linalg.FromMat(&inverse))
		*z, *spare = *spare, *z
		if cholesky.Cond() < wellConditioned {
			return nil
		}
	}
	return errors.New("H is too ill-conditioned for subspace iteration in float32: lower λ, or use gebep")
}

// rayleighRitz returns the eigenvalues of ZᵀHZ, its eigenvectors as rows, and the
// bound that the residuals put on the relative error of √Λ. It overwrites spare.
func rayleighRitz(
	ctx context.Context, z, image, spare linalg.Matrix,
) (values []float64, vectors linalg.Matrix, bound float64) {
	small := linalg.NewMatrix(z.Cols, z.Cols)
	linalg.TransposedMul(small, z, image)
	e := linalg.NewEigenContext(ctx, small, z.Cols)
	vectors = e.Vectors(z.Cols)

	linalg.Mul(spare, z, small)
	kernel.Axpy(-1, image.Data, spare.Data)
	linalg.TransposedMul(small, spare, spare)
	weighted := linalg.NewMatrix(z.Cols, z.Cols)
	linalg.Mul(weighted, vectors, small)
	for i, value := range e.Values {
		residual := math.Sqrt(max(0, float64(kernel.Dot(vectors.Row(i), weighted.Row(i)))))
		bound = max(bound, min(1, residual/(2*max(value, leastDivisor))))
	}
	return e.Values, vectors, bound
}
