package projection

import (
	"fmt"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/wedge"
)

// A Weight says what a link weighs. The zero value is Count.
type Weight string

// The weights of a pair with degrees k₁ and k₂ and m common neighbors, whose own degrees are ℓ.
const (
	Count              Weight = "count"               // m
	Jaccard            Weight = "jaccard"             // m/(k₁ + k₂ − m)
	Cosine             Weight = "cosine"              // m/√(k₁k₂)
	Proximity          Weight = "proximity"           // m/max(k₁, k₂), as in the product space
	Newman             Weight = "newman"              // Σ 1/(ℓ − 1)
	ResourceAllocation Weight = "resource-allocation" // Σ 1/ℓ
)

func (w Weight) check() error {
	switch w {
	case "", Count, Jaccard, Cosine, Proximity, Newman, ResourceAllocation:
		return nil
	}
	return fmt.Errorf("there is no weight %q: use %s, %s, %s, %s, %s or %s",
		w, Count, Jaccard, Cosine, Proximity, Newman, ResourceAllocation)
}

// share is what one common neighbor adds, for the weights that are sums over them.
func (w Weight) share() func(degree int) float64 {
	switch w {
	case Newman:
		return func(degree int) float64 { return 1 / float64(max(degree-1, 1)) }
	case ResourceAllocation:
		return func(degree int) float64 { return 1 / float64(degree) }
	default:
		return nil
	}
}

// fallsWithDegree reports whether a link gets lighter as the degree of its target rises.
func (w Weight) fallsWithDegree() bool { return w == Jaccard || w == Cosine || w == Proximity }

// ofCounts is the weight of a pair with m common neighbors and two degrees, unless it is a sum of shares.
func (w Weight) ofCounts(m, k1, k2 float64) float64 {
	switch w {
	case Jaccard:
		return m / (k1 + k2 - m)
	case Cosine:
		return math.Sqrt(m * m / (k1 * k2)) // with one rounding under the root, equal ratios tie exactly
	case Proximity:
		return m / max(k1, k2)
	default:
		return m
	}
}

func (w Weight) appendLinks(links []link, g *bigraph.Graph, row wedge.Row) []link {
	links = slices.Grow(links, len(row.Others))
	added, own := links[len(links):][:len(row.Others)], float64(g.Degree(int(row.Node)))
	for i, other := range row.Others {
		added[i] = link{row.Node, other, float64(row.Common[i])}
	}
	for i, sum := range row.Shared {
		added[i].Weight = sum
	}
	if w.fallsWithDegree() {
		for i, l := range added {
			added[i].Weight = w.ofCounts(l.Weight, own, float64(g.Degree(int(l.Target))))
		}
	}
	return links[:len(links)+len(added)]
}
