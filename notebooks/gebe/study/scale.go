package study

import (
	_ "embed"
	"encoding/json"
)

// A LargeRun is what GEBEᵖ cost, with k = 128, on a generated network of the shape of
// one of the paper's. Times are on the clock, and memory is the peak of the process.
type LargeRun struct {
	Shape          string `table:"generated shape"`
	Top, Bottom    int
	Edges          int
	ConvertSeconds float64 `table:"text to binary (s)"`
	ConvertGB      float64 `table:"-"`
	OpenSeconds    float64 `table:"-"`
	SolverSeconds  float64 `table:"-"`
	Steps          int     // products with a block of 16 vectors
	StepSeconds    float64 `table:"a step (s)"`
	Seconds        float64 `table:"binary to model file (s)"`
	PeakGB         float64 `table:"peak (GB)"`
}

//go:embed scale.json
var largeRuns []byte

// LargeRuns returns the runs that bench/scale recorded, from the fewest edges up.
// They are too large to repeat in a notebook.
func LargeRuns() (runs []LargeRun, err error) {
	err = json.Unmarshal(largeRuns, &runs)
	return runs, err
}
