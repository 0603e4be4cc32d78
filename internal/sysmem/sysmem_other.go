//go:build !linux && !darwin

package sysmem

import "math"

// FreePages is 1 TiB where the system is not asked: only absurd jobs are refused.
func FreePages() float64 { return 1 << 40 }

// FreeAddresses is infinite.
func FreeAddresses() float64 { return math.Inf(1) }
