package latent

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/archive"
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
	// The typical length is a geometric mean, with two edges of the whole map's mean thrown in.
	const shortest, borrowed = 0.01, 2
	logs := make([]float64, len(m.Top.Kappa))
	for _, edge := range m.Graph.Edges() {
		logs[edge.Top] += math.Log(m.distance(edge.Top, edge.Bottom) + shortest)
	}
	mean := floats.Sum(logs) / float64(max(1, m.Graph.NumEdges()))
	for top, sum := range logs {
		typical := math.Exp((sum + borrowed*mean) / float64(m.Graph.Degree(top)+borrowed))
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

const kind = "latent"

func init() { archive.Register(kind, (*circleScorer).store, restore) }

type storedParameters struct {
	Beta float64 `json:"beta"`
	Mu   float64 `json:"mu"`
}

// store adds the arrays top_kappa, top_theta, bottom_kappa and bottom_theta.
func (s *circleScorer) store(a *archive.Archive) {
	a.PutSettings(storedParameters{s.m.Beta, s.m.Mu})
	for _, side := range bothSides {
		archive.Put(a, side.String()+"_kappa", s.m.Of(side).Kappa)
		archive.Put(a, side.String()+"_theta", s.m.Of(side).Theta)
	}
}

func restore(a *archive.Archive, g *bigraph.Graph) (*circleScorer, error) {
	var stored storedParameters
	a.Settings(&stored)
	m, _ := blankMap(g)
	m.Beta, m.Mu = stored.Beta, stored.Mu
	for i, c := range []*Coordinates{&m.Top, &m.Bottom} {
		side := bigraph.Side(i).String()
		c.Kappa = archive.Get[float64](a, side+"_kappa", len(c.Component))
		c.Theta = archive.Get[float64](a, side+"_theta", len(c.Component))
	}
	if err := a.Err(); err != nil {
		return nil, err
	}
	implausible := func(x float64) bool { return x < 1e-12 || x > 1e12 } // so that scores stay finite
	kappas := slices.Concat(m.Top.Kappa, m.Bottom.Kappa)
	if m.Beta < leastBeta || implausible(m.Mu) || slices.ContainsFunc(kappas, implausible) {
		return nil, errors.New("the map's beta, mu or a kappa is out of range")
	}
	return newCircleScorer(m), nil
}
