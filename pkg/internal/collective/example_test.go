package collective_test

import (
	"fmt"

	"github.com/twomode-go/twomode/pkg/cluster"
	"github.com/twomode-go/twomode/pkg/internal/collective"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

// The first row has as many edges as the other three.
func ExampleDivide() {
	offsets := []int64{0, 3300, 4300, 5300, 6300}
	divide := func(team cluster.Team) []int { return collective.Divide(team, offsets) }
	fmt.Println(fixture.InTeam(2, divide)[0])
	// Output: [0 1 4]
}
