//go:build unix

package memory

import (
	"os"
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/twomode-go/twomode/internal/sysmem"
)

// mappings has the size of each mapped file by its address, which as an integer keeps nothing alive.
var mappings sync.Map

// collectedShare is the largest part of the free memory that a mapping may take of Go's heap.
// The collector counts it as live, and so lets as much garbage pile up beside it.
const collectedShare = 0.125

// Map returns a file's bytes, which are read as they are used, or nil if the system refuses.
//
// The file is mapped over an array in Go's heap, so the garbage collector releases it once no
// slice or string points into it. A file too large for that stays mapped until the process
// ends. Its pages belong to the file cache, and the system takes them back when it needs them.
func Map(file *os.File, size int64) []byte {
	if float64(size) <= collectedShare*sysmem.Free() {
		return mapOverHeap(file, int(size))
	}
	mapping, err := unix.Mmap(int(file.Fd()), 0, int(size), unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return nil
	}
	mappings.Store(address(mapping), uintptr(size))
	return mapping
}

func address(data []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(data))) }

func mapOverHeap(file *os.File, size int) []byte {
	// The array has room to start at a huge page, and for the rest of the file's last page.
	array := make([]byte, size+2*hugePage)
	skip := int(-address(array) % hugePage)
	mapping := array[skip:][:size:size]

	// It must be a finalizer: a cleanup runs only once the array may be in use again.
	var release func(*byte)
	release = func(first *byte) {
		start := unsafe.Add(unsafe.Pointer(first), skip)
		mappings.Delete(uintptr(start))
		if mapAt(start, size, -1, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON) != nil {
			runtime.SetFinalizer(first, release) // The heap must not get it back read-only.
		}
	}
	runtime.SetFinalizer(&array[0], release)

	if mapAt(unsafe.Pointer(&mapping[0]), size, int(file.Fd()), unix.PROT_READ, unix.MAP_SHARED) != nil {
		return nil
	}
	mappings.Store(address(mapping), uintptr(size))
	return mapping
}

// mapAt replaces the pages from start on. The system returns that address as an integer, and the
// checks of a build with -race would stop the program at a heap pointer made from one.
//
//go:nocheckptr
func mapAt(start unsafe.Pointer, size, descriptor, protection, flags int) error {
	_, err := unix.MmapPtr(descriptor, 0, start, uintptr(size), protection, flags|unix.MAP_FIXED)
	return err
}

// Forget gives back the memory of bytes that lie in a mapped file, from which they
// would be read again. It leaves any other bytes alone.
func Forget(data []byte) {
	for start, size := range mappings.Range {
		offset := address(data) - start.(uintptr)
		if len(data) > 0 && offset < size.(uintptr) {
			before := int(offset % hugePage) // The advice must start at a page.
			first := (*byte)(unsafe.Add(unsafe.Pointer(&data[0]), -before))
			_ = unix.Madvise(unsafe.Slice(first, before+len(data)), unix.MADV_DONTNEED)
		}
	}
}
