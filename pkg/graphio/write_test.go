package graphio

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

func TestPythonReadsOurFilesAndWeReadItsOwn(t *testing.T) {
	python := os.Getenv("PYTHON")
	if python == "" {
		t.Skip("set PYTHON to an interpreter with pandas, pyarrow, openpyxl, SciPy and networkx to run this test")
	}
	tops := []string{"007", "7", "NA", "=1+1", `<b a="1">&amp;`, "tab\tand\nline", "#漢, 'é'"}
	bottoms := []string{"7", "x", "unused"}
	var b bigraph.Builder
	var edges, pairs, rows [][]any
	vectors := linalg.NewMatrix(len(tops), 2)
	for i, top := range tops {
		weight := []float32{0, 0.1, 3e38, 1e-30, 1, 2, 16777216}[i]
		b.AddEdge(top, bottoms[i%2], weight)
		copy(vectors.Row(i), []float32{-weight, float32(i) / 3})
		edges, rows = append(edges, []any{top, bottoms[i%2], weight}), append(rows, []any{top, -weight, float32(i) / 3})
		if i > 0 {
			pairs = append(pairs, []any{tops[i-1], top, float64(i) / 7})
		}
	}
	b.AddNode(bigraph.Bottom, "unused")
	g, ctx, folder := fixture.Must(b.Graph()), t.Context(), t.TempDir()
	chain := func(emit func(int, int, float64) error) (err error) {
		for i := 1; i < len(tops); i++ {
			err = cmp.Or(err, emit(i-1, i, float64(i)/7))
		}
		return err
	}
	save := func(name string, write func(io.Writer, Format) error) {
		fixture.Must(0, Save(filepath.Join(folder, name), write))
	}
	for _, kind := range []string{"tsv", "csv", "tsv.gz", "parquet", "xlsx", "mtx", "graphml"} {
		save("graph."+kind, func(w io.Writer, f Format) error { return WriteGraph(ctx, w, f, g) })
		save("pairs."+kind, func(w io.Writer, f Format) error { return WriteProjection(ctx, w, f, g.TopNames(), chain) })
		if FormatOf("." + kind).IsTable() {
			save("vectors."+kind, func(w io.Writer, f Format) error { return WriteVectors(ctx, w, f, g.TopNames(), vectors) })
		}
	}
	save("plain.vec", func(w io.Writer, f Format) error {
		return WriteVectors(ctx, w, f, bigraph.Numbered("n", len(tops)), vectors)
	})
	save("expected.txt", writing(string(fixture.Must(json.Marshal(map[string]any{"tops": tops, "bottoms": bottoms, "edges": edges, "pairs": pairs, "vectors": rows})))))

	if output, err := exec.CommandContext(ctx, python, "testdata/peers.py", folder).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for _, file := range fixture.Must(os.ReadDir(filepath.Join(folder, "theirs"))) {
		timed := !strings.HasSuffix(file.Name(), ".npz")
		got, _, err := Read(ctx, filepath.Join(folder, "theirs", file.Name()), Options{Times: timed})
		if err != nil || !maps.Equal(edgeSet(got), edgeSet(fixture.Parse("0 1 2.5; 1 0"))) || timed && got.Rows().Times[0] != 978307200 {
			t.Errorf("%s: got %v, %v", file.Name(), got, err)
		}
	}
}

func TestFormulasAreDisarmedInCSVAlone(t *testing.T) {
	fill := func(rows *Table) error {
		return rows.Text("=1+1").Text("@a").Text("-1.5").Text("'+a").Float(-2).End()
	}
	for format, want := range map[Format]string{CSV: "'=1+1,'@a,-1.5,''+a,-2\n", TSV: "=1+1\t@a\t-1.5\t'+a\t-2\n"} {
		var file strings.Builder
		if err := WriteTable(t.Context(), &file, format, strings.Split("abcde", ""), fill); !strings.HasSuffix(file.String(), want) {
			t.Errorf("got %q, %v, want %q", &file, err, want)
		}
	}
}

