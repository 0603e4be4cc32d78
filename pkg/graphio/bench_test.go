package graphio

import (
	"bytes"
	"io"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

func BenchmarkFormats(b *testing.B) {
	g := fixture.Blocks(50_000, 50_000, 10, 20, 1).Reweighted(func(bigraph.Edge) float32 { return 3 })
	perEdge := func(b *testing.B) { b.ReportMetric(float64(b.Elapsed())/float64(b.N*g.NumEdges()), "ns/edge") }
	for _, format := range []Format{TSV, Parquet, MatrixMarket, GraphML} {
		b.Run("write/"+string(format), func(b *testing.B) {
			for b.Loop() {
				fixture.Must(0, WriteGraph(b.Context(), io.Discard, format, g))
			}
			perEdge(b)
		})
		if format == GraphML {
			continue
		}
		b.Run("read/"+string(format), func(b *testing.B) {
			var file bytes.Buffer
			fixture.Must(0, WriteGraph(b.Context(), &file, format, g))
			for b.Loop() {
				_, _, err := Decode(b.Context(), bytes.NewReader(file.Bytes()), none)
				fixture.Must(0, err)
			}
			perEdge(b)
		})
	}
}
