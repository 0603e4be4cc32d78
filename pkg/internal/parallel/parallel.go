// Package parallel is the one parallel loop that every package shares.
//
// Chunk boundaries depend on the length and the grain alone. A loop whose
// chunks write disjoint memory, or that seeds and sums by chunk, therefore gives
// the same bytes on any number of threads.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// mostWorkers is fixed, as GOMAXPROCS can rise between the making of scratch space and its use.
var mostWorkers = max(16, runtime.NumCPU(), runtime.GOMAXPROCS(0))

// Workers is the number of threads that a loop would use now.
func Workers() int { return min(mostWorkers, runtime.GOMAXPROCS(0)) }

// PerWorker has a zero value for each worker number that a loop can pass to its body. Many may stay unused.
func PerWorker[T any]() []T { return make([]T, mostWorkers) }

// Chunks is the number of chunks that [0, n) is cut into. Chunk c starts at c*grain.
func Chunks(n, grain int) int { return (n + grain - 1) / grain }

// For calls body on each chunk [lo, hi) of [0, n), on all cores. No two calls
// that overlap in time share a worker number, so it can index scratch space.
// Once ctx is done no further chunk starts, and its error is returned.
func For(ctx context.Context, n, grain int, body func(worker, lo, hi int)) error {
	var next atomic.Int64
	drain := func(worker int) {
		for ctx.Err() == nil {
			lo := int(next.Add(1)-1) * grain
			if lo >= n {
				return
			}
			body(worker, lo, min(lo+grain, n))
		}
	}
	var helpers sync.WaitGroup
	for worker := 1; worker < min(Workers(), Chunks(n, grain)); worker++ {
		helpers.Go(func() { drain(worker) })
	}
	drain(0)
	helpers.Wait()
	return ctx.Err()
}

// Do is For for a loop too short to be worth cancelling.
func Do(n, grain int, body func(worker, lo, hi int)) {
	_ = For(context.Background(), n, grain, body)
}
