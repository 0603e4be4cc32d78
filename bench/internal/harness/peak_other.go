//go:build !linux

package harness

import "os"

func peakMB(*os.ProcessState) float64 { return 0 }

func forgetOwnPeak() {}
