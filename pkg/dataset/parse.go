package dataset

import (
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// unweighted builds a graph in which a repeated pair counts once.
func unweighted(b *bigraph.Builder) (*bigraph.Graph, error) {
	g, err := b.Graph()
	if err != nil {
		return nil, err
	}
	return g.Unweighted(), nil
}

func singleSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }
