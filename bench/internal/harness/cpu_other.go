//go:build !unix

package harness

import "time"

// cpuSeconds is the clock, which a job on one thread of an idle machine keeps pace with.
func cpuSeconds() float64 { return float64(time.Now().UnixMicro()) / 1e6 }
