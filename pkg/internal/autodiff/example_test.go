package autodiff_test

import (
	"context"
	"fmt"
	"log"

	"github.com/twomode-go/twomode/pkg/internal/autodiff"
	"github.com/twomode-go/twomode/pkg/internal/sample"
)

// Three cases of label 1 and one of label 0 are best fitted by a chance of ¾.
func Example() {
	ctx, source := context.Background(), sample.NewSource(1, 0)
	params, tape := autodiff.NewParams(ctx, source), autodiff.NewTape(ctx, source)
	w := params.New(1, 1, 0)
	for range 200 {
		tape.Reset(true)
		logit := tape.Add(w, w)
		tape.Logistic(logit, 1, 3)
		tape.Logistic(logit, 0, 1)
		tape.Backward()
		if err := params.Adam(0.05); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Printf("%.2f\n", tape.Sigmoid(tape.Add(w, w)).At(0, 0))
	// Output: 0.75
}
