//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

func init() {
	provide(&tails, tailsAVX2, tailsAVX512)
	provide(&harvest, harvestAVX2, harvestAVX512)
	provide(&fetchRows, fetchRowsAVX2, fetchRowsAVX2)
	provide(&fetch, fetchAVX2, fetchAVX2)
	provide(&slide, slideAVX2, slideAVX512)
	if cpu.X86.HasAVX512VPOPCNTDQ {
		provide(&countBits, countBitsAVX2, countBitsAVX512)
		provide(&weighBits, weighBitsAVX2, weighBitsAVX512)
	} else {
		provide(&countBits, countBitsAVX2, countBitsAVX2)
		provide(&weighBits, weighBitsAVX2, weighBitsAVX2)
	}
}
