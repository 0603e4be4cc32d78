package bigraph_test

import (
	"testing"

	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

func TestCoreBySideIsThresholdingUntilNothingChanges(t *testing.T) {
	g := fixture.Skewed(200, 100, 1500, 1)
	for _, least := range [][2]int{{2, 9}, {6, 3}, {0, 12}, {50, 50}} {
		want := g
		for range g.NumTop() {
			want = want.Threshold(least[0], least[1])
		}
		if got := g.CoreBySide(least[0], least[1]); got.String() != want.String() {
			t.Errorf("the %v-core has %v, want %v", least, got, want)
		}
	}
}
