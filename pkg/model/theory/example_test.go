package theory_test

import (
	"fmt"
	"log"

	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/model/theory"
)

func ExampleCommonNeighbors() {
	m := model.Model{N: 100_000, M: 100_000, Top: model.ScaleFree(2.1, 11), Bottom: model.Constant(11), Beta: 2}
	pair := theory.Pair{Kappa1: 100, Kappa2: 40}
	fmt.Printf("Eq. 30: %.2f\n", theory.CommonNeighbors(m, pair, 0.002))
	fmt.Printf("Eq. 51: %.2f\n", theory.PoissonCommonNeighbors(m.M, pair, 0.002))
	// Output:
	// Eq. 30: 18.92
	// Eq. 51: 18.92
}

func ExampleTable_Distance() {
	law := model.ScaleFree(2.5, 10)
	table, err := theory.NewTable(model.Model{N: 100_000, M: 100_000, Top: law, Bottom: law, Beta: 3})
	if err != nil {
		log.Fatal(err)
	}
	for _, common := range []float64{5, 20, 39} {
		estimate := table.Distance(theory.Pair{Kappa1: 100, Kappa2: 40}, common)
		fmt.Printf("%2.0f shared: %.3f rad, clamped: %v\n", common, estimate.Angle, estimate.Clamped)
	}
	// Output:
	//  5 shared: 0.054 rad, clamped: false
	// 20 shared: 0.003 rad, clamped: false
	// 39 shared: 0.000 rad, clamped: true
}
