//go:build !mpi

package mpi

import (
	"fmt"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/cluster"
)

func TestSeveralProcessesAreRefused(t *testing.T) {
	t.Setenv("OMPI_COMM_WORLD_SIZE", "2")
	if err := Run(t.Context(), func(cluster.Team) error { return nil }); !strings.Contains(fmt.Sprint(err), "-tags mpi") {
		t.Errorf("got %v", err)
	}
}
