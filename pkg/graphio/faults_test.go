package graphio

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

// saved returns the bytes that Save puts in a file of the given name.
func saved(t testing.TB, name string, write func(io.Writer, Format) error) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := Save(path, write); err != nil {
		t.Fatal(err)
	}
	return string(fixture.Must(os.ReadFile(path)))
}

func writing(text string) func(io.Writer, Format) error {
	return func(w io.Writer, _ Format) error { _, err := io.WriteString(w, text); return err }
}

// bzipped is "a x 1\nb y 2\n". Go has no bzip2 writer.
const bzipped = "BZh91AY\x26SY\xf9c1b\x00\x00\x04Y\x80\x00\x10\x40\x000\x000\x00\x00\x60\x20\x00\x21\xa1\xa3j\x10\xc0\x86\xe1\x01\x0a\xd7\x8b\xb9\x22\x9c\x28H\x7c\xb1\x98\xb1\x00"

func TestACutOffArchiveIsAnError(t *testing.T) {
	g := fixture.Parse("a x; b y 2")
	files := map[string]string{"bzip2": bzipped, "zip": zipped("g", "a x 1\nb y 2\n")}
	for _, name := range []string{"g.tsv.gz", "g.csv.zst", "g.mtx.gz", "g.parquet", "g.xlsx"} {
		files[name] = saved(t, name, func(w io.Writer, format Format) error { return WriteGraph(t.Context(), w, format, g) })
	}
	for name, file := range files {
		check(t, readCase{name, file, none, spell(g)})
		for length := len(file) - 1; length > 0; length -= 1 + len(file)/200 {
			check(t, readCase{fmt.Sprint(name, " cut to ", length), file[:length], Options{SkipBadRows: true}, "error: "})
		}
	}
}

func TestLimits(t *testing.T) {
	check(t, []readCase{
		{"line", "a x\n" + strings.Repeat("b", scan.MaxLine+9), none, "error: bytes in a line…limit"},
		{"unpacked size", saved(t, "bomb.zst", writing("a x\n"+strings.Repeat(strings.Repeat(" ", 999)+"\n", 1<<16))), none, "error: unpacks to more"},
		{"fields", strings.Repeat("a ", scan.MaxFields+1), none, "error: line 1…limit"},
		{"a quote that never closes", "a,x\nb,\"" + strings.Repeat("c,d\n", scan.MaxSpan), none, "error: line 2…quote"},
		{"rows", banner + "coordinate pattern general\n9000000000 2 1\n1 1\n", none, "error: limit"},
		{"entries", banner + "coordinate pattern general\n2 2 900000000000000\n1 1\n", none, "error: not enough memory"},
		{"vertices", "*Vertices 9000000000 2\n", none, "error: limit"},
		{"shape", sparseFile("coo", []int64{1 << 40, 1}, nil, nil), none, "error: limit"},
	}...)
}

func TestTheFirstFaultIsReported(t *testing.T) {
	file := strings.Repeat("a x 1\r\n", 5000) + strings.Repeat("a x -1\r\n", 5000)
	for _, threads := range []int{1, 8} {
		got := fixture.WithThreads(threads, func() string { return withChunkSize(100, func() string { return outcome(t, file, none) }) })
		if !strings.HasPrefix(got, "error: line 5001:") {
			t.Errorf("%d threads: %s", threads, got)
		}
	}
}

func TestCancellingEndsAWaitOnAPipe(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = r.Close(), w.Close() }()
	ctx, cancel := context.WithCancel(t.Context())
	fixture.Must(w.WriteString("a x\n"))
	if _, _, err := Decode(ctx, r, Options{Progress: func(string, int, int) { go cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestErrorsHaveFields(t *testing.T) {
	path := tempFile(t, "g.csv", "a,x,1\nb,x,-1\n")
	_, _, err := Read(t.Context(), path, none)
	if parse, ok := errors.AsType[*ParseError](err); !ok || parse.Path != path || parse.Line != 2 {
		t.Errorf("got %#v", err)
	}
	spelled := fault.Spell(err, func(s fault.Setting) string { return "<" + s.Option + ">" })
	if !strings.HasPrefix(spelled, path+": line 2: ") || !strings.Contains(spelled, "<Where>") {
		t.Errorf("got %s", spelled)
	}
	_, _, err = Decode(t.Context(), strings.NewReader("*Vertices 9000000000 2\n"), none)
	if large, ok := errors.AsType[*fault.TooLargeError](err); !ok || large.Limit != bigraph.MaxNodes {
		t.Errorf("got %#v", err)
	}
}

func TestASmallReadForcesNoCollection(t *testing.T) {
	var file strings.Builder
	for i := range 300_000 {
		fmt.Fprintln(&file, i, i%7)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, _, err := Decode(t.Context(), strings.NewReader(file.String()), none)
	if runtime.ReadMemStats(&after); err != nil || after.NumForcedGC > before.NumForcedGC {
		t.Errorf("%d collections were forced (%v)", after.NumForcedGC-before.NumForcedGC, err)
	}
}

func TestAFileCutShortWhileItIsReadIsAnError(t *testing.T) {
	const row = "a\tx\n"
	path := tempFile(t, "g.tsv", strings.Repeat(row, 1<<18))
	cut := func(string, int, int) { _ = os.Truncate(path, int64(len(row))<<16) }
	if _, summary, err := Read(t.Context(), path, Options{Progress: cut}); !strings.Contains(fmt.Sprint(err), "cut short") {
		t.Errorf("got %v, %v", summary, err)
	}
}
