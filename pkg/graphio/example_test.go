package graphio_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/twomode-go/twomode/pkg/graphio"
)

func ExampleDecode() {
	const file = "Film ratings;;\nmovie;user;rating\nUp;Ann;4,5\nUp;Bo;3\nHeat;Ann;2\n"
	ctx := context.Background()
	g, summary, err := graphio.Decode(ctx, strings.NewReader(file), graphio.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(summary)
	if err := graphio.WriteGraph(ctx, os.Stdout, graphio.CSV, g); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 2 top nodes, 2 bottom nodes, 3 edges; users × movies; semicolon-separated, header, top = "user", bottom = "movie", weight = "rating"; 1 title row
	// top,bottom,weight
	// Ann,Up,4.5
	// Ann,Heat,2
	// Bo,Up,3
}

func ExampleWriteTable() {
	err := graphio.WriteTable(context.Background(), os.Stdout, graphio.CSV, []string{"name", "degree"}, func(t *graphio.Table) error {
		return t.Text("Lee, Ann").Int(2).End()
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// name,degree
	// "Lee, Ann",2
}
