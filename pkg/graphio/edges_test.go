package graphio

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

var none Options

func TestSavedFormsGiveTheCleanGraph(t *testing.T) {
	const clean = "a\tx\t1.5\na\ty\t2\nb\tx\t3\n"
	for name, file := range map[string]string{
		"clean":                clean,
		"commas":               "a,x,1.5\na,y,2\nb,x,3",
		"semicolons":           "a;x;1,5\na;y;2\nb;x;3\n",
		"all decimal commas":   "a;x;1,5\na;y;2,0\nb;x;3,0\n",
		"spaces and commas":    "a x 1,5\na y 2,0\nb x 3,0\n",
		"quoted decimal comma": "a,x,\"1,5\"\na,y,2\nb,x,3\n",
		"aligned":              "  a   x  1.5 \n  a   y  2\n  b   x  3\n",
		"tabs and spaces":      "a\tx\t1.5\na y 2\nb\tx 3\n",
		"double colons":        "a::x::1.5::978300760\na::y::2::978300761\nb::x::3::978300762\n",
		"bars":                 "a | x | 1.5\na | y | 2\nb | x | 3\n",
		"quotes":               `"a","x","1.5"` + "\n" + `"a", "y" ,2` + "\n" + `" b ",x,3e0`,
		"CRLF":                 strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                   strings.ReplaceAll(clean, "\n", "\r"),
		"byte-order mark":      "\ufeff" + clean,
		"UTF-16":               fixture.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		"no-break spaces":      "a\u00a0,x,1.5\na,\u00a0y,2\nb,x,3\n",
		"comments":             "% bip\n#made by hand\n\na x 1.5\n# a z 9\na y 2\n\nb x 3\n#\n",
		"empty rows":           ",,\na,x,1.5\n,,\n \na,y,2\nb,x,3\n,,\n",
		"trailing delimiters":  "a,x,1.5,\na,y,2,\nb,x,3,\n",
		"empty first column":   ",user,item,rating\n,a,x,1.5\n,a,y,2\n,b,x,3\n",
		"usual header":         "user,item,rating\na,x,1.5\na,y,2\nb,x,3\n",
		"unusual header":       "wer,was,note\na,x,1.5\na,y,2\nb,x,3\n",
		"commented header":     "# item user weight\nx a 1.5\ny a 2\nx b 3\n",
		"marked header":        "#item,user,weight\nx,a,1.5\ny,a,2\nx,b,3\n",
		"typed header":         "user_id:token\titem_id:token\trating:float\n" + clean,
		"title":                "My ratings\nuser,item,rating\na,x,1.5\na,y,2\nb,x,3\n",
		"padded titles":        "\"Ratings, 2024\",,\nExported:,today,\n,,\nwer,was,note\na,x,1.5\na,y,2\nb,x,3\n",
		"title in words":       "These are my own ratings\nuser item rating\na x 1.5\na y 2\nb x 3\n",
		"title, no header":     "Ratings\n\n" + clean,
		"Excel's hint":         "sep=;\r\na;x;1,5\r\na;y;2\r\nb;x;3\r\n",
		"other order":          "Book-Rating,ISBN,User-ID\n1.5,x,a\n2,y,a\n3,x,b\n",
		"extra columns":        "id,userId,age,movieId,timestamp,rating,note\n1,a,30,x,5,1.5,\n2,a,30,y,6,2,\"so,\nso\"\n3,b,40,x,7,3,\n",
		"pandas index":         ",wer,was,note\n0,a,x,1.5\n1,a,y,2\n5,b,x,3\n",
		"pandas, no names":     ",0,1,2\n0,a,x,1.5\n1,a,y,2\n2,b,x,3\n",
		"pandas, no index":     "0,1,2\na,x,1.5\na,y,2\nb,x,3\n",
		"R row names":          "\"user\" \"item\" \"rating\"\n\"1\" \"a\" \"x\" 1.5\n\"2\" \"a\" \"y\" 2\n\"3\" \"b\" \"x\" 3\n",
		"networkx":             "a x {'weight': 1.5}\na y {'weight': 2}\nb x {'weight': 3}\n",
		"joined files":         "user,item,rating\na,x,1.5\n\ufeffuser,item,rating\na,y,2\nb,x,3\n",
	} {
		for _, size := range []int{1, 7, scan.ChunkSize} {
			if got := withChunkSize(size, func() string { return outcome(t, file, none) }); got != "a x 1.5; a y 2; b x 3" {
				t.Errorf("%s in chunks of %d: %s", name, size, got)
			}
		}
	}
}

