package baseline

import "github.com/twomode-go/twomode/pkg/internal/autodiff"

// sided is a linear layer with other weights for each side.
type sided struct {
	tops        int
	top, bottom *autodiff.Var
}

func newSided(p *autodiff.Params, n nodes, inputs, outputs int) sided {
	return sided{n.tops, p.Dense(inputs, outputs), p.Dense(inputs, outputs)}
}

func (s sided) apply(t *autodiff.Tape, x *autodiff.Var) *autodiff.Var {
	return t.MulSides(x, s.tops, s.top, s.bottom)
}

// A tower is a perceptron with ReLUs and one output, whose input is the vectors of
// a top and a bottom node end to end. Its first layer is a sum of one entry for
// each node, so that is computed once a node and not once a pair.
type tower struct {
	nodes   nodes
	first   sided
	weights []*autodiff.Var // of each later layer
	biases  []*autodiff.Var // of every layer
}

func newTower(p *autodiff.Params, n nodes, inputs int, hidden ...int) tower {
	w := tower{nodes: n, first: newSided(p, n, inputs, hidden[0])}
	widths := append(hidden, 1)
	for i, width := range widths {
		w.biases = append(w.biases, p.New(1, width, 0))
		if i > 0 {
			w.weights = append(w.weights, p.Dense(widths[i-1], width))
		}
	}
	return w
}

func (w tower) entries(t *autodiff.Tape, inputs *autodiff.Var) *autodiff.Var {
	return t.AddRow(w.first.apply(t, inputs), w.biases[0])
}

func (w tower) score(t *autodiff.Tape, entries *autodiff.Var, tops, bottoms []int32) *autodiff.Var {
	x := t.Add(t.Gather(entries, tops), t.Gather(entries, bottoms))
	for i, weights := range w.weights {
		x = t.AddRow(t.Mul(t.ReLU(x, 0), weights), w.biases[i+1])
	}
	return x
}

// scorer returns the tower on inputs as a Scorer that has the given vectors.
func (w tower) scorer(t *autodiff.Tape, inputs, vectors *autodiff.Var) *perceptron {
	p := &perceptron{vectors: w.nodes.split(vectors.Matrix), entries: w.nodes.split(w.entries(t, inputs).Matrix)}
	for i, weights := range w.weights {
		p.layers = append(p.layers, t.Stack(weights, w.biases[i+1]).Matrix)
	}
	return p
}
