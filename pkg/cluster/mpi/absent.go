//go:build !mpi

package mpi

import (
	"context"
	"fmt"

	"github.com/twomode-go/twomode/pkg/cluster"
)

// Run calls job with the team of one. As one of several processes of mpirun or srun
// it is an error, since each would do the whole job.
func Run(_ context.Context, job func(cluster.Team) error) error {
	if size := launched(); size > 1 {
		return fmt.Errorf("each of %d processes would do the whole job, as this program was built without MPI: "+
			"build it with -tags mpi, or start one process", size)
	}
	return job(cluster.Alone)
}