func TestNamesStayAsTyped(t *testing.T) {
	check(t, []readCase{
		{"numbers", "007 7\n7 007\n7.0 1e3\n", none, "007 7; 7 007; 7.0 1e3"},
		{"same numbers on both sides", "1 2\n2 3\n3 1\n", none, "1 2; 2 3; 3 1"},
		{"words that may be names", "null,None\nnan,N/A\n", none, "null None; nan N/A"},
		{"spaces", "Ann Lee,New York\nBo Wu,San Jose\n", none, "Ann Lee New York; Bo Wu San Jose"},
		{"commas under tabs", "Lee, Ann\tx\nWu, Bo\ty\n", none, "Lee, Ann x; Wu, Bo y"},
		{"commas under semicolons", "Lee, Ann;x\nWu, Bo;y\n", none, "Lee, Ann x; Wu, Bo y"},
		{"doubled quotes", `a,"""x"", y"` + "\n", none, `a "x", y`},
		{"backslashed quotes", `"a";"\"x\""` + "\n", none, `a "x"`},
		{"quotes within", "\"Weird Al\" Yankovic\t12\" mix\n\"Heroes\tx\nb\ty\n", none, `"Weird Al" Yankovic 12" mix; "Heroes x; b y`},
		{"line ends", "\"a\r\nb\",x\nc,y\n", none, "a\r\nb x; c y"},
		{"hashtags", "#go,a\n#rust,b\n#go,b\n", none, "#go a; #go b; #rust b"},
		{"an apostrophe", "'=1,x\n", none, "'=1 x"},
		{"long and alike", "0123456789a x\n0123456789ab x\n0123456789ac x\n0123456789ab y\n", none, "0123456789a x; 0123456789ab x; 0123456789ab y; 0123456789ac x"},
		{"Latin-1", "caf\xe9,x\n", Options{Encoding: "latin1"}, "café x"},
		{"one edge", "a x", none, "a x"},
	}...)
}

func TestWeights(t *testing.T) {
	check(t, []readCase{
		{"repeats add up", "a x 1\na x 1\na y 5\n", none, "a x 2; a y 5"},
		{"zero is an edge", "a x 0\na y 0.0\n", none, "a x 0; a y 0"},
		{"extremes", "a x 3e38\na y 1e-45\na z 0.1234567\n", none, "a x 3e+38; a y 1e-45; a z 0.1234567"},
		{"thousands", "a;x;1.234,5\na;y;2.000\na;z;1 000\n", none, "a x 1234.5; a y 2000; a z 1000"},
		{"negative", "a x -3\nb x NaN\n", none, "error: line 1…negative"},
		{"NaN", "a x 3\nb x NaN\n", none, "error: line 2…not a number"},
		{"NaN first", "b x NaN\na x 3\n", none, "error: line 1…not a number"},
		{"NA first", "b,x,NA\na,y,3\n", none, "error: line 1…not a number"},
		{"infinite", "a x inf\n", none, "error: line 1…float32"},
		{"too large", "a x 1\nb x 1e39\n", none, "error: line 2…float32"},
		{"too small", "a x 1\nb x 1e-60\n", none, "error: line 2…float32"},
		{"sum too large", "a x 3e38\na x 3e38\n", none, `error: "a" and "x"`},
		{"money", "user,item,amount\na,x,$5\n", none, "error: line 2…Unweighted"},
		{"missing", "a,x,1\nb,x,\n", none, "error: line 2…missing"},
		{"mixed marks", "a\tx\t1.5\nb\tx\t2,5\n", none, "error: line 2…not a number"},
		{"unweighted", "a x -3\na x 2\n", Options{Unweighted: true}, "a x"},
		{"least weight", "a x 2\na x 2\na y 3\nb z 1\n", Options{MinWeight: 4, Unweighted: true}, "a x"},
		{"least weight of all", "a x 2\n", Options{MinWeight: 4}, "error: MinWeight"},
		{"Unix time", "a x 978300760\nb x 978300761000\n", none, "a x; b x"},
		{"compact dates", "a x 20240131\nb x 20240201\n", none, "a x; b x"},
		{"dates", "a x 2024-01-31\nb x 31.01.2024\n", none, "a x; b x"},
		{"time, then weight", "a x 978300760 2\nb x 978300761 3\n", none, "a x 2; b x 3"},
		{"named time", "wer,was,rated_at\na,x,5\nb,x,6\n", none, "a x; b x"},
		{"other numbers", "user,item,age\na,x,30\n", none, "a x"},
	}...)
}

