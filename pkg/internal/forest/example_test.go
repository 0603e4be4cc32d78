package forest_test

import (
	"fmt"

	"github.com/twomode-go/twomode/pkg/internal/forest"
)

func Example() {
	trees := forest.New(3, 2) // the bottom nodes are 3 and 4
	trees.Join(2, []int32{0})
	trees.Join(1, []int32{0})
	fmt.Println(trees.Roots())
	// Output: [0 1 1 1 4]
}
