package archive

import (
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/csr"
	"github.com/twomode-go/twomode/pkg/internal/npz"
)

// PutEvents stores the events of a graph that has times, as a column for each of their fields.
func (a *Archive) PutEvents(g *bigraph.Graph) {
	events := g.Events()
	if events.Times == nil {
		return
	}
	Put(a, "event_tops", csr.RowNumbers(events.Offsets))
	Put(a, "event_bottoms", events.Neighbors)
	Put(a, "event_times", events.Times)
	if events.Weights != nil {
		Put(a, "event_weights", events.Weights)
	}
}

// WithEvents returns the graph of the stored events on the nodes of g, or g itself if there are none.
func (a *Archive) WithEvents(g *bigraph.Graph) (*bigraph.Graph, error) {
	if !a.Reader.Has("event_times") {
		return g, nil
	}
	times, _, err := npz.Get[float64](a.Reader, "event_times") // a time may be infinite
	a.Fail(err)
	list := bigraph.EdgeList{
		Top: Get[int32](a, "event_tops", len(times)), Bottom: Get[int32](a, "event_bottoms", len(times)), Times: times,
	}
	if a.Reader.Has("event_weights") {
		list.Weights = Get[float32](a, "event_weights", len(times))
	}
	if a.err != nil {
		return nil, a.err
	}
	timed, err := bigraph.FromEdges(g.TopNames(), g.BottomNames(), list)
	if err != nil || list.Weights != nil {
		return timed, err
	}
	return timed.Unweighted(), nil
}
