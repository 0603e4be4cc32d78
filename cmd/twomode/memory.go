package main

import (
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/twomode-go/twomode/internal/sysmem"
)

// A Go program cannot recover from a lack of memory, so every command is guarded from
// outside. Where the system would kill the process, watchMemory ends it first. Where an
// allocation would fail, supervise runs the command as a child and reports for it.

const (
	// heapShare is the part of the free memory at which the collector starts to work
	// harder. The rest is for gaps in the heap, which it does not count.
	heapShare = 0.8
	// fastestGrowth is the most bytes a second at which a process takes new pages.
	fastestGrowth = 16 << 30
	// reserve is the free memory at which a command is stopped: that growth over a few checks.
	reserve = 96 << 20
)

func outOfMemory(available float64) error {
	return fmt.Errorf("not enough memory: the job needs more than the %.0f MiB that it can have", available/(1<<20))
}

// guardMemory keeps garbage from filling the memory, and stops a command whose live data would.
func guardMemory(stderr *os.File) {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(min(heapInUse()+heapShare*max(0, sysmem.Free()), 1<<62)))
	}
	go func() { abandon(stderr, watchMemory(sysmem.FreePages, heapInUse), exitFailed) }()
}

// watchMemory returns once the memory is nearly used up, and mostly by this process. If
// others took it, the system is left to choose among them.
func watchMemory(free, used func() float64) error {
	atStart := free()
	least := min(reserve, atStart/8)
	for {
		left := free()
		if left < least && used() > atStart/2 {
			return outOfMemory(used() + max(0, left))
		}
		safeFor := time.Duration(min(1, (left-least)/fastestGrowth) * float64(time.Second))
		time.Sleep(max(2*time.Millisecond, safeFor))
	}
}

// heapInUse is the memory that the runtime holds and has not given back.
func heapInUse() float64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return float64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}
