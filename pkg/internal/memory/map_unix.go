//go:build unix

package memory

import (
	"os"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

var (
	mappingsLock sync.Mutex
	mappings     [][]byte
)

// Map returns a file's bytes, which are read as they are used, or nil if the system
// will not have it. The mapping lasts as long as the process, since any slice may point into it.
func Map(file *os.File, size int64) []byte {
	mapping, err := unix.Mmap(int(file.Fd()), 0, int(size), unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return nil
	}
	mappingsLock.Lock()
	defer mappingsLock.Unlock()
	mappings = append(mappings, mapping)
	return mapping
}

// Forget gives back the memory of bytes that lie in a mapped file, from which they
// would be read again. It leaves any other bytes alone.
func Forget(data []byte) {
	mappingsLock.Lock()
	defer mappingsLock.Unlock()
	for _, mapping := range mappings {
		at := uintptr(unsafe.Pointer(unsafe.SliceData(data))) - uintptr(unsafe.Pointer(&mapping[0]))
		if at < uintptr(len(mapping)) {
			_ = unix.Madvise(mapping[int(at)&^(hugePage-1):int(at)+len(data)], unix.MADV_DONTNEED)
		}
	}
}
