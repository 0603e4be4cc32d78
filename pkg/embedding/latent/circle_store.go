package latent

import (
	"errors"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/archive"
)

func init() { archive.Register("latent", (*circleScorer).store, restoreCircle) }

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

func restoreCircle(a *archive.Archive, g *bigraph.Graph) (*circleScorer, error) {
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
