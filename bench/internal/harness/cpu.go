package harness

import (
	"runtime"
	"slices"
)

// BestOnOneThread returns the least processor time of runs of job on one thread, in seconds.
// Other work on the machine disturbs that less than it does the clock.
func BestOnOneThread(runs int, job func()) float64 {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	seconds := make([]float64, runs)
	for i := range seconds {
		runtime.GC()
		start := cpuSeconds()
		job()
		seconds[i] = cpuSeconds() - start
	}
	return slices.Min(seconds)
}
