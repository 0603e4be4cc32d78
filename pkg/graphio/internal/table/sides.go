package table

import (
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/nodelink"
)

// settleSides deals with a list whose two columns hold nodes of both kinds, as network tools write them.
func (l *edgeLayout) settleSides(c *collect.Collector) error {
	if l.options.Sides == nodelink.ByColoring {
		return c.EditLast(func(g *bigraph.Graph) (*bigraph.Graph, error) { return nodelink.Recolor(c, g) })
	}
	// Where both sides are numbered, equal numbers mean nothing, unless the header speaks of one set of nodes.
	numbered := all(l.body.values(l.Top), cell.IsNumber) && all(l.body.values(l.Bottom), cell.IsNumber)
	oneSet := slices.Contains(slices.Collect(stems(l.name(l.Top))), "source")
	if l.options.Sides == "" && !l.isOwn() && (!numbered || oneSet) && shareNames(&c.Top, &c.Bottom) {
		c.Checks = append(c.Checks, func(g *bigraph.Graph) error { return nodelink.CheckListed(c, g) })
	}
	return nil
}

// The sides share names if sharedShare of some probedNames of the smaller one are on the other too.
// A few are so by chance: films are named for people.
const (
	probedNames = 200
	sharedShare = 0.1
)

func shareNames(small, large *collect.NameTable) bool {
	if small.Len() > large.Len() {
		small, large = large, small
	}
	probed, shared := 0, 0
	for node := 0; node < small.Len(); node += 1 + small.Len()/probedNames {
		probed++
		if large.Has(small.Name(node)) {
			shared++
		}
	}
	return shared > 1 && float64(shared) >= sharedShare*float64(probed)
}
