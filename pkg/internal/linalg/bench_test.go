package linalg_test

import (
	"flag"
	"testing"

	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

var graphFile = flag.String("graph", "", "the network of BenchmarkStream")

// BenchmarkBandwidth reads 1 GiB from end to end, on all cores.
func BenchmarkBandwidth(b *testing.B) {
	m := linalg.NewMatrix(1<<24, kernel.Lanes)
	linalg.Randomize(m, 1)
	b.SetBytes(4 * int64(len(m.Data)))
	for b.Loop() {
		parallel.Do(len(m.Data), 1<<20, func(_, lo, hi int) { kernel.Dot(m.Data[lo:(lo+hi)/2], m.Data[(lo+hi)/2:hi]) })
	}
}

// BenchmarkStream counts as an edge's bytes its own, and the line of the panel that
// it reads or, in the transpose, reads and writes.
func BenchmarkStream(b *testing.B) {
	if *graphFile == "" {
		b.Skip("no -graph")
	}
	g, _, err := graphio.Read(b.Context(), *graphFile, graphio.Options{})
	if err != nil {
		b.Fatal(err)
	}
	s, _ := linalg.NewStream(b.Context(), g.Rows(), g.NumBottom())
	byTop, byBottom := linalg.NewMatrix(g.NumTop(), kernel.Lanes), linalg.NewMatrix(g.NumBottom(), kernel.Lanes)
	sums := linalg.NewMatrix(g.NumBottom(), kernel.Lanes)
	linalg.Randomize(byTop, 1)
	linalg.Randomize(byBottom, 1)
	linalg.Randomize(sums, 1)
	run := func(name string, lines int, job func() error) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(4*(g.NumEdges()+len(g.Rows().Weights)) + 64*lines*g.NumEdges()))
			for b.Loop() {
				_ = job()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*g.NumEdges()), "ns/edge")
		})
	}
	run("product", 1, func() error { return s.Mul(b.Context(), byTop, byBottom) })
	run("transposed", 2, func() error { return s.TransposedMul(b.Context(), sums, byTop) })
}
