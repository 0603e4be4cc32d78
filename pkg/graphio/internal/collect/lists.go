package collect

import (
	"context"
	"runtime/debug"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
	"github.com/twomode-go/twomode/pkg/progress"
)

// HeldEdges is the most listed edges that stay in memory: a few hundred megabytes. The
// temporary file halves the memory, and adds up to half to the time. Tests lower it.
var HeldEdges = 1 << 25

// edgeLists are the edges that have been read: in memory, or once they are many in a temporary file.
type edgeLists struct {
	edges   int
	held    []bigraph.EdgeList
	nodes   slab[int32]
	weights slab[float32]
	spill   spill
}

// Trimmed leaves out of a list the weights if all are 1, and the times if there are none.
func Trimmed(list bigraph.EdgeList) bigraph.EdgeList {
	if !slices.ContainsFunc(list.Weights, func(w float32) bool { return w != 1 }) {
		list.Weights = nil
	}
	if len(list.Times) == 0 {
		list.Times = nil
	}
	return list
}

// add keeps a copy of a list.
func (l *edgeLists) add(list bigraph.EdgeList) error {
	l.edges += len(list.Top)
	if l.edges <= HeldEdges {
		l.held = append(l.held, bigraph.EdgeList{
			Top:     l.nodes.clone(list.Top),
			Bottom:  l.nodes.clone(list.Bottom),
			Weights: l.weights.clone(list.Weights),
			Times:   slices.Clone(list.Times),
		})
		return nil
	}
	for _, earlier := range l.held {
		if err := l.spill.write(earlier); err != nil {
			return err
		}
	}
	l.held, l.nodes, l.weights = nil, slab[int32]{}, slab[float32]{}
	return l.spill.write(list)
}

// graph builds the graph of the lists, and empties them.
func (l *edgeLists) graph(
	ctx context.Context, top, bottom *bigraph.Names, report progress.Func,
) (*bigraph.Graph, error) {
	defer func() {
		l.spill.close()
		*l = edgeLists{}
	}()
	if l.spill.file == nil {
		return rawgraph.FromEdges(ctx, top, bottom, l.held...)
	}
	debug.FreeOSMemory() // The lists that were held before the spill are garbage now.
	lists := len(l.spill.lists)
	built := report.Counter("building", 3*lists) // Each list is read twice, and then the rows are sorted.
	read := func(i int, used bigraph.EdgeList) (bigraph.EdgeList, error) {
		built.Add(1)
		return l.spill.read(i, used)
	}
	return rawgraph.FromStore(ctx, top, bottom, rawgraph.EdgeStore{Lists: lists, Edges: l.edges, Read: read})
}

// A slab cuts small arrays from large ones, which take fewer page faults.
type slab[T any] struct {
	free  []T
	taken int
}

// Each large array is slabGrowth times all that has been taken, up to maxSlab elements: a few huge pages.
const (
	slabGrowth = 8
	maxSlab    = 1 << 21
)

func (s *slab[T]) clone(values []T) []T {
	n := len(values)
	if n == 0 {
		return nil
	}
	s.taken += n
	if n > len(s.free) {
		s.free = memory.Make[T](max(n, min(slabGrowth*s.taken, maxSlab)))
	}
	clone := append(s.free[:0:n], values...)
	s.free = s.free[n:]
	return clone
}
