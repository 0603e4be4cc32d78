package gebe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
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

// Paths are the method's weights of paths.
func (m GEBE) Paths() Paths { return Paths{m.Weighting, m.Lambda, m.Alpha, m.Tau} }

// Work estimates the core-seconds that all t iterations take, from counts alone.
func (m GEBE) Work(g *bigraph.Graph) float64 {
	const sparse, dense = 1e-10, 6e-11 // a dimension of an edge's round trip; a top node's k²
	omega, _ := m.Paths().Omega()
	dim, edges := float64(cmp.Or(m.Dim, DefaultDim)), float64(g.NumEdges()+4*(g.NumTop()+g.NumBottom()))
	return float64(cmp.Or(m.Iterations, defaultIterations)) * dim * (sparse*float64(len(omega))*edges + dense*dim*float64(g.NumTop()))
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
	if how.Omega, err = m.Paths().Omega(); err != nil {
		return nil, err
	}
	valueOf := func(sigma float64) float64 { return eigenvalueOf(how.Omega, min(1, sigma)) }
	d, err := w.ByComponent(ctx, solver, valueOf, func(part *spectral.Matrix, _ float64, rank int) (*spectral.SVD, error) {
		return m.iterate(ctx, part, how.Omega, rank, solver.Tolerance)
	})
	if err != nil {
		return nil, err
	}
	e := newEmbedding(g, d, how, solver.Tolerance)
	e.Eigenvalues = d.Values
	return e, nil
}

// iterate returns one component's Λ, U and V.
func (m GEBE) iterate(ctx context.Context, w *spectral.Matrix, omega []float64, rank int, tolerance float64) (*spectral.SVD, error) {
	const checkEvery = 10
	iterations, h := cmp.Or(m.Iterations, defaultIterations), newPathSum(w, omega)
	z, image, spare := w.RandomBlock(rank, m.Seed), linalg.NewMatrix(w.Graph().NumTop(), rank), linalg.NewMatrix(w.Graph().NumTop(), rank)
	found := &spectral.SVD{}
	var turn linalg.Matrix
	for t := 1; ; t++ {
		if err := orthonormalize(&z, &spare); err != nil {
			return nil, err
		}
		if err := h.applyByPanels(ctx, image, z); err != nil {
			return nil, err
		}
		found.Products += len(h.stages) * parallel.Chunks(rank, kernel.Lanes)
		if t%checkEvery == 1 || t == iterations {
			if found.Values, turn, found.Error = rayleighRitz(z, image, spare); found.Error <= tolerance || t == iterations {
				break
			}
		}
		m.Progress.Report("iterating", t, iterations)
		z, image = image, z
	}

	for i, value := range found.Values {
		kernel.Scale(float32(math.Sqrt(max(0, value))), turn.Row(i), turn.Row(i))
	}
	found.Left, found.Right = spare, linalg.NewMatrix(w.Graph().NumBottom(), rank)
	linalg.MulTransposed(found.Left, z, turn)
	copy(z.Data, found.Left.Data)
	return found, w.T().Mul(ctx, found.Right, z)
}

// applyByPanels applies H to 16 columns at a time, which keeps its many products in cache.
func (h *pathSum) applyByPanels(ctx context.Context, dst, src linalg.Matrix) error {
	from, to := linalg.NewMatrix(src.Rows, kernel.Lanes), linalg.NewMatrix(src.Rows, kernel.Lanes)
	for first := 0; first < src.Cols; first += kernel.Lanes {
		for row := range src.Rows {
			copy(from.Row(row), src.Row(row)[first:])
		}
		if err := h.apply(ctx, to, from); err != nil {
			return err
		}
		for row := range src.Rows {
			copy(dst.Row(row)[first:], to.Row(row))
		}
	}
	return nil
}

// orthonormalize replaces z by the Q of z = QR, with R from the Cholesky factor of
// zᵀz. That is shifted so that it exists, and repeated while z is ill-conditioned.
func orthonormalize(z, spare *linalg.Matrix) error {
	const mostPasses, shift, wellConditioned = 8, 2e-6, 100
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
		if *z, *spare = *spare, *z; cholesky.Cond() < wellConditioned {
			return nil
		}
	}
	return errors.New("H is too ill-conditioned for subspace iteration in float32: lower λ, or use gebep")
}

// rayleighRitz returns the eigenvalues of ZᵀHZ, its eigenvectors as rows, and the
// bound that the residuals put on the relative error of √Λ. It overwrites spare.
func rayleighRitz(z, image, spare linalg.Matrix) (values []float64, vectors linalg.Matrix, bound float64) {
	small := linalg.NewMatrix(z.Cols, z.Cols)
	linalg.TransposedMul(small, z, image)
	e := linalg.NewEigen(small, z.Cols)
	vectors = e.Vectors(z.Cols)

	linalg.Mul(spare, z, small)
	kernel.Axpy(-1, image.Data, spare.Data)
	linalg.TransposedMul(small, spare, spare)
	weighted := linalg.NewMatrix(z.Cols, z.Cols)
	linalg.Mul(weighted, vectors, small)
	for i, value := range e.Values {
		residual := math.Sqrt(max(0, float64(kernel.Dot(vectors.Row(i), weighted.Row(i)))))
		bound = max(bound, min(1, residual/(2*max(value, 1e-30))))
	}
	return e.Values, vectors, bound
}
