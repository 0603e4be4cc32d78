package metric_test

import (
	"testing"

	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/metric"
	"github.com/twomode-go/twomode/pkg/model"
)

func BenchmarkCounts(b *testing.B) {
	for name, m := range map[string]model.Model{
		"sfsf": {N: 100_000, M: 100_000, Beta: 2, Top: model.ScaleFree(2.5, 10), Bottom: model.ScaleFree(2.5, 10)},
		"sfps": {N: 100_000, M: 100_000, Beta: 2, Top: model.ScaleFree(2.1, 11), Bottom: model.Constant(11)},
	} {
		g := fixture.Must(m.Sample(b.Context(), model.Options{Seed: 1})).Graph
		b.Run(name+"/common", func(b *testing.B) {
			for b.Loop() {
				fixture.Must(metric.CommonNeighbors(b.Context(), g, metric.Options{}))
			}
		})
		b.Run(name+"/clustering", func(b *testing.B) {
			for b.Loop() {
				fixture.Must(metric.Clustering(b.Context(), g, metric.Options{}))
			}
		})
	}
}
