package progress_test

import (
	"fmt"

	"github.com/twomode-go/twomode/pkg/progress"
)

func Example() {
	report := progress.Func(func(stage string, done, total int) { fmt.Println(stage, done, "of", total) })
	counter := report.Counter("counting", 10)
	counter.Add(4)
	counter.Add(6)
	// Output:
	// counting 4 of 10
	// counting 10 of 10
}
