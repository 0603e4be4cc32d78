// Package memory refuses a job that cannot fit, and allocates the large arrays of one that can.
package memory

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// ErrTooLarge is wrapped by the errors of Check.
var ErrTooLarge = errors.New("not enough memory")

// small requests are granted without asking the system.
const small = 16 << 20

// Check returns an error if the process cannot have bytes more than it now uses,
// given the machine, its control group and its resource limits. The job is a
// phrase such as "embedding in 512 dimensions". The estimate is a float64 so
// that a product of absurd sizes cannot overflow.
func Check(job string, bytes float64) error {
	if bytes <= small || bytes <= available() {
		return nil
	}
	debug.FreeOSMemory() // garbage may be in the way
	if room := available(); bytes > room {
		return fmt.Errorf("%w: %s needs about %s, and %s is free", ErrTooLarge, job, size(bytes), size(max(room, 0)))
	}
	return nil
}

func size(bytes float64) string {
	if bytes < 1<<30 {
		return fmt.Sprintf("%.0f MiB", bytes/(1<<20))
	}
	return fmt.Sprintf("%.1f GiB", bytes/(1<<30))
}