func TestAmbiguityNamesTheFlagThatSettlesIt(t *testing.T) {
	for _, c := range []struct {
		file, flag string
		options    Options
		want       string
	}{
		{"1 2 3 4\n2 3\n3 1 2\n4\n", "Format…adjlist", Options{Format: AdjacencyList}, "1 2; 1 3; 1 4; 2 3; 3 2; 3 1; lone top 4"},
		{"a x y\nb y z\n", "Format…adjlist", Options{Format: AdjacencyList}, "a x; a y; b y; b z"},
		{"a,x,y\nb,y,\n", "Format…adjlist", Options{Format: AdjacencyList}, "a x; a y; b y"},
		{"1 2 3 4 5\n2 3 4 5 6\n", "Format…adjlist", Options{Columns: []string{"1", "2"}}, "1 2; 2 3"},
		{",x,y\na,1,0\nb,2,1\n", "Format…matrix", Options{Format: Matrix}, "a x; b x 2; b y"},
		{"who,x,y,z\na,1,2,3\n", "Format…matrix", Options{Format: Matrix}, "a x; a y 2; a z 3"},
		{",x,y\n0,1,0\n1,0,1\n", "Format…matrix", Options{Format: Matrix}, "0 x; 1 y"},
		{"user,7,8\na,1,0\nb,0,1\n", "Format…matrix", Options{Format: Matrix}, "a 7; b 8"},
		{"1 0 1\n0 1 0\n1 1 0\n", "Format…matrix", Options{Format: Matrix}, "1 1; 1 3; 2 2; 3 1; 3 2"},
		{"a,b;x\nc,d;y\n", "Delimiter", Options{Delimiter: ";"}, "a,b x; c,d y"},
		{"a\tx\t1,234\n", "Decimal", Options{Decimal: "."}, "a x 1234"},
		{"a;x;1.234\n", "Decimal", Options{Decimal: "point"}, "a x 1.234"},
		{"a,x\n#b,y\nc,z\n", "Comments: false", Options{Comments: No}, "a x; #b y; c z"},
		{"a,x\n#b,y\nc,z\n", "Comments: true", Options{Comments: Yes}, "a x; c z"},
		{"\"a\tx\nb\ty\nc\"\tz\n", "Quotes: false", Options{Quotes: No}, `"a x; b y; c" z`},
		{"a,7,x,2\na,7,y,3\n", "Columns", Options{Columns: []string{"1", "3"}}, "a x; a y"},
		{"wieviel,was,wer\n2,x,a\n", "Columns", Options{Columns: []string{"3", "2", "1"}}, "a x 2"},
		{"actor,year,count\na,1999,2\n", "Columns", Options{Columns: []string{"actor", "year"}}, "a 1999"},
		{"a,x\n#b,\"y\nc,z\",\n", "Comments: true", Options{Comments: Yes}, `a x; c z"`},
		{"user,artist,track\na,p,x\n", "Columns", Options{Columns: []string{"user", "track"}}, "a x"},
		{"978300760,a,x\n978300760,b,y\n", "Columns", Options{Columns: []string{"2", "3"}}, "a x; b y"},
		{"a x 1999\nb x 2004\n", "Columns", Options{Columns: []string{"1", "2", "3"}}, "a x 1999; b x 2004"},
		{"user,item,plays,rating\na,x,9,2\n", "Columns", Options{Columns: []string{"User", "item", "plays"}}, "a x 9"},
		{"a,x\ncaf\xe9,y\n", "line 2…Encoding", Options{Encoding: "windows-1252"}, "a x; café y"},
		{"a\x00,\x00x\x00", "Encoding", Options{Encoding: "utf-16le"}, "a x"},
	} {
		check(t, readCase{c.file, c.file, none, "error: " + c.flag}, readCase{c.file, c.file, c.options, c.want},
			readCase{c.file + ", skipping", c.file, Options{SkipBadRows: true}, "error: " + c.flag})
	}
}

