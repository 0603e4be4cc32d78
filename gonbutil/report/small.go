package report

import (
	"context"
	"math"

	"github.com/twomode-go/twomode/gonbutil"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/community"
	"github.com/twomode-go/twomode/pkg/metric/ecology"
	"github.com/twomode-go/twomode/pkg/model"
)

// maxSmallNodes is the most nodes on a side of a network that is drawn whole, with every name.
const maxSmallNodes = 120

// drawWhole adds the pictures that ecologists draw of a small network, with its nestedness.
func (a *analysis) drawWhole(ctx context.Context, s *Section) error {
	web := gonbutil.Web("Every edge, by community", a.g).ColorBy(community.AttributeName)
	if err := s.draw(web); err != nil {
		return err
	}
	if err := a.nestedness(ctx, s); err != nil {
		return err
	}
	return s.draw(
		gonbutil.SortedMatrix("The matrix, by community", a.g).ColorBy(community.AttributeName),
		gonbutil.SortedMatrix("The matrix, by degree", a.g),
	)
}

func (a *analysis) nestedness(ctx context.Context, s *Section) error {
	const samples = 199
	nodf := func(g *bigraph.Graph) (float64, error) { return ecology.NODF(g), nil }
	test, err := model.Ensemble{Samples: samples, Seed: a.Seed}.Test(ctx, a.g, nodf)
	if err != nil || math.IsNaN(test.Observed) { // NaN if there is no pair of nodes
		return err
	}
	verdict := "which its degrees explain"
	switch {
	case test.P <= significant && test.Z > 0:
		verdict = "more than its degrees explain"
	case test.P <= significant:
		verdict = "less than its degrees would give"
	}
	s.say("A network is nested if nodes with few edges link to a subset of the neighbors of those with many. "+
		"This one's nestedness (NODF, from 0 to 100) is %.1f, %s: randomized networks have %.1f (p = %.2g).",
		test.Observed, verdict, test.Mean, test.P)
	return nil
}
