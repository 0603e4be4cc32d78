//go:build !linux && !darwin

package memory

// available is 1 TiB where the system is not asked: only absurd jobs are refused.
func available() float64 { return 1 << 40 }

func adviseHuge([]byte) {}
