//go:build !race

package skipgram

// unsynchronized runs a function that races with others by design.
func unsynchronized(f func()) { f() }
