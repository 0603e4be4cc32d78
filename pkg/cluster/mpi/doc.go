// Package mpi makes a cluster.Team of the processes that Open MPI's mpirun started.
//
// It needs the build tag mpi, cgo, pkg-config and Open MPI's headers. Without the tag it
// is pure Go, and [Run] refuses to be one of several processes.
package mpi

import (
	"os"
	"strconv"
)

// launched is the number of processes that a launcher started together with this one, or 0 if none did.
func launched() int {
	if os.Getenv("SLURM_PTY_PORT") != "" && os.Getenv("OMPI_COMM_WORLD_SIZE") == "" {
		return 0 // a shell under srun --pty, which runs only its first task
	}
	// Those of Open MPI, of MPICH and Intel MPI, and of srun. SLURM_NTASKS would not do,
	// as a batch script has it too.
	for _, variable := range []string{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"} {
		if size, err := strconv.Atoi(os.Getenv(variable)); err == nil {
			return size
		}
	}
	return 0
}
