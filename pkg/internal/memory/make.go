package memory

import "unsafe"

const hugePage = 2 << 20

// Make is make([]T, n) for a large array of numbers. It asks for 2 MiB pages, which
// spare most page faults and, where access is random, most address translations.
func Make[T any](n int) []T {
	size := int(unsafe.Sizeof(*new(T)))
	if n*size < hugePage/2 {
		return make([]T, n)
	}
	// Whole pages are cut from a larger array, whose untouched ends cost nothing.
	whole := (n*size + hugePage - 1) &^ (hugePage - 1)
	array := make([]T, (whole+hugePage)/size+1)
	start := unsafe.Pointer(&array[0])
	skip := int(-uintptr(start) % hugePage)
	adviseHuge(unsafe.Slice((*byte)(unsafe.Add(start, skip)), whole))
	return array[skip/size:][:n:n]
}
