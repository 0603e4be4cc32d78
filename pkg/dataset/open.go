package dataset

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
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
	isDataset := func(source string) bool { return strings.HasPrefix(source, Prefix) }
	if !slices.ContainsFunc(sources, isDataset) {
		return graphio.ReadAll(ctx, sources, options)
	}
	g, err := loadAll(ctx, sources, options)
	if err != nil {
		return nil, graphio.Summary{}, err
	}
	return graphio.Refine(ctx, g, options)
}

func loadAll(ctx context.Context, sources []string, options graphio.Options) (*bigraph.Graph, error) {
	graphs := make([]*bigraph.Graph, len(sources))
	for i, source := range sources {
		name, found := strings.CutPrefix(source, Prefix)
		if !found {
			return nil, fmt.Errorf("a dataset and the file %s cannot be read as one network: "+
				"convert the dataset to a file first", source)
		}
		if option := layoutOption(options); option != "" {
			return nil, fault.Errorf("%s has a known layout: leave out %v", source, fault.Setting{Option: option})
		}
		var err error
		if graphs[i], err = (Store{Progress: options.Progress}).Load(ctx, name); err != nil {
			return nil, err
		}
	}
	g, err := bigraph.Union(graphs...)
	if err != nil {
		return nil, err
	}
	switch rows := g.Rows(); {
	case options.Times && rows.Times == nil:
		return nil, fmt.Errorf("%s: %w", sources[0], bigraph.ErrNoTimes)
	case !options.Times && !options.TimesIfAny && rows.Times != nil:
		rows.Times = nil
		return bigraph.FromRows(g.TopNames(), g.BottomNames(), rows)
	}
	return g, nil
}

// layoutOption is the first option that is set of those that describe a file, or "".
func layoutOption(o graphio.Options) string {
	for _, option := range []struct {
		name string
		set  bool
	}{
		{"Format", o.Format != ""}, {"Columns", len(o.Columns) > 0}, {"Header", o.Header != ""},
		{"Delimiter", o.Delimiter != ""}, {"Decimal", o.Decimal != ""}, {"Comments", o.Comments != ""},
		{"Quotes", o.Quotes != ""}, {"Encoding", o.Encoding != ""}, {"Sheet", o.Sheet != ""},
		{"Separate", o.Separate != ""}, {"KeepNA", o.KeepNA}, {"Sides", o.Sides != ""},
		{"Where", len(o.Where) > 0}, {"Weigh", len(o.Weigh) > 0}, {"Net", o.Net},
	} {
		if option.set {
			return option.name
		}
	}
	return ""
}
