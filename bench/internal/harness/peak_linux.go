package harness

import (
	"os"
	"runtime/debug"
	"syscall"
)

func peakMB(state *os.ProcessState) float64 {
	return float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}

// forgetOwnPeak lowers this process's peak memory to what it now holds, because
// Linux starts a child's peak at its parent's.
func forgetOwnPeak() {
	debug.FreeOSMemory()
	Check(os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
}
