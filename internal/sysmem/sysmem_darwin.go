package sysmem

import (
	"math"

	"golang.org/x/sys/unix"
)

// FreeAddresses is infinite, since macOS does not enforce limits on them.
func FreeAddresses() float64 { return math.Inf(1) }

// FreePages is all the machine's memory, since macOS swaps to make room.
func FreePages() float64 {
	bytes, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return math.Inf(1)
	}
	return float64(bytes)
}
