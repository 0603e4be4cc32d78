package graphio

import (
	"io"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

// fuzzReader holds any file to three things: no panic, a valid graph or an error of one
// line above any table of columns, and the same graph wherever the chunks are cut.
func fuzzReader(f *testing.F, base Options, seeds ...string) {
	for i, seed := range seeds {
		f.Add(seed, uint8(i))
	}
	f.Fuzz(func(t *testing.T, file string, flags uint8) {
		options := base
		options.SkipBadRows, options.Unweighted = flags&1 > 0, flags&2 > 0
		options.Header = []Choice{"", Yes, No}[flags>>2%3]
		options.Times, options.TimesIfAny = flags > 240, flags > 200
		if claimsMuch(file) {
			t.Skip("a few bytes can declare millions of nodes, which take seconds to name")
		}
		g, _, err := Decode(t.Context(), strings.NewReader(file), options)
		if err != nil {
			if message, _, _ := strings.Cut(err.Error(), "\n  column "); strings.Contains(message, "\n") {
				t.Errorf("the error has several lines: %q", err)
			}
			return
		}
		fixture.Must(bigraph.FromRows(g.TopNames(), g.BottomNames(), g.Rows()))
		got := withChunkSize(1+int(flags), func() string { return outcome(t, file, options) })
		if got != spell(g) || !utf8.ValidString(got) {
			t.Errorf("read %q whole, and %q in chunks", spell(g), got)
		}
	})
}

func claimsMuch(file string) bool {
	if !strings.ContainsAny(file, "%*") && !cell.IsInteger(file[:min(1, len(file))]) {
		return false
	}
	for digits := range strings.FieldsFuncSeq(file, cell.IsNotDigit) {
		if len(digits) > 4 && len(digits) < 10 {
			return true
		}
	}
	return false
}

func FuzzEdges(f *testing.F) {
	fuzzReader(f, none, "a x 1\nb y 2.5\n", "Title\r\n\r\n,user,item,rating,date\r\n0,\"a\"\"\",\"x\ny\",1,2001-01-01\r\n",
		"sep=;\n# user;item\na;\"\\\"x\";1.234,5\r", "top,bottom\n'=a,x\n#b,y\n", "1::2::3::978300760", "\xff\xfea\x00\t\x00x\x00",
		"id,drug,kind,gene_id,n\n1,a;b,p,NA,-1\n2,b;c,p,x,2\n", "source,target\na,x\nx,a\nb,x\nx,b\n", otuTable)
}

func FuzzAdjacencyList(f *testing.F) {
	fuzzReader(f, Options{Format: AdjacencyList}, "a x y\nb\n#c z\n", "user,items,\na,\"x,\",\n")
}

func FuzzEventLog(f *testing.F) {
	options := Options{Columns: []string{"1", "2", "3", "4"}, Where: []string{"3!=7", "4>2001-01-01"}, Net: true, Separate: ";"}
	fuzzReader(f, options, "a;b,x,2,2026-03-01 08:00:00+02\na,\"['x'; 'y']\",-1,2026-03-01T00:00:00.5Z\n", "a,x,1,13/1/2026 8:00\n")
}

func FuzzColoring(f *testing.F) {
	fuzzReader(f, Options{Sides: "coloring"}, "a,x\nx,a\nx,b\nc,y\n")
}

func FuzzBaskets(f *testing.F) {
	fuzzReader(f, Options{Format: "baskets"}, "Item 1,Item 2\np,q\nNA,p,\n")
}

func FuzzGeneSets(f *testing.F) {
	fuzzReader(f, Options{Format: "gmt"}, "s\tna\tg\th\nt\t\tg\n")
}

func FuzzXML(f *testing.F) {
	fuzzReader(f, Options{Format: GraphML}, igraphML, gexf, `<graphml><node id="a" ?></node>`, `<graphml><node/><?pi/>`)
}

func FuzzGML(f *testing.F) { fuzzReader(f, Options{Format: "gml"}, gml) }

func FuzzJSON(f *testing.F) {
	fuzzReader(f, Options{Format: "json"}, nodeLink, biom, `{"user": "a", "item": ["x", 1], "n": {"m": NaN}}`+"\n[1]\n",
		`[{"user": "a\"", "item": "x"},`+"\n"+`{"item": 2, "user": "b"}]`, `{"data": [["a", "x", 2]]}`)
}

func FuzzMatrix(f *testing.F) {
	fuzzReader(f, Options{Format: Matrix}, "Title,,\n,x,y\na,1,\nb,True,2.5\n", "1 0\n0 1\n", "x y\na 1 0\n")
}

func FuzzMatrixMarket(f *testing.F) {
	fuzzReader(f, Options{Format: MatrixMarket}, banner+"coordinate real general\n% row \"a\"\n1 2 1\n1 2 2.5\n", banner+"array real symmetric\n2 2\n0\n2\n3\n")
}

func FuzzPajek(f *testing.F) {
	fuzzReader(f, Options{Format: "pajek"}, "*Network n\n*Vertices 3 1\n1 \"a b\"\n*Edges\n1 2 2\n*Arcslist\n1 2 3\n*Matrix\n1 0\n*Vector\n*Vertices 3\n")
}

func FuzzSparseMatrix(f *testing.F) {
	f.Add("csr", uint8(2), []byte{0, 1, 2}, []byte{1, 0})
	f.Add("coo", uint8(2), []byte{0, 1}, []byte{1, 0})
	f.Fuzz(func(t *testing.T, layout string, size uint8, first, second []byte) {
		numbers := func(bytes []byte) (array []int32) {
			for _, b := range bytes {
				array = append(array, int32(int8(b)))
			}
			return array
		}
		file := sparseFile(layout, []int64{int64(int8(size)), 3}, make([]float64, len(second)),
			map[string][]int32{"indptr": numbers(first), "row": numbers(first), "indices": numbers(second), "col": numbers(second)})
		if g, summary, err := Decode(t.Context(), strings.NewReader(file), none); err == nil && g.NumEdges()+summary.Merged != len(second) {
			t.Errorf("%d entries gave %v", len(second), summary)
		}
	})
}

func FuzzParquet(f *testing.F) {
	fuzzReader(f, Options{Format: Parquet}, saved(f, "g.parquet", func(w io.Writer, format Format) error {
		return WriteGraph(f.Context(), w, format, fixture.Parse("a x; b y 2"))
	}))
}

func FuzzLabels(f *testing.F) {
	f.Add("id,title,genre\n1,\"Up, Up\",Comedy\n")
	f.Add(",id,name\n0,2,Down\n")
	g, path := fixture.Parse("a 1; a 2"), tempFile(f, "labels", "")
	f.Fuzz(func(t *testing.T, table string) {
		fixture.Must(0, os.WriteFile(path, []byte(table), 0o600))
		if labeled, _, err := Refine(t.Context(), g, Options{BottomLabels: path}); err == nil && (spell(labeled) != spell(g) || !labeled.BottomNames().Labeled()) {
			t.Errorf("labelling gave %s", spell(labeled))
		}
	})
}
