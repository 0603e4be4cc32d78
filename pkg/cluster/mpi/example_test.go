package mpi_test

import (
	"context"
	"fmt"
	"log"

	"github.com/twomode-go/twomode/pkg/cluster"
	"github.com/twomode-go/twomode/pkg/cluster/mpi"
)

// Under mpirun -n 4 this would count four.
func ExampleRun() {
	err := mpi.Run(context.Background(), func(team cluster.Team) error {
		ranks := []float32{1}
		if team.Sum(ranks); team.Rank() == 0 {
			fmt.Println("ranks:", ranks[0])
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: ranks: 1
}
