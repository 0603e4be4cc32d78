//go:build !mpi

package mpi

import (
	"context"
	"errors"

	"github.com/twomode-go/twomode/pkg/cluster"
)

// Run calls job with the team of one. Under mpirun it is an error, as each process would do the whole job.
func Run(_ context.Context, job func(cluster.Team) error) error {
	if worldSize() > 1 {
		return errors.New("this program was built without MPI: build it with -tags mpi, or run it without mpirun")
	}
	return job(cluster.Alone)
}
