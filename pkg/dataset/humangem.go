package dataset

import (
	"context"
	"io/fs"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// parseHumanGEM joins a reaction to each metabolite in its formula.
func parseHumanGEM(_ context.Context, dir fs.FS) (*bigraph.Graph, error) {
	rows, err := readTable(dir, "Human-GEM.txt", "\t", 2)
	if err != nil {
		return nil, err
	}
	var b bigraph.Builder
	for _, row := range rows {
		for term := range strings.FieldsSeq(row[1]) {
			if strings.HasPrefix(term, "MAM") {
				b.AddEdge(term, row[0], 1)
			}
		}
	}
	return unweighted(&b)
}
