package dataset

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"reflect"
	"testing"
	"testing/fstest"

	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

// rFile serializes words, each an int, a float64 or a string, as R's save does.
func rFile(words ...any) *fstest.MapFile {
	data := []byte("RDX2\nX\n")
	for _, word := range append([]any{2, 0x40500, 0x20300}, words...) {
		switch word := word.(type) {
		case int:
			data = binary.BigEndian.AppendUint32(data, uint32(word))
		case string:
			data = binary.BigEndian.AppendUint32(data, 9)
			data = append(binary.BigEndian.AppendUint32(data, uint32(len(word))), word...)
		default:
			data = fixture.Must(binary.Append(data, binary.BigEndian, word))
		}
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	fixture.Must(w.Write(data))
	w.Close()
	return &fstest.MapFile{Data: packed.Bytes()}
}

func TestAWebReadsAlikeFromRDataAndCSV(t *testing.T) {
	const named, withAttributes = 1 << 10, 1 << 9
	matrix := []any{
		named | 2, 1, "web", withAttributes | 14, 4, 3.0, 0.0, 1.0, 7.0,
		named | 2, 1, "dim", 13, 2, 2, 2,
		named | 2, 1, "dimnames", 19, 2, 16, 2, "rose", "lily", 16, 2, "bee", "fly", 254,
		254,
	}
	dir := fstest.MapFS{
		"a.rda": rFile(matrix...), "cut.rda": rFile(matrix[:20]...),
		"b.csv": {Data: []byte("\"\",bee,fly\nrose,3,1\nlily,0,7\n")},
	}
	a, b := fixture.Must(parseWeb(t.Context(), dir, "a")), fixture.Must(parseWeb(t.Context(), dir, "b"))
	if !reflect.DeepEqual(a.Rows(), b.Rows()) || a.TopNames().Name(1) != "lily" || a.BottomNames().Name(1) != "fly" {
		t.Errorf("got %+v from R's file and %+v from CSV", a.Rows(), b.Rows())
	}
	if _, err := parseWeb(t.Context(), dir, "cut"); err == nil {
		t.Error("a file that is cut short was read")
	}
}

func TestRPackagesHaveTheirListedSizes(t *testing.T) {
	store := Store{Data: fixture.DataDir(t), Offline: true}
	for _, e := range []entry{pollinationWebs, worldTrade} {
		g := fixture.Must(store.Load(t.Context(), e.Name))
		if g.NumTop() != e.Top || g.NumBottom() != e.Bottom || g.NumEdges() != e.Edges {
			t.Errorf("%s has %v", e.Name, g)
		}
	}
	if g := fixture.Must(store.Load(t.Context(), "pollination-webs/Safariland")); g.NumEdges() != 39 {
		t.Errorf("Safariland has %v", g)
	}
	if _, err := store.Load(t.Context(), "pollination-webs/../dblp"); err == nil {
		t.Error("a part that is not listed was loaded")
	}
}