func TestWhatAFormatCannotHoldIsRefused(t *testing.T) {
	ctx, vectors := t.Context(), linalg.NewMatrix(1, 2)
	mixed := func(rows *Table) error { return cmp.Or(rows.Int(1).End(), rows.Text("a").End()) }
	for want, err := range map[string]error{
		"XML cannot hold":          WriteGraph(ctx, io.Discard, GraphML, fixture.Parse("a\x01 x")),
		"a cell cannot hold":       WriteGraph(ctx, io.Discard, XLSX, fixture.Parse("a\x01 x")),
		"cannot be written as npz": WriteGraph(ctx, io.Discard, FormatOf("G.NPZ"), fixture.Parse("a x")),
		"the space in the name":    WriteVectors(ctx, io.Discard, Word2Vec, bigraph.Numbered("a b", 1), vectors),
		"1 vectors for 2 names":    WriteVectors(ctx, io.Discard, TSV, bigraph.Numbered("", 2), vectors),
		"1 cells for 2 columns":    WriteTable(ctx, io.Discard, TSV, []string{"a", "b"}, mixed),
		"was not ended":            WriteTable(ctx, io.Discard, TSV, []string{"a"}, func(rows *Table) error { rows.Int(1); return nil }),
		"cells of the types":       WriteTable(ctx, io.Discard, Parquet, []string{"a"}, mixed),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWritersStopWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, format := range []Format{TSV, Parquet, XLSX, MatrixMarket, GraphML} {
		if err := WriteGraph(ctx, io.Discard, format, fixture.Parse("a x")); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}

func TestGraphMLCarriesLabels(t *testing.T) {
	g := fixture.Parse("a x")
	bottom := fixture.Must(g.BottomNames().WithLabels([]string{"<Up>"}, bigraph.Attribute{Name: "type", Values: []string{"Comedy"}}))
	var file strings.Builder
	fixture.Must(0, WriteGraph(t.Context(), &file, GraphML, fixture.Must(g.Renamed(g.TopNames(), bottom))))
	for _, want := range []string{`"label">&lt;Up&gt;<`, `id="a0" for="node" attr.name="type_attribute"`, `"a0">Comedy<`, `source="a" target="x"`} {
		if !strings.Contains(file.String(), want) {
			t.Errorf("no %s in\n%s", want, &file)
		}
	}
}

func TestTablesOfManyBlocksKeepTheirOrder(t *testing.T) {
	g := fixture.Skewed(40_000, 30_000, 1<<20, 1).Reweighted(func(edge bigraph.Edge) float32 { return float32(edge.Bottom) / 7 })
	for _, format := range []Format{TSV, Parquet, MatrixMarket} {
		written := func(threads int) string {
			return fixture.WithThreads(threads, func() string {
				return saved(t, "g."+string(format), func(w io.Writer, format Format) error { return WriteGraph(t.Context(), w, format, g) })
			})
		}
		file := written(4)
		back, _, err := Decode(t.Context(), strings.NewReader(file), none)
		if err != nil || back.NumEdges() != g.NumEdges() || file != written(1) {
			t.Fatalf("%s: got %v, %v, or other bytes on one thread", format, back, err)
		}
		for _, edge := range back.Edges() {
			bottom, _ := g.BottomNames().Index(back.BottomNames().Name(edge.Bottom))
			top, _ := g.TopNames().Index(back.TopNames().Name(edge.Top))
			if weight, found := g.Weight(top, bottom); !found || weight != edge.Weight {
				t.Fatalf("%s: %v was not written", format, edge)
			}
		}
	}
}

// A fullDisk takes so many bytes.
type fullDisk struct{ room int }

func (d *fullDisk) Write(p []byte) (int, error) {
	if d.room -= len(p); d.room < 0 {
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}

func TestAFailedWriteEndsAnEndlessTable(t *testing.T) {
	err := WriteTable(t.Context(), &fullDisk{1 << 20}, TSV, []string{"a"}, func(rows *Table) (err error) {
		for err == nil {
			err = rows.Text("row").End()
		}
		return err
	})
	if !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v", err)
	}
}

func TestTheEscapeInCSVNeverMergesNames(t *testing.T) {
	check(t, []readCase{
		{"ours", "top,bottom\n'=x,p\n''=x,p\n'a,p\n", none, "=x p; '=x p; 'a p"},
		{"someone else's", "top,bottom\n'=x,p\n=x,p\n", none, "'=x p; =x p"},
		{"TSV", "top\tbottom\n'=x\tp\n", none, "'=x p"},
	}...)
}
