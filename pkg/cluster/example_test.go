package cluster_test

import (
	"fmt"

	"github.com/twomode-go/twomode/pkg/cluster"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

// The first row has as many edges as the other three.
func ExampleDivide() {
	offsets := []int64{0, 3300, 4300, 5300, 6300}
	fmt.Println(fixture.InTeam(2, func(team cluster.Team) []int { return cluster.Divide(team, offsets) })[0])
	// Output: [0 1 4]
}
