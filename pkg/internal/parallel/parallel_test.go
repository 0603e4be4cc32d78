package parallel

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"testing"
)

func TestScratchSpaceOutlastsARiseInThreads(t *testing.T) {
	const threads = 8
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	chunks := PerWorker[int]()
	runtime.GOMAXPROCS(threads)
	var all sync.WaitGroup // holds each worker to one chunk
	all.Add(threads)
	Do(threads, 1, func(worker, _, _ int) {
		chunks[worker]++
		all.Done()
		all.Wait()
	})
	for worker, count := range chunks[:threads] {
		if count != 1 {
			t.Errorf("worker %d ran %d chunks", worker, count)
		}
	}
}

func TestNoChunkStartsAfterCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := For(ctx, 10, 1, func(_, lo, _ int) { t.Errorf("chunk %d ran", lo) }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
