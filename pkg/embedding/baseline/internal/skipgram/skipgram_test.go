package skipgram

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/twomode-go/twomode/pkg/internal/sample"
)

func ExampleAround() {
	walk := []int32{10, 11, 12, 13, 14}
	fmt.Println(Around(nil, walk, 0, 2), Around(nil, walk, 2, 2), Around(nil, walk, 3, 2))
	// Output: [11 12] [10 11 13 14] [11 12 14]
}

func TestStepLeavesOutANegativeThatWasSeen(t *testing.T) {
	m := Model{In: Zeros(1, 3), Out: Zeros(2, 3)}
	copy(m.In.Row(0), []float32{2, 4, 6})
	m.Step([]int32{0}, Targets{0, 0, 1, 0, 1, 0}, 1)
	if got, want := m.Out.Matrix().Data, []float32{1, 2, 3, -2, -4, -6}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRunTakesEveryStepAtAFallingRate(t *testing.T) {
	const steps = 5000
	var taken atomic.Int64
	err := Run(t.Context(), Schedule{Steps: steps, Rate: steps}, func(_ *sample.Source, rate float32, lo, hi int) {
		taken.Add(int64(hi - lo))
		if want := float32(steps - lo); rate < want-0.01 || rate > want+0.01 {
			t.Errorf("step %d has rate %v, want %v", lo, rate, want)
		}
	})
	if err != nil || taken.Load() != steps {
		t.Errorf("took %d steps, with error %v", taken.Load(), err)
	}
}
