package model_test

import (
	"fmt"
	"testing"

	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/model"
)

func scaleFree(n int, gamma, beta float64) model.Model {
	law := model.ScaleFree(gamma, 10)
	return model.Model{N: n, M: n, Top: law, Bottom: law, Beta: beta, MeanDegree: 10}
}

func BenchmarkSample(b *testing.B) {
	for _, m := range []model.Model{scaleFree(1e6, 2.5, 2), scaleFree(1e5, 2.1, 1.1), scaleFree(1e5, 3, 10), scaleFree(1e3, 2.5, 2)} {
		b.Run(fmt.Sprintf("N=%d,beta=%v", m.N, m.Beta), func(b *testing.B) {
			edges := 0
			for b.Loop() {
				edges += fixture.Must(m.Sample(b.Context(), model.Options{})).Graph.NumEdges()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(edges), "ns/edge")
		})
	}
}

func BenchmarkRandomize(b *testing.B) {
	g := fixture.Must(scaleFree(1e5, 2.1, 2).Sample(b.Context(), model.Options{})).Graph
	for b.Loop() {
		fixture.Must(model.Randomize(b.Context(), g, model.RandomizeOptions{}))
	}
}
