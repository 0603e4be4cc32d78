// Package mpi makes a cluster.Team of the processes that Open MPI's mpirun started.
//
// It needs the build tag mpi, cgo, pkg-config and Open MPI's headers. Without the tag it
// is pure Go, and [Run] refuses to be one of several processes.
package mpi

import (
	"os"
	"strconv"
)

// worldSize is the number of processes that mpirun started, or 0 if it did not start this one.
func worldSize() int {
	size, _ := strconv.Atoi(os.Getenv("OMPI_COMM_WORLD_SIZE"))
	return size
}
