package gonbutil_test

import (
	"fmt"
	"math"

	"github.com/twomode-go/twomode/gonbutil"
	"github.com/twomode-go/twomode/pkg/fault"
)

func ExampleLogLog() {
	degrees := []int{1, 2, 4, 8, 16}
	gonbutil.LogLog("Degrees", "k", "P(k)").
		Points("measured", gonbutil.XY(degrees, []float64{0.6, 0.16, 0.04, 0.009, 0.002})).
		Curve("theory", func(k float64) float64 { return 6 / (math.Pi * math.Pi * k * k) }).
		Show()
	// Output: Chart: Degrees
}

func ExampleTable() {
	type network struct {
		Name       string
		Edges      int
		MeanDegree float64
	}
	gonbutil.Table("Networks", []network{{"small", 1200, 2.4}, {"large", 3_400_000, 10.0 / 3}}).Show()
	// Output:
	// Networks
	// name   edges      mean degree
	// small  1,200      2.4
	// large  3,400,000  3.333
}

func ExampleText() {
	fmt.Println(gonbutil.Text("%d edges, of mean weight %v, in %v", 1_200_000, 10.0/3, []string{"dblp", "gowalla"}))
	// Output: 1,200,000 edges, of mean weight 3.33, in dblp; gowalla
}

func ExampleClaim() {
	gonbutil.Claim("Eq. 34", "P(m) falls as a power law").Measure("tail exponent").Near(2.7, 2.27, 0.2).Show()
	// Output:
	// Eq. 34: P(m) falls as a power law
	// Paper: 2.7. Ours: 2.27 (tail exponent). Test: within 0.2 of 2.7. Verdict: not reproduced.
}

func ExampleAsParameters() {
	err := fault.Errorf("set %v, %v, %v or %v",
		fault.Setting{Option: "Format", Value: "matrix"},
		fault.Setting{Option: "Header", Value: false},
		fault.Setting{Option: "Columns", Value: []string{"user", "film"}},
		fault.Setting{Option: "SkipBadRows", Value: true})
	fmt.Println(gonbutil.AsParameters(err))
	// Output: set format = "matrix", header = "no", columns = "user,film" or skipBadRows = true
}
