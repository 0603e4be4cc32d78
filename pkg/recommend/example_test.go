package recommend_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/recommend"
)

func Example() {
	const shelves = "reader,book\nAnn,Dune\nAnn,Solaris\nBo,Dune\nBo,Solaris\nBo,Emma\nCy,Emma\nCy,Persuasion\n"
	ctx := context.Background()
	g, _, err := graphio.Decode(ctx, strings.NewReader(shelves), graphio.Options{})
	if err != nil {
		log.Fatal(err)
	}
	r, err := recommend.Fit(ctx, g, nil)
	if err != nil {
		log.Fatal(err)
	}
	list, err := r.ForNewcomer(ctx, recommend.Options{N: 1, Reasons: 1}, "Di", "Dune")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(list[0].Bottom, "because of", list[0].Because)
	// Output: Solaris because of [Dune]
}
