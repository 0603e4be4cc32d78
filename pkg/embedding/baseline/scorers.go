package baseline

import (
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// A perceptron is the Scorer of NCF and BiGI: a trained tower, plus a dot product if wide is set.
type perceptron struct {
	vectors, entries, wide *embedding.Embedding
	layers                 []linalg.Matrix // after the first; the last row of each is its bias
}

func (p *perceptron) Vectors() *embedding.Embedding { return p.vectors }

func (p *perceptron) Score(top, bottom int) float32 {
	score := []float32{0}
	if p.wide != nil {
		score[0] = p.wide.Score(top, bottom)
	}
	p.add(score, top, bottom, p.buffers(1))
	return score[0]
}

func (p *perceptron) ScoreRows(dst []float32, tops []int32) {
	const block = 128 // bottom nodes, whose activations stay in the first cache
	bottoms, buffers := p.entries.Bottom.Rows, p.buffers(block)
	if p.wide != nil {
		p.wide.ScoreRows(dst, tops)
	} else {
		clear(dst[:len(tops)*bottoms])
	}
	for lo := 0; lo < bottoms; lo += block {
		for i, top := range tops {
			p.add(dst[i*bottoms:][lo:min(lo+block, bottoms)], int(top), lo, buffers)
		}
	}
}

// buffers returns a matrix for the input of each of layers.
func (p *perceptron) buffers(pairs int) []linalg.Matrix {
	buffers := make([]linalg.Matrix, len(p.layers))
	for i, layer := range p.layers {
		buffers[i] = linalg.NewMatrix(pairs, layer.Rows-1)
	}
	return buffers
}

// add adds to dst the tower's output for a top node and the bottom nodes from first on.
func (p *perceptron) add(dst []float32, top, first int, buffers []linalg.Matrix) {
	x := repeatRow(buffers[0].Slice(0, len(dst)), p.entries.Top.Row(top))
	kernel.Axpy(1, p.entries.Bottom.Slice(first, first+len(dst)).Data, x.Data)
	for i, layer := range p.layers {
		kernel.Gate(x.Data, x.Data, x.Data, 0)
		weights, bias := layer.Slice(0, x.Cols), layer.Row(x.Cols)
		if i+1 < len(p.layers) {
			next := repeatRow(buffers[i+1].Slice(0, len(dst)), bias)
			linalg.MulAdd(next, x, weights)
			x = next
			continue
		}
		for pair := range dst {
			dst[pair] += kernel.Dot(x.Row(pair), weights.Data) + bias[0]
		}
	}
}

func repeatRow(m linalg.Matrix, row []float32) linalg.Matrix {
	for done := copy(m.Data, row); done < len(m.Data); {
		done += copy(m.Data[done:], m.Data[:done])
	}
	return m
}

// An expectedLevel is the Scorer of GCMC: the mean level under a softmax in which
// level 0 has the weight unseen, and level r the exponential of logits[r−1].
type expectedLevel struct {
	vectors *embedding.Embedding
	logits  []*embedding.Embedding
	unseen  float32
}

func (e *expectedLevel) Vectors() *embedding.Embedding { return e.vectors }

func (e *expectedLevel) Score(top, bottom int) float32 {
	score := []float32{0}
	e.expect(score, func(dst []float32, level *embedding.Embedding) { dst[0] = level.Score(top, bottom) })
	return score[0]
}

func (e *expectedLevel) ScoreRows(dst []float32, tops []int32) {
	dst = dst[:len(tops)*e.vectors.Bottom.Rows]
	e.expect(dst, func(dst []float32, level *embedding.Embedding) { level.ScoreRows(dst, tops) })
}

func (e *expectedLevel) expect(dst []float32, logits func(dst []float32, level *embedding.Embedding)) {
	odds, totals := make([]float32, len(dst)), make([]float32, len(dst))
	clear(dst)
	for r, level := range e.logits {
		logits(odds, level)
		kernel.Exp(odds, odds)
		kernel.Axpy(1, odds, totals)
		kernel.Axpy(float32(r+1), odds, dst)
	}
	for i, total := range totals {
		dst[i] /= e.unseen + total
	}
}
