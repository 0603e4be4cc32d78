package dataset

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
)

// Prefix marks a source as a name in the catalogue.
const Prefix = "dataset:"

// Open reads a path, or loads dataset:NAME from the default Store. A dataset takes
// the options about weights and labels, but none about a file's layout.
func Open(ctx context.Context, source string, options graphio.Options) (*bigraph.Graph, graphio.Summary, error) {
	return OpenAll(ctx, []string{source}, options)
}

// OpenAll reads several paths, or several datasets, as one network.
func OpenAll(ctx context.Context, sources []string, options graphio.Options) (*bigraph.Graph, graphio.Summary, error) {
	at := slices.IndexFunc(sources, func(source string) bool { return strings.HasPrefix(source, Prefix) })
	if at < 0 {
		return graphio.ReadAll(ctx, sources, options)
	}
	if describesLayout(options) {
		return nil, graphio.Summary{}, fmt.Errorf("%s has a known layout: leave out --format, --columns and the other flags that describe a file", sources[at])
	}
	graphs := make([]*bigraph.Graph, len(sources))
	for i, source := range sources {
		name, found := strings.CutPrefix(source, Prefix)
		if !found {
			return nil, graphio.Summary{}, fmt.Errorf("%s and the file %s cannot be read as one network: convert the dataset to a file first", sources[at], source)
		}
		var err error
		if graphs[i], err = (Store{Progress: options.Progress}).Load(ctx, name); err != nil {
			return nil, graphio.Summary{}, err
		}
	}
	g, err := bigraph.Union(graphs...)
	if err != nil {
		return nil, graphio.Summary{}, err
	}
	if options.Times && g.Rows().Times == nil {
		return nil, graphio.Summary{}, fmt.Errorf("%s: %w", sources[at], bigraph.ErrNoTimes)
	}
	if rows := g.Rows(); !options.Times && rows.Times != nil {
		rows.Times = nil
		if g, err = bigraph.FromRows(g.TopNames(), g.BottomNames(), rows); err != nil {
			return nil, graphio.Summary{}, err
		}
	}
	return graphio.Refine(ctx, g, options)
}

func describesLayout(o graphio.Options) bool {
	return o.Format != "" || len(o.Columns) > 0 || o.Delimiter+o.Decimal+o.Encoding+o.Sheet != "" ||
		o.Header != graphio.Detect || o.Comments != graphio.Detect || o.Quotes != graphio.Detect
}
