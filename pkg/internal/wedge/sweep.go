package wedge

import (
	"context"
	"sync"

	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/progress"
)

const (
	batchWork   = 1 << 17 // steps in a batch: few enough for its results to stay in cache
	rowOverhead = 16      // what a row costs besides its wedges
)

// A Sweep visits rows on all cores, a batch at a time, and hands over the batches
// in order. Batches depend on the graph alone, never on the number of threads.
type Sweep[Batch any] struct {
	Nodes  []int32                     // nil means all
	Gather func(batch *Batch, row Row) // runs on all cores
	Emit   func(batch *Batch) error    // runs one at a time, and empties the batch for reuse

	// Unordered gives each core one batch, emitted at the end, so that no core waits for its turn.
	Unordered bool

	Stage    string
	Progress progress.Func
}

// Run sweeps the rows of x. It stops at the first error from Emit.
func (s Sweep[Batch]) Run(ctx context.Context, x *Index) error {
	count, node := len(x.work), func(at int) int32 { return int32(at) }
	if s.Nodes != nil {
		count, node = len(s.Nodes), func(at int) int32 { return s.Nodes[at] }
	}
	starts := batches(count, func(at int) int64 { return x.work[node(at)] })
	type scratch struct {
		counter *Counter
		batch   Batch
	}
	workers, done := parallel.PerWorker[*scratch](), s.Progress.Counter(s.Stage, len(starts)-1)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	emit := func(w *scratch) {
		if w != nil && ctx.Err() == nil {
			if err := s.Emit(&w.batch); err != nil {
				stop(err)
			}
		}
	}
	turn, next := sync.NewCond(new(sync.Mutex)), 0
	_ = parallel.For(ctx, len(starts)-1, 1, func(worker, number, _ int) {
		if workers[worker] == nil {
			workers[worker] = &scratch{counter: x.Counter()}
		}
		w := workers[worker]
		for at := starts[number]; at < starts[number+1]; at++ {
			s.Gather(&w.batch, w.counter.Row(node(at)))
		}
		done.Add(1)
		if s.Unordered {
			return
		}
		turn.L.Lock()
		defer turn.L.Unlock()
		for next != number {
			turn.Wait()
		}
		emit(w)
		next++
		turn.Broadcast()
	})
	if s.Unordered {
		for _, w := range workers {
			emit(w)
		}
	}
	return context.Cause(ctx)
}

// batches cuts [0, n) into runs of about equal work, and returns their bounds.
func batches(n int, work func(at int) int64) []int {
	starts := []int{0}
	var sum int64
	for at := range n {
		sum += work(at) + rowOverhead
		if sum >= batchWork || at == n-1 {
			starts, sum = append(starts, at+1), 0
		}
	}
	return starts
}
