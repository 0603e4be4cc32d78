package graphio

import (
	"bytes"
	"encoding/csv"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
)

// property checks a property on the same cases every time, unless -rapid.seed picks others.
func property(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		fixture.Must(0, seed.Set("1"))
	}
	rapid.Check(t, holds)
}

// awkwardNames have all that a format may trip on, but for the surrounding spaces that reading drops.
var awkwardNames = rapid.Custom(func(t *rapid.T) string {
	pieces := rapid.SampledFrom([]string{
		"a", "0", "7", "é", "漢", " ", "\t", "\n", "\r", "\r\n", ",", ";", "::", "|", `"`, "'", `\`, "#", "%", "=", "-", "@",
		"<b>", "&", "NA", "NULL", "#N/A", "top", "bottom", "_x0041_", "1/2/3", "a rather long name",
	})
	return strings.TrimSpace(strings.Join(rapid.SliceOfN(pieces, 1, 4).Draw(t, "pieces"), ""))
}).Filter(func(name string) bool { return name != "" })

var awkwardGraphs = rapid.Custom(func(t *rapid.T) *bigraph.Graph {
	weights := rapid.OneOf(rapid.Just[float32](1), rapid.Float32Range(0, math.MaxFloat32/64))
	if rapid.Bool().Draw(t, "unweighted") {
		weights = rapid.Just[float32](1)
	}
	var b bigraph.Builder
	for range rapid.IntRange(1, 8).Draw(t, "edges") {
		b.AddEdge(awkwardNames.Draw(t, "top"), awkwardNames.Draw(t, "bottom"), weights.Draw(t, "weight"))
	}
	return fixture.Must(b.Graph())
})

func edgeSet(g *bigraph.Graph) map[[2]string]float32 {
	set := map[[2]string]float32{}
	for _, edge := range g.Edges() {
		set[[2]string{g.TopNames().Name(edge.Top), g.BottomNames().Name(edge.Bottom)}] = edge.Weight
	}
	return set
}

func TestGraphsReadBackEqual(t *testing.T) {
	for _, format := range []Format{TSV, CSV, MatrixMarket, Parquet, XLSX, GraphML} {
		t.Run(string(format), func(t *testing.T) {
			property(t, func(t *rapid.T) {
				g, size := awkwardGraphs.Draw(t, "graph"), rapid.IntRange(1, 100).Draw(t, "chunk size")
				var file bytes.Buffer
				fixture.Must(0, WriteGraph(t.Context(), &file, format, g))
				got := withChunkSize(size, func() any {
					back, _, err := Decode(t.Context(), bytes.NewReader(file.Bytes()), none)
					if err != nil || maps.Equal(edgeSet(back), edgeSet(g)) {
						return err
					}
					return edgeSet(back)
				})
				if got != nil {
					t.Fatalf("wrote %#v, read %#v", edgeSet(g), got)
				}
			})
		})
	}
}

func TestEncodingCSVIsReadAlike(t *testing.T) {
	property(t, func(t *rapid.T) {
		g := awkwardGraphs.Draw(t, "graph")
		var file bytes.Buffer
		w := csv.NewWriter(&file)
		w.Comma = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "delimiter")
		fixture.Must(0, w.Write([]string{"user", "item", "rating"}))
		for pair, weight := range edgeSet(g) {
			fixture.Must(0, w.Write([]string{pair[0], pair[1], fmt.Sprint(weight)}))
		}
		w.Flush()
		back, _, err := Decode(t.Context(), bytes.NewReader(file.Bytes()), Options{Comments: No, Quotes: Yes, Decimal: ".", KeepNA: true, Separate: "none", Sides: "listed"})
		if err != nil || !maps.Equal(edgeSet(back), edgeSet(g)) {
			t.Fatalf("%q gave %v, %v", &file, back, err)
		}
	})
}

func TestWeightsAreRoundedAsStrconvDoes(t *testing.T) {
	property(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[0-9]{1,5}(\.[0-9]{1,6})?`).Draw(t, "cell")
		if got, err := cell.Point.Weight([]byte(text)); got != float32(fixture.Must(strconv.ParseFloat(text, 32))) {
			t.Fatalf("%s gave %v, %v", text, got, err)
		}
	})
}

func TestAnyNumberOfThreadsNumbersNodesAsABuilderDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var b bigraph.Builder
	var file strings.Builder
	for range 60_000 {
		top, bottom, weight := fmt.Sprint("reader-", rng.IntN(1+rng.IntN(20_000))), fmt.Sprint(rng.IntN(1+rng.IntN(5000))), rng.Float32()
		b.AddEdge(top, bottom, weight)
		fmt.Fprintln(&file, top, bottom, weight)
	}
	contents := func(g *bigraph.Graph) []any {
		tops, _ := rawgraph.Packed(g.TopNames())
		bottoms, _ := rawgraph.Packed(g.BottomNames())
		return []any{tops, bottoms, g.Rows()}
	}
	for _, threads := range []int{1, 2, 8} {
		got := fixture.WithThreads(threads, func() []any {
			g, _, err := Decode(t.Context(), strings.NewReader(file.String()), none)
			return contents(fixture.Must(g, err))
		})
		if !reflect.DeepEqual(got, contents(fixture.Must(b.Graph()))) {
			t.Errorf("%d threads gave another graph", threads)
		}
	}
}
