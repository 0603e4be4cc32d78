package metric_test

import (
	"math"
	"testing"

	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/metric"
)

// The expected values were computed with SciPy and networkx.
func TestRealNetworksMatchTheReference(t *testing.T) {
	store := dataset.Store{Data: fixture.DataDir(t), Offline: true}
	for name, want := range map[string][9]float64{
		// components, linked pairs, those with m = 1, 2 and 3, largest m, 4-cycles, clustering top and bottom
		"condmat":   {1188, 47_594, 34_691, 7118, 2725, 37, 70_549, 0.162189493, 0.130986155},
		"dblp":      {1, 4_969_159, 4_521_347, 315_462, 74_069, 28, 1_246_137, 0.025841348, 0.052377424},
		"wikipedia": {133, 25_535_442, 17_372_515, 5_803_403, 1_471_888, 144, 19_010_830, 0.124667139, 0.046629939},
	} {
		s := fixture.Must(metric.Summarize(t.Context(), fixture.Must(store.Load(t.Context(), name)), metric.Options{}))
		d := s.Top.CommonNeighbors.AtLeast(1)
		got := [9]float64{
			float64(s.Components), float64(d.Total()), float64(d.At(1).Count), float64(d.At(2).Count), float64(d.At(3).Count),
			float64(d.Max()), s.FourCycles, math.Round(s.Top.Clustering.Mean*1e9) / 1e9, math.Round(s.Bottom.Clustering.Mean*1e9) / 1e9,
		}
		if got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
