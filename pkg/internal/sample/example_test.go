package sample_test

import (
	"fmt"

	"github.com/twomode-go/twomode/pkg/internal/sample"
)

func ExampleTable() {
	table, source := sample.NewTable([]float64{1, 0, 4}), sample.NewSource(1, 0)
	shares := make([]float64, 3)
	for range 10_000 {
		shares[table.Draw(source)] += 1e-4
	}
	fmt.Printf("%.1f\n", shares)
	// Output: [0.2 0.0 0.8]
}
