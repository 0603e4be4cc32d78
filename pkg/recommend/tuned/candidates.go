package tuned

import (
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/neighbors"
)

// The sizes of the first stage. Larger ones gained under 0.5% on validation edges of gowalla.
const (
	seedCount   = 16  // bottom nodes that the second hop starts from
	seedWidth   = 32  // neighbors of each
	peerCount   = 32  // nearest top nodes
	mostVisited = 256 // edges of one node, in finding peers and their bottom nodes
	walkedCount = 160 // candidates from the walks
	priorCount  = 16  // candidates by popularity
	trendCount  = 48  // candidates by trend
	repeatCount = 128 // candidates from the history itself
)

// walk is the first stage. It adds up, for the unseen bottom nodes nearby: their ties to the
// history; their ties to the best of those; the nearest top nodes that have them; and how
// often they followed the latest edges. Each later term can add as much as the first gives at most.
func (w *workspace) walk() {
	for _, s := range w.sources {
		w.sum.AddEntries(s.weight, w.ties.Row(s.bottom))
	}
	unit := w.findSeeds()
	for i, s := range w.sources {
		tied := w.sum.At(s.bottom)
		w.sources[i].support = tied / (tied + unit)
	}
	for _, seed := range w.seeds {
		if row := w.seedRow(seed.Node); len(row) > 0 {
			w.sum.AddEntries(unit*seed.Value/row[0].Value, row)
		}
	}

	w.findPeers()
	var squares float32
	for _, peer := range w.peers {
		squares += peer.Value * peer.Value
	}
	for _, peer := range w.peers {
		w.sum.AddEdges(unit*peer.Value*peer.Value/(squares+tiny), w.affine, peer.Node, mostVisited)
	}

	if w.timeline != nil {
		var total float32
		for _, s := range w.recent() {
			total += s.short
		}
		for _, s := range w.recent() {
			if row := w.timeline.successors.Row(s.bottom); len(row) > 0 {
				share := s.short / total * min(1, w.affinity(w.history.Weights[s.edge]))
				w.sum.AddEntries(unit*share/row[0].Value, row)
			}
		}
	}
	w.sum.Hide(w.history.Bottoms...)
}

// tiny keeps a denominator above 0.
const tiny = 1e-20

// recent are the sources whose successors count.
func (w *workspace) recent() []source {
	const count = 48 // four half-lives of the long memory
	return w.sources[:min(len(w.sources), count)]
}

// findSeeds returns the value of the best.
func (w *workspace) findSeeds() float32 {
	w.entries = w.sum.Largest(w.entries[:0], seedCount+len(w.sources))
	w.seeds = w.seeds[:0]
	var total float32
	for _, entry := range w.entries {
		if len(w.seeds) < seedCount && !w.seen(entry.Node) {
			w.seeds = append(w.seeds, entry)
			total += entry.Value
		}
	}
	if len(w.seeds) == 0 {
		return 1
	}
	best := w.seeds[0].Value
	for i := range w.seeds {
		w.seeds[i].Value /= total
	}
	return best
}

func (w *workspace) seedRow(bottom int32) []neighbors.Entry {
	row := w.ties.Row(bottom)
	return row[:min(len(row), seedWidth)]
}

// findPeers takes the top nodes whose edges are most like the history. If the history is
// a known node's, that node is among them, and adds only to what it has seen.
func (w *workspace) findPeers() {
	var squares float64
	for _, s := range w.sources {
		squares += float64(s.weight * s.weight)
	}
	scale, view := float32(1/math.Sqrt(squares+tiny)), w.affine.Transpose()
	for _, s := range w.sources {
		w.tops.AddEdges(scale*s.weight, view, s.bottom, mostVisited)
	}
	w.tops.Multiply(w.discount[bigraph.Top])
	w.peers = w.tops.Largest(w.peers[:0], peerCount)
}

// chooseHead takes the best of the first stage, and then what is trending or popular, until
// the head is full. If repeats are learned, the history's latest edges follow.
func (w *workspace) chooseHead() {
	w.entries = w.sum.Largest(w.entries[:0], walkedCount)
	for _, entry := range w.entries {
		w.addToHead(entry.Node)
	}
	length := walkedCount + priorCount
	if w.timeline != nil {
		w.addUnseen(w.prior.Order(), length+trendCount-priorCount)
		length += trendCount
	}
	w.addUnseen(w.popular.Order(), length)
	w.fresh = len(w.head)
	if w.Repeats {
		for _, s := range w.sources[:min(len(w.sources), repeatCount)] {
			w.addToHead(s.bottom)
		}
	}
}

func (w *workspace) addToHead(bottom int32) {
	w.head = append(w.head, bottom)
	w.slots[bottom] = uint16(len(w.head))
}

// addUnseen lengthens the head from the start of an order, but not by nodes that have no edge.
func (w *workspace) addUnseen(order []int32, length int) {
	for _, bottom := range order {
		if len(w.head) >= length || w.popular.Scores[bottom] == 0 {
			return
		}
		if w.slots[bottom] == 0 && !w.seen(bottom) {
			w.addToHead(bottom)
		}
	}
}
