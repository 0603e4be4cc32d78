package latent

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// A circleScorer is the [Map.Scorer] of a circle. With no blur the chance of an edge would be 1/(1 + score^−β).
// The blur is there since a node whose edges stray far may lie anywhere among them. A pair across
// components counts as lying on opposite sides of the largest circle.
type circleScorer struct {
	m       *Map
	bottoms []site
	blurs   []float32
}

type site struct {
	position  uint32
	reach     float32
	component int32
}

func newCircleScorer(m *Map) *circleScorer {
	s := &circleScorer{m: m, bottoms: make([]site, len(m.Bottom.Kappa))}
	for node := range s.bottoms {
		s.bottoms[node] = m.site(bigraph.Bottom, node)
	}
	// The typical length is a geometric mean, shrunk toward that of the whole map by a prior of two edges.
	const shortest, priorEdges = 0.01, 2
	logs := make([]float64, len(m.Top.Kappa))
	for _, edge := range m.Graph.Edges() {
		logs[edge.Top] += math.Log(m.distance(edge.Top, edge.Bottom) + shortest)
	}
	mean := floats.Sum(logs) / float64(max(1, m.Graph.NumEdges()))
	for top, sum := range logs {
		typical := math.Exp((sum + priorEdges*mean) / float64(m.Graph.Degree(top)+priorEdges))
		s.blurs = append(s.blurs, float32(typical/2))
	}
	return s
}

func (m *Map) site(side bigraph.Side, node int) site {
	c := m.side(side)
	return site{positionOf(c.Theta[node]), float32(m.reach(c.Kappa[node])), c.Component[node]}
}

// Score implements [embedding.Scorer].
func (s *circleScorer) Score(top, bottom int) float32 {
	var score [1]float32
	s.score(score[:], top, s.bottoms[bottom:bottom+1])
	return score[0]
}

// ScoreRows implements [embedding.Scorer].
func (s *circleScorer) ScoreRows(dst []float32, tops []int32) {
	for i, top := range tops {
		s.score(dst[i*len(s.bottoms):], int(top), s.bottoms)
	}
}

func (s *circleScorer) score(dst []float32, top int, bottoms []site) {
	from := s.m.site(bigraph.Top, top)
	circle, far := float32(s.m.Circumference[from.component]), float32(s.m.Circumference[0])/2
	scale, blur := float32(s.m.reach(s.m.Mu))*from.reach, s.blurs[top]
	for i, to := range bottoms {
		d := distance(from.position, to.position) * (circle / turn)
		if to.component != from.component {
			d = far
		}
		dst[i] = scale * to.reach / (d + blur)
	}
}
