package native

import (
	"cmp"
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/internal/csr"
	"github.com/twomode-go/twomode/pkg/internal/npz"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
)

// putEvents stores the events of a graph in which some pair was logged more than once, and reports
// whether it did. They are stored beside the edges, so a reader that wants no times can skip them.
func putEvents(archive *npz.Writer, g *bigraph.Graph) bool {
	events := g.Events()
	if len(events.Neighbors) == g.NumEdges() {
		return false
	}
	npz.Put(archive, "event_tops", csr.RowNumbers(events.Offsets))
	npz.Put(archive, "event_bottoms", events.Neighbors)
	npz.Put(archive, "event_weights", events.Weights)
	npz.Put(archive, "event_times", events.Times)
	return true
}

// withEvents builds a graph anew from its stored events.
func withEvents(ctx context.Context, archive *npz.Archive, g *bigraph.Graph) (*bigraph.Graph, error) {
	var events bigraph.EdgeList
	var errs [4]error
	events.Top, errs[0] = npz.View[int32](archive, "event_tops")
	events.Bottom, errs[1] = npz.View[int32](archive, "event_bottoms")
	events.Weights, errs[2] = npz.View[float32](archive, "event_weights")
	events.Times, errs[3] = npz.View[float64](archive, "event_times")
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	return rawgraph.FromEdges(ctx, g.TopNames(), g.BottomNames(), collect.Trimmed(events))
}
