//go:build !linux

package main

import "os"

// supervise calls work. Only Linux has the resource limits that call for a supervisor.
func supervise(work func(stderr *os.File) int) int { return work(os.Stderr) }
