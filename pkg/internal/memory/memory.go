// Package memory refuses a job that cannot fit, and allocates the large arrays of one that can.
package memory

import (
	"errors"
	"runtime/debug"

	"github.com/twomode-go/twomode/internal/sysmem"
	"github.com/twomode-go/twomode/pkg/fault"
)

// maxUnchecked is the size in bytes up to which a request is granted without reading the
// system's files, so that small jobs do not pay for that.
const maxUnchecked = 16 << 20

// Check returns a [fault.MemoryError] if the process cannot have bytes more than it
// now uses, given the machine, its control group and its resource limits. The job is
// a phrase such as "embedding in 512 dimensions". The estimate is a float64 so that
// a product of absurd sizes cannot overflow.
func Check(job string, bytes float64) error {
	if bytes <= maxUnchecked || bytes <= sysmem.Free() {
		return nil
	}
	debug.FreeOSMemory() // the last resort before refusing: garbage may be in the way
	if free := sysmem.Free(); bytes > free {
		return &fault.MemoryError{Job: job, Need: bytes, Free: max(free, 0)}
	}
	return nil
}

// Refused reports whether err is, or wraps, a refusal by [Check].
func Refused(err error) bool {
	var refusal *fault.MemoryError
	return errors.As(err, &refusal)
}
