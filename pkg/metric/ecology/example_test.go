package ecology_test

import (
	"fmt"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/metric/ecology"
)

// Each plant's visitors are among those of the plant before it.
func ExampleNODF() {
	var b bigraph.Builder
	for i, plant := range []string{"carrot", "clover", "orchid"} {
		for _, insect := range []string{"bee", "fly", "beetle"}[:3-i] {
			b.AddEdge(plant, insect, 1)
		}
	}
	web, _ := b.Graph()
	fmt.Printf("NODF %.0f, connectance %.2f\n", ecology.NODF(web), ecology.Connectance(web))
	// Output: NODF 100, connectance 0.67
}
