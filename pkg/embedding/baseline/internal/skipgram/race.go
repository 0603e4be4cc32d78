//go:build race

package skipgram

import "sync"

var turn sync.Mutex

// unsynchronized takes turns under the race detector, so that a user's program
// is not failed for the races that lock-free SGD has by design.
func unsynchronized(f func()) {
	turn.Lock()
	defer turn.Unlock()
	f()
}
