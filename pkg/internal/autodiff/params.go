package autodiff

import (
	"context"
	"math"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/sample"
)

// Params are the weights of a model, with the state of their optimizer.
type Params struct {
	ctx     context.Context
	source  *sample.Source
	weights []*weight
	steps   int
}

type weight struct {
	Var
	mean, square []float32 // moving averages of the gradient and of its square
	kept         []float32
}

// NewParams returns an empty set whose weights will be drawn from source.
// Once ctx is done no more are drawn, and Adam returns its error.
func NewParams(ctx context.Context, source *sample.Source) *Params {
	return &Params{ctx: ctx, source: source}
}

// New adds a matrix whose elements are uniform on ±spread.
func (p *Params) New(rows, cols int, spread float32) *Var {
	zeros := func() []float32 { return linalg.NewMatrix(rows, cols).Data }
	w := &weight{Var: Var{linalg.NewMatrix(rows, cols), zeros()}, mean: zeros(), square: zeros()}
	for r := 0; r < rows && p.ctx.Err() == nil; r++ {
		row := w.Row(r)
		for i := range row {
			row[i] = (2*p.source.Float32() - 1) * spread
		}
	}
	p.weights = append(p.weights, w)
	return &w.Var
}

// Dense adds the matrix of a layer, drawn as by Glorot and Bengio (2010).
func (p *Params) Dense(inputs, outputs int) *Var {
	return p.New(inputs, outputs, float32(math.Sqrt(6/float64(inputs+outputs))))
}

// Identity adds a square matrix that starts as the identity.
func (p *Params) Identity(n int) *Var {
	v := p.New(n, n, 0)
	for i := range n {
		v.Row(i)[i] = 1
	}
	return v
}

// Ones adds a column that starts as ones.
func (p *Params) Ones(n int) *Var {
	v := p.New(n, 1, 0)
	for i := range n {
		v.Data[i] = 1
	}
	return v
}

// Adam moves every weight by one step of Kingma and Ba (2015), and clears its gradient.
func (p *Params) Adam(rate float32) error {
	p.steps++
	unbias := func(decay float64) float64 { return 1 - math.Pow(decay, float64(p.steps)) }
	rate *= float32(math.Sqrt(unbias(kernel.AdamSquareDecay)) / unbias(kernel.AdamMeanDecay))
	for _, w := range p.weights {
		err := parallel.For(p.ctx, len(w.Data), grain, func(_, lo, hi int) {
			kernel.Adam(w.Data[lo:hi], w.grad[lo:hi], w.mean[lo:hi], w.square[lo:hi], rate)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Keep remembers the weights as they are now.
func (p *Params) Keep() {
	for _, w := range p.weights {
		w.kept = append(w.kept[:0], w.Data...)
	}
}

// Resume takes over the kept weights and the optimizer of a set of the same shapes.
func (p *Params) Resume(from *Params) {
	p.steps = from.steps
	for i, w := range from.weights {
		copy(p.weights[i].Data, w.kept)
		p.weights[i].mean, p.weights[i].square = w.mean, w.square
	}
}
