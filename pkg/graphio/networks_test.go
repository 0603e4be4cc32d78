package graphio

import (
	"fmt"
	"io"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

// described spells out the labels and attributes of each side's first node.
func described(t *testing.T, file string, options Options) string {
	t.Helper()
	g, _, err := Decode(t.Context(), strings.NewReader(file), options)
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, names := range []*bigraph.Names{g.TopNames(), g.BottomNames()} {
		parts = append(parts, names.Label(0))
		for _, attribute := range names.Attributes() {
			parts = append(parts, attribute.Name+"="+attribute.Values[0])
		}
	}
	return strings.Join(parts, " ")
}

// graphMLOf has the key k for an attribute of nodes, and the edges in "a x; b y".
func graphMLOf(attribute string, values map[string]string, edges string) string {
	file := fmt.Appendf(nil, `<graphml><key id="k" for="node" attr.name="%s"/><graph>`, attribute)
	for _, id := range slices.Sorted(maps.Keys(values)) {
		file = fmt.Appendf(file, `<node id="%s"><data key="k">%s</data></node>`, id, values[id])
	}
	for edge := range strings.SplitSeq(edges, "; ") {
		from, to, _ := strings.Cut(edge, " ")
		file = fmt.Appendf(file, "\n"+`<edge source="%s" target="%s"/>`, from, to)
	}
	return string(file) + "</graph></graphml>"
}

func TestSidesOfOneSetOfNodes(t *testing.T) {
	kinds := func(top, bottom string) map[string]string {
		return map[string]string{"a": top, "b": top, "c": top, "x": bottom, "y": bottom}
	}
	const mixed, want = "x a; a y; b x", "a x; a y; b x; lone top c"
	check(t, []readCase{
		{"networkx", graphMLOf("bipartite", kinds("0", "1"), mixed), none, want},
		{"igraph", graphMLOf("type", kinds("false", "true"), mixed), none, want},
		{"any attribute that divides", graphMLOf("shape", kinds("box", "disk"), "a y; x a; b x"), none, want},
		{"an attribute that does not", graphMLOf("type", kinds("p", "q"), "a b; a x"), none, "a b; a x"},
		{"an edge within a side", graphMLOf("bipartite", kinds("0", "1"), mixed+"; a b"), none, `error: "a" and "b"…SkipBadRows`},
		{"that edge skipped", graphMLOf("bipartite", kinds("0", "1"), mixed+"; a b"), Options{SkipBadRows: true}, want},
		{"a named attribute", graphMLOf("t", kinds("1", "2"), mixed), Options{Sides: "t"}, want},
		{"an unknown attribute", graphMLOf("t", kinds("1", "2"), mixed), Options{Sides: "u"}, `error: which have "t"`},
		{"connected", graphMLOf("t", nil, "a x; x b; a y"), none, "a x; a y; b x"},
		{"two components", graphMLOf("t", nil, "a x; x b; c y"), none, "error: 2 components…coloring"},
		{"a triangle", graphMLOf("t", nil, "a b; b c; c a"), none, "error: not bipartite…listed"},
		{"as listed", graphMLOf("t", nil, "a b; b c; c a"), Options{Sides: "listed"}, "a b; b c; c a"},
		{"both directions", graphMLOf("t", nil, "a x; x a"), none, "a x"},
	}...)
}

const (
	igraphML = `<?xml version="1.0" encoding="ISO-8859-1"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="v_name" for="node" attr.name="name"/><key id="v_type" for="node" attr.name="type"><default>false</default></key>
<key id="v_age" for="node" attr.name="age"/><key id="w" for="edge" attr.name="weight"><default>2</default></key>
<graph><node id="n0"><data key="v_name">Zo` + "\xeb" + `</data><data key="v_age">7</data></node>
<node id="n1"><data key="v_name">x &amp; y</data><data key="v_type">true</data></node>
<node id="n2"><data key="v_name">z</data><data key="v_type">true</data></node>
<edge source="n1" target="n0"/><edge source="n0" target="n2"><data key="w">0.5</data></edge></graph></graphml>`

	gexf = `<gexf><graph><attributes class="node"><attribute id="0" title="Type"/><attribute id="1" title="organ"/></attributes>
<attributes class="edge"><attribute id="0" title="weight"/></attributes><nodes>
<node id="1" label="Gout"><attvalues><attvalue for="0" value="disease"/><attvalue for="1" value="toe"/></attvalues></node>
<node id="2" label="G"><attvalues><attvalue for="0" value="gene"/></attvalues></node>
<node id="3" label="H"><attvalues><attvalue for="0" value="gene"/></attvalues></node></nodes>
<edges><edge source="1" target="2" weight="2.0"/>
<edge source="3" target="1"><attvalues><attvalue for="0" value="3"/></attvalues></edge></edges></graph></gexf>`

	gml = `# by hand
Creator "someone"
graph [
  node [ id 0 label "Zo&#235; [a]" bipartite 0 age 7 graphics [ x 1.5 ] ]
  node [ id 1 label "x" bipartite 1 ]
  edge [ source 1 target 0 value 2.5 ]
]`

	nodeLink = `{"directed": false, "nodes": [{"id": "a", "bipartite": 0, "age": 7}, {"id": 5, "bipartite": 1}],
"links": [{"source": 5, "target": "a", "weight": 2}]}`

	biom = `{"matrix_type": "sparse", "shape": [2, 2], "data": [[0, 0, 2.0], [ 1,1,3 ], [1, 0, 0]],
"rows": [{"id": "o1", "metadata": {"taxonomy": ["k__A", "p__B"]}}, {"id": "o2", "metadata": null}],
"columns": [{"id": "s1", "metadata": {"site": "gut"}}, {"id": "s2"}]}`

	otuTable = "# Constructed from biom file\n#OTU ID\ts1\ts2\ttaxonomy\n31\t2.0\t0.0\tk__A; p__B\n32\t0.0\t3.0\tk__A\n"
)

func TestNetworkFormatsKeepAttributes(t *testing.T) {
	for _, c := range []struct{ file, edges, nodes string }{
		{igraphML, "Zoë x & y 2; Zoë z 0.5", "Zoë age=7 x & y"},
		{gexf, "1 2 2; 1 3 3", "Gout organ=toe G"},
		{gml, "Zoë [a] x 2.5", "Zoë [a] age=7 x"},
		{nodeLink, "a 5 2", "a age=7 5"},
		{biom, "o1 s1 2; o2 s2 3", "o1 taxonomy=k__A; p__B s1 site=gut"},
		{otuTable, "31 s1 2; 32 s2 3", "31 taxonomy=k__A; p__B s1"},
	} {
		check(t, readCase{c.file, c.file, none, c.edges})
		if got := described(t, c.file, none); got != c.nodes {
			t.Errorf("got %s, want %s", got, c.nodes)
		}
		for length := len(c.file) - 1; length > 40 && c.file != otuTable; length-- {
			check(t, readCase{c.file[:length], c.file[:length], Options{SkipBadRows: true}, "error: "})
		}
	}
}

func TestOurGraphMLReadsBackWhole(t *testing.T) {
	g := fixture.Parse("1 1 2; 1 2; 2 1")
	labeled := fixture.Must(g.TopNames().WithLabels([]string{"Ann", "Bo"}, bigraph.Attribute{Name: "type", Values: []string{"p", "q"}}))
	g = fixture.Must(g.Renamed(labeled, g.BottomNames()))
	file := saved(t, "g.graphml", func(w io.Writer, f Format) error { return WriteGraph(t.Context(), w, f, g) })
	if back, _, err := Decode(t.Context(), strings.NewReader(file), none); err != nil || !reflect.DeepEqual(contentOf(back), contentOf(g)) {
		t.Errorf("got %v, %v", described(t, file, none), err)
	}
}

func TestJSONRecords(t *testing.T) {
	const lines = `{"user": "a", "item": 7, "rating": 2, "text": "so\nso"}` + "\n\n" +
		`{"rating": 3, "item": "NA", "user": "b\u00e9", "text": NaN}` + "\n"
	const want = "a 7 2; bé NA 3"
	array := "[\n" + strings.Replace(lines, "\n\n", ",\n", 1) + "]"
	check(t, []readCase{
		{"lines", lines, none, want},
		{"an array", array, none, want},
		{"an array in an object", `{"count": 2, "data": ` + array + "}", none, want},
		{"an array cut off", array[:len(array)-1], Options{SkipBadRows: true}, "error: cut off"},
		{"two arrays", array + array, none, "error: one whole JSON array"},
		{"brackets in names", `[{"user": "a\\", "item": "],\"[1]"}, {"user": "[1]", "item": "x"}]`, none, `a\ ],"[1]; [1] x`},
		{"a comment above", "// by hand\n" + lines, none, "error: line 1…not valid JSON"},
		{"carriage returns", strings.ReplaceAll(lines, "\n", "\r"), none, want},
		{"a stray comma", "{\"data\": [\n{\"a\": 1},\n]}", none, "error: line 3…invalid character"},
		{"pandas, by columns", `{"user": {"0": "a"}, "item": {"0": "x"}}`, none, "error: not records…orient"},
		{"pandas, split", `{"columns": ["item", "user"], "data": [["x", "a"]]}`, none, "error: not records…orient"},
		{"one record", `{"user": "a", "item": "x"}`, none, "a x"},
		{"arrays", "[\"a\", \"x\", 2]\n[\"b\", \"x\", 3]\n", none, "a x 2; b x 3"},
		{"within objects", `{"by": {"id": 1}, "on": {"id": 2}, "n": "x"}`, Options{Columns: []string{"by.id", "on.id"}}, "1 2"},
		{"lists of names", `[{"film": "x", "actors": ["a", "b"]}, {"film": "y", "actors": ["a"]}]`, none, "a x; a y; b x"},
		{"null", lines + `{"user": null, "item": 1, "rating": 1}`, none, "error: line 4…empty"},
		{"other keys", lines + `{"p": 1}`, none, "error: line 4…empty"},
		{"a broken line", lines + `{"user": "c", "item`, none, "error: line 4…not valid JSON"},
		{"that line skipped", lines + `{"user": "c", "item`, Options{SkipBadRows: true}, want},
		{"no records", `{"a": ["x", "y"], "b": ["x"]` + "\n}", none, "error: not records"},
		{"text that starts so", "[\"a\"],x\n", Options{Format: Edges}, `["a"] x`},
	}...)
}

func TestXMLAndJSONHaveLimits(t *testing.T) {
	const laughs = `<!DOCTYPE graphml [<!ENTITY a "aaaa">]><graphml><graph><node id="&a;"/></graph></graphml>`
	long := strings.Repeat("a", scan.MaxLine+1<<17)
	check(t, []readCase{
		{"deep XML", "<graphml>" + strings.Repeat("<a>", 5000), none, "error: nesting…limit"},
		{"deep GML", strings.Repeat("graph [", 5000), none, "error: nesting…limit"},
		{"deep JSON", `{"a":` + strings.Repeat("[", 1<<21), none, "error: nesting…limit"},
		{"a deep record", strings.Repeat("[", 1<<12) + strings.Repeat("]", 1<<12), none, "error: nesting…limit"},
		{"long XML", `<graphml><node id="` + long, none, "error: bytes…limit"},
		{"long GML", `graph [ label "` + long, none, "error: bytes…limit"},
		{"a long name", graphMLOf("t", nil, "a "+long[:collect.MaxName+1]), none, "error: name…limit"},
		{"a tag that ends as an instruction", `<graphml><node id="a" ?></node></graphml>`, none, "error: ?>…not both"},
		{"entities", laughs, none, "error: entity"},
	}...)
}

func TestEvidentMatrices(t *testing.T) {
	const numbers = "a,1,0,NA,0,2\nb,0,0,3,0,0\n"
	const want = "a p; a t 2; b r 3; lone bottom q; lone bottom s"
	check(t, []readCase{
		{"five columns", "site,p,q,r,s,t\n" + numbers, none, want},
		{"with attributes", "site,habitat,year,p,q,r,s,t\na,wood,2020,1,0,NA,0,2\nb,bog,2021,0,0,3,0,0\n", none, want},
		{"with an index", ",site,p,q,r,s,t\n0,a,1,0,NA,0,2\n1,b,0,0,3,0,0\n", none, want},
		{"years", "land,2001,2002,2003,2004,2005\na,1,1,1,1,1\n", none, "a 2001; a 2002; a 2003; a 2004; a 2005"},
		{"four columns", "site,p,q,r,s\na,1,0,0,2\nb,0,3,0,0\n", none, "error: Format…matrix"},
		{"a log", "id,user,item,rating,time,n\n" + strings.ReplaceAll(numbers, "NA", "4"), none, "1 0 4; 0 0 3"},
		{"a negative cell", "site,p,q,r,s,t\na,1,0,-1,0,2\n", none, "error: line 2…Net"},
		{"NaN in SciPy", sparseFile("coo", []int64{1, 2}, []float64{math.NaN(), 2}, map[string][]int32{"row": {0, 0}, "col": {0, 1}}),
			Options{Unweighted: true}, "0 1; lone bottom 0"},
		{"NaN in MatrixMarket", banner + "array real general\n1 2\nnan\n2\n", none, "1 2 2; lone bottom 1"},
	}...)
}

func TestFormatsWithLittleToMarkThem(t *testing.T) {
	for name, c := range map[string][2]string{
		"sets.gmt": {"s\tna\tg\th\nt\t\tg\n", "s g; s h; t g"},
		"bare.mtx": {"1 2 1\n1 2\n", "1 2; lone bottom 1"},
		"one":      {"%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 7\n", "1 1 7"},
		"indented": {"  " + banner + "coordinate real general\n1 1 1\n1 1 7\n", "1 1 7"},
		"net":      {"*net n\n*vertices 2 1\n1 \"a &#34;b&#34;\"\n*edges\n1 2\n", `a "b" 2`},
	} {
		if g, _, err := Read(t.Context(), tempFile(t, name, c[0]), none); err != nil || spell(g) != c[1] {
			t.Errorf("%s: got %v, %v", name, g, err)
		}
	}
	const project = "*Network p\n*Vertices 2 1\n*Edges\n1 2\n*Network q r\n*Vertices 2 1\n*Matrix\n5\n*Network s\n*Vertices 9\n"
	check(t, []readCase{
		{"a later network", project, Options{Sheet: "q r"}, "1 2 5"},
		{"no such network", project, Options{Sheet: "z"}, `error: "p", "q r", "s"`},
		{"columns of a list", "a,x,y\n", Options{Format: AdjacencyList, Columns: []string{"1", "2"}}, "error: does not apply"},
	}...)
}

func TestUnreadFormatsAreRefusedByName(t *testing.T) {
	for file, want := range map[string]string{
		"\xd0\xcf\x11\xe0\xa1\xb1":            ".xls…save it as .xlsx",
		"\x89HDF\r\n\x1a\n":                   "HDF5…biom convert",
		"RDX3\nX\n":                           ".RData…write.csv",
		"ARROW1\x00\x00":                      "Feather…to_parquet",
		"SQLite format 3\x00":                 "SQLite…CSV",
		zipped("xl/workbook.bin", ""):         ".xlsb",
		"DL\nNR=2 NC=3\n":                     "UCINET",
		"FN Some export\nVR 1.0\nPT J\n":      "Web of Science…tab-delimited",
		"TY  - JOUR\nAU  - Lee\n":             "RIS",
		"@article{key,\n":                     "BibTeX",
		"digraph g {\n":                       "DOT",
		"<?xml version=\"1.0\"?>\n<sbml/>":    "<sbml>…GraphML",
		"version https://git-lfs.github.com/": "git lfs pull",
	} {
		check(t, readCase{want, file, none, "error: " + want})
	}
}

func TestTheLesserNumberIsOnTop(t *testing.T) {
	const file = `graph [ node [ id "a" mode 2 ] node [ id "x" mode 10 ] edge [ source "x" target "a" ] ]`
	check(t, readCase{"2 and 10", file, none, "a x"})
}
