package tuned_test

import (
	"context"
	"fmt"
	"log"

	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/recommend/tuned"
)

func Example() {
	ctx, degrees := context.Background(), model.ScaleFree(2.7, 12)
	network, err := model.Model{N: 400, M: 400, Top: degrees, Bottom: degrees, Beta: 3}.Sample(ctx, model.Options{})
	if err != nil {
		log.Fatal(err)
	}
	scorer, err := tuned.Method{Dim: 32}.Fit(ctx, network.Graph)
	if err != nil {
		log.Fatal(err)
	}
	report := scorer.(*tuned.Scorer).Report
	fmt.Println("twice the recall of popularity:", report.Validation.Recall > 2*report.Popularity.Recall)
	// Output: twice the recall of popularity: true
}
