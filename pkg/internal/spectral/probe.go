package spectral

import (
	"context"
	"math"

	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// chooseFilter takes a few plain steps, whose Gauss quadrature says about how many
// eigenvalues lie above each Ritz value, and cuts well below the last one wanted.
func (l *lanczos) chooseFilter(ctx context.Context, edges int) error {
	const probeSteps = 4
	if err := l.begin(ctx, l.randomPanel()); err != nil {
		return err
	}
	degree := filterDegree(edges, l.order(), l.Rank)
	if degree == 1 {
		return nil
	}
	for range probeSteps {
		if err := l.step(ctx); err != nil {
			return err
		}
	}
	probe, err := l.ritz(ctx, 1)
	if err != nil {
		return err
	}
	// A cut above a wanted eigenvalue wastes the run, so both its place and its value have a margin.
	const placeMargin, valueMargin = 1.75, 0.9
	cut := valueMargin * l.eigenvalueAt(probe, placeMargin*float64(keptWidth(l.Rank)))
	top := min(1, probe.Values[0]+2*probe.residuals[0])
	l.filter = newFilter(degree, cut, top, l.Tolerance)
	if l.filter == noFilter {
		return nil
	}
	// The leading Ritz vectors are a better start than noise.
	if err := l.rotate(ctx, probe.Vectors(lanes)); err != nil {
		return err
	}
	l.unused = append(l.unused, l.next)
	l.next = l.panels[0]
	l.panels, l.recent = nil, 0
	return nil
}

// eigenvalueAt estimates the eigenvalue that has count others above it. A Ritz value
// stands for a number of eigenvalues in proportion to its vector's share of the random
// start. Each panel's worth of them gives one point, and a power law joins the points.
func (l *lanczos) eigenvalueAt(probe *ritz, count float64) float64 {
	shares, live := probe.Coordinates(l.width(), 0, lanes), 0.0
	for _, factor := range l.of.top.factors {
		if factor > 0 {
			live++
		}
	}
	var above, lastPlace, lastValue float64
	for first := 0; first < l.width(); first += lanes {
		stoodFor := live / lanes * math.Pow(linalg.Norm(shares.Slice(first, first+lanes).Data), 2)
		place, value := math.Sqrt(max(1, above)*(above+stoodFor)), max(0, probe.Values[first+lanes/2])
		switch {
		case place < count:
			above, lastPlace, lastValue = above+stoodFor, place, value
		case first == 0:
			return value
		default:
			return lastValue * math.Pow(value/lastValue, math.Log(count/lastPlace)/math.Log(place/lastPlace))
		}
	}
	return 0
}

// filterDegree makes the sparse products of a step cost about twice its dense work.
func filterDegree(edges, order, rank int) int {
	const mostDegree = 6
	const (
		edgeCost   = 4   // what a product pays for an edge, in entries of the basis
		baseDegree = 1.6 // a filter starts to pay when the dense work is 0.4 of a product
	)
	denseWork := float64(order*fullWidth(rank)) / float64(edgeCost*edges)
	return min(mostDegree, int(baseDegree+denseWork))
}
