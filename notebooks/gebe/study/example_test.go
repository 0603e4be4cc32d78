package study_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/twomode-go/twomode/notebooks/gebe/study"
	"github.com/twomode-go/twomode/pkg/eval"
)

// With next to no work allowed, only the methods that cost next to nothing run.
func ExampleStudy_Run() {
	cache, err := os.MkdirTemp("", "runs")
	if err != nil {
		log.Fatal(err)
	}
	lab := study.Study{MaxWork: 1e-9, Cache: cache}
	reports, err := lab.Run(context.Background(), study.LinkPrediction, "languages")
	_ = os.RemoveAll(cache)
	if err != nil {
		log.Fatal(err)
	}
	for _, method := range []string{"degree", "lightgcn"} {
		f := reports.Of("languages").Figure(eval.Links, eval.AUCROC, method)
		fmt.Println(f.Method, f)
	}
	// Output:
	// degree 0.800 ± 0.005
	// LightGCN –
}