func TestBadRows(t *testing.T) {
	for _, c := range []readCase{
		{"short", "a,x,1\n\nb,y\nc,z,1\n", none, "line 3…2 fields"},
		{"short, of names with spaces", "a,x\nb y\nc,z\n", none, "line 2…1 field"},
		{"short and first", "b\na x\nc z\n", none, "line 1"},
		{"long", "user,item\na,x\nb,y, Jr\nc,z\n", none, "line 3…3 fields"},
		{"empty name", "a,x\r,y\rc,z\r", none, "line 2…empty"},
		{"empty name first", ",y,1\na,x,1\nc,z,1\n", none, "line 1…empty"},
		{"open quote", "a,x\nb,\"y\nc,z\n", none, "line 2…quote"},
		{"after a row of two lines", "user,item,note\na,x,\"1\n2\"\nb,,\nc,z,\n", none, "line 4…empty"},
		{"long name", "a,x\n" + strings.Repeat("b", collect.MaxName+1) + ",y\nc,z\n", none, "line 2…limit"},
	} {
		check(t, readCase{c.name, c.file, none, "error: " + c.want + "…SkipBadRows"})
		g, summary, err := Decode(t.Context(), strings.NewReader(c.file), Options{SkipBadRows: true})
		if err != nil || spell(g) != "a x; c z" || summary.Skipped != 1 {
			t.Errorf("%s, skipping: %v, %v", c.name, summary, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	check(t, []readCase{
		{"empty", "", none, "error: no edges"},
		{"header alone", "user,item\n", none, "error: no edges"},
		{"one column", "a\nb\n", none, "error: line 1…Delimiter"},
		{"web page", "<!DOCTYPE html>\n<p>Not found</p>\n", none, "error: HTML"},
		{"unknown column", "user,item\na,x\n", Options{Columns: []string{"user", "film"}}, `error: "film"…"user", "item"`},
		{"column out of range", "a,x\n", Options{Columns: []string{"1", "3"}}, "error: 1 to 2"},
		{"one column twice", "a,x\n", Options{Columns: []string{"1", "1"}}, "error: twice"},
		{"unknown format", "a,x\n", Options{Format: "dot"}, "error: adjlist"},
		{"wrong format", "a,x\n", Options{Format: Parquet}, "error: not in the format"},
		{"unknown encoding", "a,x\n", Options{Encoding: "klingon"}, "error: not known"},
		{"no times", "a,x\n", Options{Times: true}, "error: no time column"},
	}...)
}

func TestHeaderChoice(t *testing.T) {
	check(t, []readCase{
		{"unusual names over text are data", "wer,was\na,x\n", none, "wer was; a x"},
		{"unless said", "wer,was\na,x\n", Options{Header: Yes}, "a x"},
		{"said, and too short", "wer,was\na,x,1\na,y,2\n", Options{Header: Yes}, "error: line 2…3 fields"},
		{"or picked", "wer,was\na,x\n", Options{Columns: []string{"was", "wer"}}, "x a"},
		{"usual names as data", "user,item\na,x\n", Options{Header: No}, "user item; a x"},
		{"numbered names are data", "node1 node2\nnode3 node2\n", none, "node1 node2; node3 node2"},
		{"text over numbers", "wer,was\n1,2\n", none, "1 2"},
		{"one odd name over numbers", "1,034545104X\n2,0155061224\n", none, "1 034545104X; 2 0155061224"},
		{"one usual name leaves the order", "paper,keyword\na,x\n", none, "a x"},
		{"a title as wide as the table", "Ratings, 2024\nuser,item\nb,y\n", none, "b y"},
		{"a title over unusual names", "Ratings\nwer,was\nb,y\n", none, "error: line 1…Header"},
		{"a header that is too short", "user,item\n1,2,3\n2,3,4\n", none, "error: line 2…3 fields"},
		{"networkx's empty dictionaries", "a x {}\n", none, "a x"},
	}...)
}

func TestTimes(t *testing.T) {
	for _, file := range []string{
		"a x 1 978307200\na y 1 978307260\n",
		"user,date,item\na,2001-01-02,x\na,2001-01-01T01:01:00+01:00,y\na,2001-01-01,x\n",
	} {
		if g, _, err := Decode(t.Context(), strings.NewReader(file), Options{Times: true}); err != nil || !slices.Equal(g.Rows().Times, []float64{978307200, 978307260}) {
			t.Errorf("%q: %v, %v", file, g, err)
		}
		if g, _, _ := Decode(t.Context(), strings.NewReader(file), none); g.Rows().Times != nil {
			t.Errorf("%q: times were read unasked", file)
		}
	}
}

func TestNamesThatLookAlikeArePointedOut(t *testing.T) {
	for file, want := range map[string]bool{"Ann\u00a0Lee,x\nAnn Lee,y\n": true, "Ann\u00a0Lee,x\nBo Wu,y\n": false} {
		if _, summary, err := Decode(t.Context(), strings.NewReader(file), none); summary.Top != 2 || strings.Contains(summary.String(), "no-break space") != want {
			t.Errorf("%q: got %v, %v", file, summary, err)
		}
	}
}

func TestSummarySaysWhatWasChosen(t *testing.T) {
	_, summary, err := Decode(t.Context(), strings.NewReader("Title\nuser;item;rating;date\na;x;1;\n# note\na;x;1;\na;y;5;\n"), none)
	const want = `1 top node, 2 bottom nodes, 2 edges; users × items; 1 repeated pair merged; ` +
		`semicolon-separated, header, ` +
		`top = "user", bottom = "item", weight = "rating", unused: "date"; 1 title row; 1 comment line`
	if summary.String() != want {
		t.Errorf("got %v, %v", summary, err)
	}
}
