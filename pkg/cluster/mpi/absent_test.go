//go:build !mpi

package mpi

import (
	"fmt"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/cluster"
)

func TestSeveralProcessesAreRefused(t *testing.T) {
	for variable, refused := range map[string]bool{
		"OMPI_COMM_WORLD_SIZE": true, "PMI_SIZE": true, "SLURM_STEP_NUM_TASKS": true, "SLURM_NTASKS": false,
	} {
		t.Run(variable, func(t *testing.T) {
			t.Setenv(variable, "2")
			err := Run(t.Context(), func(cluster.Team) error { return nil })
			if strings.Contains(fmt.Sprint(err), "-tags mpi") != refused {
				t.Errorf("got %v", err)
			}
		})
	}
}
