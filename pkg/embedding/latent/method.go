package latent

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/archive"
)

// Method is the map as an [embedding.Method].
type Method Options

// Name is "latent".
func (Method) Name() string { return "latent" }

// Fit maps g, and returns the map's [Map.Scorer].
func (o Method) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	s, err := newInference(ctx, g, Options(o))
	if err != nil {
		return nil, err
	}
	if err := s.locate(ctx); err != nil {
		return nil, err
	}
	return s.Scorer(), nil
}

// Work is about how many core-seconds Fit takes.
func (Method) Work(g *bigraph.Graph) float64 {
	const secondsANode, secondsAnEdge = 1e-5, 3e-6 // bench/map -nodes measures them
	return secondsANode*float64(g.NumTop()+g.NumBottom()) + secondsAnEdge*float64(g.NumEdges())
}

type scorer struct {
	m       *Map
	bottoms []site
	blurs   []float32
}

type site struct {
	position  uint32
	kappa     float32
	component int32
}

// Scorer scores a pair by its closeness in a map, μκλ/(d + blur). With no blur
// the chance of an edge would be 1/(1 + score^−β). The blur is half the typical
// length of the top node's edges: one whose edges stray far may lie anywhere among them.
// A pair across components counts as lying on opposite sides of the largest circle.
func (m *Map) Scorer() embedding.Scorer {
	s := &scorer{m: m, bottoms: make([]site, len(m.Bottom.Kappa))}
	for node := range s.bottoms {
		s.bottoms[node] = m.Bottom.site(node)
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

func (c Coordinates) site(node int) site {
	return site{positionOf(c.Theta[node]), float32(c.Kappa[node]), c.Component[node]}
}

// Score implements [embedding.Scorer].
func (s *scorer) Score(top, bottom int) float32 {
	var score [1]float32
	s.score(score[:], top, s.bottoms[bottom:bottom+1])
	return score[0]
}

// ScoreRows implements [embedding.Scorer].
func (s *scorer) ScoreRows(dst []float32, tops []int32) {
	for i, top := range tops {
		s.score(dst[i*len(s.bottoms):], int(top), s.bottoms)
	}
}

func (s *scorer) score(dst []float32, top int, bottoms []site) {
	from := s.m.Top.site(top)
	circle, far := float32(s.m.Circumference[from.component]), float32(s.m.Circumference[0])/2
	scale, blur := float32(s.m.Mu)*from.kappa, s.blurs[top]
	for i, to := range bottoms {
		d := distance(from.position, to.position) * (circle / turn)
		if to.component != from.component {
			d = far
		}
		dst[i] = scale * to.kappa / (d + blur)
	}
}

const kind = "latent"

func init() { archive.Register(kind, (*scorer).store, restore) }

type storedParameters struct {
	Beta float64 `json:"beta"`
	Mu   float64 `json:"mu"`
}

// store adds the arrays top_kappa, top_theta, bottom_kappa and bottom_theta.
func (s *scorer) store(a *archive.Archive) {
	a.PutSettings(storedParameters{s.m.Beta, s.m.Mu})
	for _, side := range []bigraph.Side{bigraph.Top, bigraph.Bottom} {
		archive.Put(a, side.String()+"_kappa", s.m.Of(side).Kappa)
		archive.Put(a, side.String()+"_theta", s.m.Of(side).Theta)
	}
}

func restore(a *archive.Archive, g *bigraph.Graph) (*scorer, error) {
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
	if implausible(m.Mu) || slices.ContainsFunc(slices.Concat(m.Top.Kappa, m.Bottom.Kappa), implausible) {
		return nil, errors.New("the map's mu or a kappa is out of range")
	}
	return m.Scorer().(*scorer), nil
}
