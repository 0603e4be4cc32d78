package sphere

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// A Predictor scores a pair that is not an edge of the graph by its chance of being a hidden edge,
// over the share that is hidden. That is e/(1 + Hidden·e) for the odds e, averaged over the draws.
type Predictor struct {
	Draws  []State
	Hidden float64
}

// FitDegrees fits the model with β = 0, in which only the biases count.
func FitDegrees(ctx context.Context, g *bigraph.Graph, hidden float64, seed uint64) (*Predictor, error) {
	start := [2]linalg.Matrix{linalg.NewMatrix(g.NumTop(), 2), linalg.NewMatrix(g.NumBottom(), 2)}
	effort := Quick
	effort.partners, effort.partnersAnEdge = Quick.partners/4, Quick.partnersAnEdge/4 // no pair is nearer than another
	posterior, err := Sample(ctx, g, start, Options{FixBeta: true, Hidden: hidden, Effort: effort, Seed: seed})
	if err != nil {
		return nil, err
	}
	return &Predictor{Draws: []State{posterior.Mean}, Hidden: hidden}, nil
}

// Score is the score of one pair.
func (p *Predictor) Score(top, bottom int) float32 {
	var score [1]float32
	p.score(score[:], []int32{int32(top)}, bottom, bottom+1)
	return score[0]
}

// ScoreRows fills dst with a row of scores for each of the top nodes.
func (p *Predictor) ScoreRows(dst []float32, tops []int32) {
	p.score(dst, tops, 0, p.Draws[0].Rows[1].Rows)
}

// score pairs the top nodes with the bottom nodes from lo up to hi.
func (p *Predictor) score(dst []float32, tops []int32, lo, hi int) {
	width, share := p.Draws[0].Rows[0].Cols, 1/float32(len(p.Draws))
	var partners []kernel.Partner
	for _, top := range tops {
		partners = append(partners, kernel.Partner{Offset: uint32(top) * uint32(width), Weight: share})
	}
	partners = padded(partners)
	w, sums := new(worker), make([]float32, len(partners)*lanes)
	for first := lo; first < hi; first += lanes {
		nodes := make([]int32, min(lanes, hi-first), lanes)
		for lane := range nodes {
			nodes[lane] = int32(first + lane)
		}
		clear(sums)
		for _, draw := range p.Draws {
			link := kernel.Link{HalfBeta: float32(draw.Beta / 2), Hidden: float32(p.Hidden)}
			panel := fillPanel(w.panel[:], draw.Rows[1], nodes)
			kernel.SphereOdds(sums, panel, draw.Rows[0].Data, partners, link, &w.scratch)
		}
		for i := range tops {
			copy(dst[i*(hi-lo)+first-lo:][:len(nodes)], sums[i*lanes:])
		}
	}
}
