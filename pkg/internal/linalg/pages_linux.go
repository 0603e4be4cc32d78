package linalg

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for 2 MB pages under a large matrix. That saves most of
// the page faults when it is first written, and the TLB misses of a sparse product.
func preferHugePages(data []float32) {
	if len(data) < 1<<18 {
		return
	}
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&data[0])), 4*len(data))
	toPage := int(-uintptr(unsafe.Pointer(&data[0])) % uintptr(os.Getpagesize()))
	_ = unix.Madvise(bytes[toPage:], unix.MADV_HUGEPAGE) // only advice
}
