package dataset_test

import (
	"context"
	"fmt"
	"log"

	"github.com/twomode-go/twomode/pkg/dataset"
)

func ExampleLoad() {
	g, err := dataset.Load(context.Background(), "languages")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g)

	belgium, _ := g.TopNames().Find("Belgium")
	for i, language := range g.Neighbors(belgium) {
		if percent := g.Weights(belgium)[i]; percent > 30 {
			fmt.Println(g.BottomNames().Label(int(language)), percent)
		}
	}
	// Output:
	// 254 top nodes, 754 bottom nodes, 1588 edges
	// English 59
	// French 38
	// Dutch 55
}
