package graphio

import (
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

const eventLog = `time,user,item,event,price
2026-01-01,a,x,view,10
2026-01-02,a,x,buy,10
2026-02-01,b,x,cart,9.5
2026-03-01,b,y,view,
2026-03-02,c,y,buy,100
`

func TestWhere(t *testing.T) {
	for conditions, want := range map[string]string{
		"event=buy":            "a x; c y",
		"event != view":        "a x; b x; c y",
		"event=buy&event=cart": "a x; b x; c y",
		"event=buy&price<100":  "a x",
		"price<=10":            "a x 2; b x",
		"price>9.5":            "a x 2; c y",
		"5>=9.5":               "a x 2; b x; c y",
		"price=10.0":           "a x 2",
		"price=":               "b y",
		"time>=2026-02-01":     "b x; b y; c y",
		"time<20260201":        "a x 2",
		"event=none":           "error: no row meets",
		"colour=red":           `error: "colour"…"event"`,
		"event":                "error: is not a column, one of",
		"event>view":           "error: must compare with a number",
		"event>3":              "error: line 2…cannot be compared",
	} {
		check(t, readCase{conditions, eventLog, Options{Where: strings.Split(conditions, "&")}, want})
	}
	check(t, readCase{"no rows", "*Vertices 2 1\n*Edges\n1 2\n", Options{Where: []string{"1=1"}}, "error: Where does not apply"})
}

func TestWeighByKind(t *testing.T) {
	kinds := map[string]float64{"view": 1, "cart": 3, "buy": 5}
	columns := []string{"user", "item", "event"}
	check(t, []readCase{
		{"found", eventLog, Options{Weigh: kinds}, "a x 6; b x 3; b y; c y 5"},
		{"named", eventLog, Options{Weigh: kinds, Columns: columns}, "a x 6; b x 3; b y; c y 5"},
		{"advised", eventLog, Options{Columns: columns}, `error: line 2…Weigh…"buy=1", "cart=1", "view=1"`},
		{"one left out", eventLog, Options{Weigh: map[string]float64{"view": 1}}, `error: line 3…no weight for "buy"`},
		{"refunds", "user,item,event\na,x,buy\na,y,buy\na,x,refund\n",
			Options{Weigh: map[string]float64{"buy": 1, "refund": -1}, Net: true}, "a y"},
		{"votes", ",b1,b2\nann,y,n\nbo,?,y\n", Options{Format: Matrix, Weigh: map[string]float64{"y": 1, "n": 0}}, "ann b1; bo b2"},
	}...)
}

func TestReturnsAreNettedAcrossFiles(t *testing.T) {
	paths := []string{tempFile(t, "sold", "a,x,0.3\nb,x,2\n"), tempFile(t, "back", "top,bottom,weight\na,x,-0.1\na,x,-0.2\nb,x,-1\n")}
	if g, summary, err := ReadAll(t.Context(), paths, Options{Net: true}); err != nil || spell(g) != "b x" {
		t.Errorf("got %v, %v", summary, err)
	}
}

func TestReturnsFollowTheirPairs(t *testing.T) {
	check(t, []readCase{
		{"escaped name", "top,bottom,weight\n'=a,x,3\nb,x,1\n'=a,x,-1\n", Options{Net: true}, "=a x 2; b x"},
		{"coloring", "a,x,3\nx,a,-1\n", Options{Net: true, Sides: "coloring"}, "error: Net…cannot be combined…Sides"},
	}...)
}

func TestDroppedRowsAreCountedByCause(t *testing.T) {
	const file = "user,item,rating,ok\na,x,1,y\n,x,1,y\nNULL,x,1,y\nb,x,-1,y\nb,y,NA,y\nb\nc,x,1,n\n"
	_, summary, err := Decode(t.Context(), strings.NewReader(file), Options{SkipBadRows: true, Where: []string{"ok=y"}})
	want := map[string]int{"a missing name": 2, "a negative weight": 1, "a missing weight": 1, "the wrong number of fields": 1}
	if err != nil || summary.Skipped != 5 || !maps.Equal(summary.Causes, want) || summary.Excluded["ok=y"] != 1 {
		t.Errorf("got %v, %v", summary, err)
	}
}

func TestTimesAsProgramsWriteThem(t *testing.T) {
	const march = 1772323200 // 2026-03-01 in UTC
	for text, want := range map[string]float64{
		"2026-03-01 02:00:00+02":       march,
		"2026-03-01 05:30:00.25+05:30": march + 0.25,
		"2026-03-01 00:00:00.5 UTC":    march + 0.5,
		"2026-03-01T00:00:00Z":         march,
		"2026-02-28 19:00:00 -0500":    march,
		"2026/03/01 00:01":             march + 60,
		"2026-03":                      march,
		"20260301":                     march,
		"20260301000001":               march + 1,
		"1772323200":                   march,
		"1772323200.0":                 march,
		"1772323200500":                march + 0.5,
		"1772323200000000":             march,
		"1772323200000000000":          march,
		"2/28/2026 23:00":              march - 3600,
		"28.02.2026":                   march - 86400,
		"12":                           12,
	} {
		g, _, err := Decode(t.Context(), strings.NewReader("user,item,time\na,x,"+text+"\n"), Options{Times: true})
		if err != nil || g.Rows().Times[0] != want {
			t.Errorf("%s: got %v, %v", text, g, err)
		}
	}
	check(t, readCase{"cut off", "user,item,time\na,x,2026-03-1\n", Options{Times: true}, "error: line 2"})
	check(t, readCase{"day or month", "user,item,time\na,x,1/2/2026\n", Options{Times: true}, "error: line 2…one reading"})
}

func TestTimesIfAny(t *testing.T) {
	for file, want := range map[string]bool{
		"user,item,time\na,x,5\n": true, "user,item\na,x\n": false, "user,item,time\na,x,5\nb,x,soon\n": false,
	} {
		g, _, err := Decode(t.Context(), strings.NewReader(file), Options{TimesIfAny: true})
		if err != nil || (g.Rows().Times != nil) != want {
			t.Errorf("%q: got %v, %v", file, g, err)
		}
	}
	paths := []string{tempFile(t, "timed", "user,item,time\na,x,5\n"), tempFile(t, "not", "user,item\nb,x\n")}
	if g, _, err := ReadAll(t.Context(), paths, Options{TimesIfAny: true}); err != nil || spell(g) != "a x; b x" {
		t.Errorf("files with and without times: got %v, %v", g, err)
	}
}

func TestAWholeNumberMatchesItsFloatInLabels(t *testing.T) {
	for edges, labels := range map[string]string{"a,17850.0\n": "17850,Ann\n", "a,17850\n": "17850.0,Ann\n"} {
		g, _, err := Decode(t.Context(), strings.NewReader(edges), Options{BottomLabels: tempFile(t, "labels", labels)})
		if err != nil || g.BottomNames().Label(0) != "Ann" {
			t.Errorf("%q: got %v, %v", edges, g, err)
		}
	}
}

func TestSidesAreNamedByTheFile(t *testing.T) {
	for file, want := range map[string][2]string{gexf: {"diseases", "genes"}, biom: {"observations", "samples"}} {
		if _, summary, err := Decode(t.Context(), strings.NewReader(file), none); summary.Nouns != want {
			t.Errorf("got %v, %v, want %v", summary.Nouns, err, want)
		}
	}
	for header, want := range map[string][2]string{
		"userId,movieId": {"users", "movies"}, "Country,Company Name": {"countries", "companies"},
		"person,plant_species": {"people", "plant species"}, "top,bottom": {}, "Source,Target": {}, "V1,SPP_NAME": {},
	} {
		_, summary, err := Decode(t.Context(), strings.NewReader(header+"\na,x\n"), Options{Header: Yes})
		if err != nil || summary.Nouns != want {
			t.Errorf("%s: got %v, %v", header, summary.Nouns, err)
		}
	}
}

func TestRepeatsWithTimesAreWrittenAsTheyWereLogged(t *testing.T) {
	const log = "top\tbottom\ttime\na\tx\t5\na\tx\t9\nb\tx\t7\n"
	g, _, err := Decode(t.Context(), strings.NewReader(log), Options{Times: true})
	fixture.Must(g, err)
	if got := saved(t, "g.tsv", func(w io.Writer, f Format) error { return WriteGraph(t.Context(), w, f, g) }); got != log {
		t.Errorf("got %q", got)
	}
}

func TestNaNMeetsNoOrdering(t *testing.T) {
	const file = "user,item,rating\na,x,5\nb,x,nan\nc,x,1\n"
	where := func(condition string) Options { return Options{Where: []string{condition}, Unweighted: true} }
	check(t, []readCase{
		{"at least", file, where("rating>=4"), "a x"},
		{"less", file, where("rating<4"), "c x"},
		{"as the bound", file, where("rating>nan"), "error: must compare with a number"},
	}...)
}

func TestColoringKeepsTheEventsOfRepeatedPairs(t *testing.T) {
	const file = "source,target,time\na,x,1\na,x,5\nb,x,2\ny,b,3\n"
	g, summary, err := Decode(t.Context(), strings.NewReader(file), Options{Sides: "coloring", Times: true})
	if err != nil {
		t.Fatal(err)
	}
	if spell(g) != "a x 2; b y; b x" || summary.Merged != 1 {
		t.Errorf("got %s: %v", spell(g), summary)
	}
	if times := g.Events().Times; !slices.Equal(times, []float64{1, 5, 3, 2}) {
		t.Errorf("the events have the times %v", times)
	}
}
