//go:build !unix

package memory

import "os"

// Map returns nil, so that the file is read.
func Map(*os.File, int64) []byte { return nil }

// Forget does nothing.
func Forget([]byte) {}
