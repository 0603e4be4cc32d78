package eval

import (
	"syscall"
	"time"
)

// cpuTime is the user and system time of all threads of the process so far.
func cpuTime() time.Duration {
	var created, exited, system, user syscall.Filetime
	self, _ := syscall.GetCurrentProcess() // a constant
	_ = syscall.GetProcessTimes(self, &created, &exited, &system, &user)
	ticks := func(t syscall.Filetime) int64 { return int64(t.HighDateTime)<<32 | int64(t.LowDateTime) }
	return time.Duration(ticks(system)+ticks(user)) * 100 * time.Nanosecond
}
