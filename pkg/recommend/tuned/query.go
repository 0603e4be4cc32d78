package tuned

import (
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/neighbors"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
	"github.com/twomode-go/twomode/pkg/recommend/internal/trend"
)

// mostSources of a history are walked from: the latest, or an even sample.
const mostSources = 512

// The half-lives of a source's two recencies, in edges that came later.
const (
	shortMemory = 1.5
	longMemory  = 12
)

// A source is an edge of a history that the walks start from.
type source struct {
	bottom int32
	edge   int     // its place in the history
	weight float32 // its affinity, discounted by the bottom node's degree
	liking float32
	// support is how strongly the rest of the history is tied to it, from 0 toward 1.
	support float32
	// These are 1 for the latest edge and fade for earlier ones. They are 0 if time is not used.
	short, long float32
}

// A workspace makes one list at a time.
type workspace struct {
	*index
	history ranking.History
	sources []source
	latest  float64 // the time of the history's last event

	sum, tops *neighbors.Sum    // over the bottom and the top nodes
	seeds     []neighbors.Entry // the best bottom nodes after one hop, whose values add up to 1
	peers     []neighbors.Entry // the nearest top nodes, with their cosines
	entries   []neighbors.Entry

	head  []int32  // the bottom nodes that the ranker orders
	fresh int      // how many of them are unseen; the seen ones follow
	slots []uint16 // by bottom node, 1 more than its place in the head, or 0
	hits  []hit
	table featureTable
	row   ranking.SparseRow

	buffers [bufferCount][]float32
}

func newWorkspace(x *index) *workspace {
	bottoms := x.graph.NumBottom()
	return &workspace{
		index: x, sum: neighbors.NewSum(bottoms), tops: neighbors.NewSum(x.graph.NumTop()),
		slots: make([]uint16, bottoms),
	}
}

// open lends a workspace, with the sources of a history in it.
func (x *index) open(history ranking.History) *workspace {
	w := x.workspaces.Get().(*workspace)
	w.history, w.sources, w.latest = history, w.sources[:0], 0
	add := func(edge int, short, long float32) {
		bottom, weight := history.Bottoms[edge], history.Weights[edge]
		discounted := x.affinity(weight) * x.discount[bigraph.Bottom][bottom]
		w.sources = append(w.sources, source{
			bottom: bottom, edge: edge, weight: discounted, liking: x.Weights.liking(weight), short: short, long: long,
		})
	}
	if x.timeline == nil {
		for edge := 0; edge < len(history.Bottoms); edge += neighbors.Stride(len(history.Bottoms), mostSources) {
			add(edge, 0, 0)
		}
		return w
	}
	w.latest = x.timeline.now
	order := inOrder(history)
	slices.Reverse(order)
	later := 0 // edges of equal time, such as those of one basket, are equally recent
	for place, edge := range order[:min(len(order), mostSources)] {
		if place == 0 {
			w.latest = min(w.latest, history.Latest[edge])
		}
		if history.Latest[edge] != history.Latest[order[later]] {
			later = place
		}
		add(int(edge), trend.Decay(float64(later), shortMemory), trend.Decay(float64(later), longMemory))
	}
	return w
}

func (w *workspace) close() {
	w.sum.Clear()
	w.tops.Clear()
	for _, bottom := range w.head {
		w.slots[bottom] = 0
	}
	w.head = w.head[:0]
	w.workspaces.Put(w)
}

func (w *workspace) seen(bottom int32) bool {
	_, found := slices.BinarySearch(w.history.Bottoms, bottom)
	return found
}
