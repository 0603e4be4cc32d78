package ecology

// A heap is a binary heap of a fixed number of items, whose first item can be replaced.
type heap[T any] struct {
	items  []T
	before func(a, b T) bool
}

// newHeap takes over the items.
func newHeap[T any](items []T, before func(a, b T) bool) heap[T] {
	h := heap[T]{items, before}
	for at := len(items)/2 - 1; at >= 0; at-- {
		h.sink(at)
	}
	return h
}

func (h heap[T]) first() T { return h.items[0] }

func (h heap[T]) replaceFirst(item T) {
	h.items[0] = item
	h.sink(0)
}

func (h heap[T]) sink(at int) {
	for {
		best := at
		for child := 2*at + 1; child < min(2*at+3, len(h.items)); child++ {
			if h.before(h.items[child], h.items[best]) {
				best = child
			}
		}
		if best == at {
			return
		}
		h.items[at], h.items[best] = h.items[best], h.items[at]
		at = best
	}
}
