package method_test

import (
	"fmt"

	"github.com/twomode-go/twomode/pkg/method"
)

func Example() {
	m, err := method.New("lightgcn", method.Options{Dim: 64})
	fmt.Printf("%T, %v\n", m, err)
	fmt.Println(len(method.Names()), "methods, from", method.Names()[0])
	// Output:
	// baseline.LightGCN, <nil>
	// 27 methods, from gebep
}
