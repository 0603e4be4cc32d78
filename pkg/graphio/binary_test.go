package graphio

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/cluster"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/native"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/internal/npz"
)

func lower[T any](t *testing.T, limit *T, value T) {
	t.Helper()
	old := *limit
	*limit = value
	t.Cleanup(func() { *limit = old })
}

func saveBinary(t *testing.T, g *bigraph.Graph) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "g.bigraph")
	if err := Save(path, func(w io.Writer, format Format) error { return WriteGraph(t.Context(), w, format, g) }); err != nil {
		t.Fatal(err)
	}
	return path
}

func contentOf(g *bigraph.Graph) (content []any) {
	for _, names := range []*bigraph.Names{g.TopNames(), g.BottomNames()} {
		for node := range names.Len() {
			content = append(content, names.Name(node), names.Label(node))
		}
		content = append(content, names.Attributes(), names.Noun())
	}
	return append(content, g.Rows(), g.Events())
}

// timedText lists pairs in no order, with repeats, and with weights of 1 for a long while.
func timedText() string {
	rng, text := rand.New(rand.NewPCG(1, 1)), []byte("user\titem\tweight\ttime\n")
	for i := range 40_000 {
		text = fmt.Appendf(text, "u%d\ti%d\t%d\t%d\n", rng.IntN(900), rng.IntN(300), 1+i/20_000*rng.IntN(4), rng.IntN(1e6))
	}
	return string(text)
}

func TestBinaryFileKeepsEverything(t *testing.T) {
	graphs := fixture.Awkward()
	timed, _, _ := Decode(t.Context(), strings.NewReader(timedText()), Options{Times: true})
	g := fixture.Parse("a x 2; b x")
	labeled, _ := g.TopNames().WithLabels([]string{"Ann", "Bo"}, bigraph.Attribute{Name: "age", Values: []string{"7", ""}})
	graphs["timed"], graphs["several blocks"] = timed, fixture.Skewed(3000, 3000, 200_000, 1)
	graphs["labeled"], _ = g.Renamed(labeled.WithNoun("users"), g.BottomNames())
	for _, size := range []int64{1 << 40, 0} {
		lower(t, &native.MappedSize, size)
		for name, want := range graphs {
			got, _, err := Read(t.Context(), saveBinary(t, want), Options{Times: want == timed})
			if err != nil || !reflect.DeepEqual(contentOf(got), contentOf(want)) {
				t.Errorf("%s, mapped from %d bytes: it differs (%v)", name, size, err)
			}
		}
	}
	both, summary, err := ReadAll(t.Context(), []string{saveBinary(t, g), saveBinary(t, fixture.Parse("a x; c y"))}, Options{})
	if err != nil || both.TotalWeight() != 5 || summary.Merged != 1 {
		t.Errorf("two files give %v, %v", summary, err)
	}
}

// awaitMappings collects garbage until a file is mapped so many times, and fails if that does not happen.
func awaitMappings(t *testing.T, path string, want int) {
	t.Helper()
	var got int
	for range 100 {
		runtime.GC()
		maps, err := os.ReadFile("/proc/self/maps")
		if err != nil {
			t.Skip(err)
		}
		if got = bytes.Count(maps, []byte(path)); got == want {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatalf("the file is mapped %d times, want %d", got, want)
}

func TestAMappingLastsAsLongAsAnySliceOfIt(t *testing.T) {
	lower(t, &native.MappedSize, 0)
	want := fixture.Blocks(1000, 4000, 1, 60, 1)
	path := saveBinary(t, want)
	var row []int32
	var name string
	for i := range 20 {
		g, _, err := Read(t.Context(), path, Options{})
		fixture.Must(g, err)
		if i == 0 {
			row = g.Neighbors(7)
		} else {
			name = g.TopNames().Name(7)
		}
	}
	awaitMappings(t, path, 2)
	if !slices.Equal(row, want.Neighbors(7)) || name != want.TopNames().Name(7) {
		t.Errorf("without their graphs, the row is %v and the name %q", row, name)
	}
	awaitMappings(t, path, 0)
	runtime.GC()
	for range 20 { // The heap has its memory back, and can write to it.
		clear(slices.Repeat([]byte{1}, 5<<20))
	}
}

func TestNoDamageToABinaryFileGoesUnseen(t *testing.T) {
	lower(t, &native.MappedSize, 0)
	want := fixture.Parse("a x 2; a y; b x 3; c z")
	file, _ := os.ReadFile(saveBinary(t, want))
	folder := t.TempDir()
	for at := 4; at < len(file); at += 3 {
		flipped := bytes.Clone(file)
		flipped[at] ^= 2
		for i, content := range [][]byte{flipped, file[:at]} {
			path := filepath.Join(folder, fmt.Sprint(at, "-", i))
			_ = os.WriteFile(path, content, 0o600)
			if got, _, err := Read(t.Context(), path, Options{}); err == nil && !reflect.DeepEqual(contentOf(got), contentOf(want)) {
				t.Fatalf("damage at byte %d gives another graph", at)
			}
		}
	}
}

func TestNewerBinaryFileIsRefused(t *testing.T) {
	var file bytes.Buffer
	archive := npz.NewWriter(&file)
	npz.Put(archive, "graph_metadata", []byte(`{"format": "twomode-graph", "format_version": 2}`))
	_ = archive.Close()
	if _, _, err := Decode(t.Context(), &file, Options{}); err == nil || !strings.Contains(err.Error(), "newer twomode") {
		t.Errorf("got %v", err)
	}
}

func TestDamageInOneShareStopsEveryRank(t *testing.T) {
	lower(t, &native.MappedSize, 0)
	g := fixture.Blocks(2000, 4000, 1, 200, 1).Reweighted(func(edge bigraph.Edge) float32 { return float32(edge.Top) + 0.5 })
	path := saveBinary(t, g)
	file, _ := os.ReadFile(path)
	file[bytes.Index(file, npz.Bytes(g.Weights(1990)))] ^= 1
	_ = os.WriteFile(path, file, 0o600)
	got := fixture.InTeam(2, func(team cluster.Team) string {
		_, err := ReadShare(t.Context(), team, path)
		return fmt.Sprint(err)
	})
	if got[0] != cluster.ErrOtherRank.Error() || !strings.Contains(got[1], "checksum") {
		t.Errorf("got %q", got)
	}
}

func TestSpilledEdgesGiveTheSameGraph(t *testing.T) {
	text, folder := timedText(), t.TempDir()
	want, wantSummary, _ := Decode(t.Context(), strings.NewReader(text), Options{Times: true})
	lower(t, &collect.HeldEdges, 15_000)
	t.Setenv("TMPDIR", folder)
	got, summary, err := Decode(t.Context(), strings.NewReader(text), Options{Times: true})
	if err != nil || !reflect.DeepEqual(contentOf(got), contentOf(want)) || summary.Merged != wantSummary.Merged {
		t.Errorf("it differs (%v)", err)
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
	t.Setenv("TMPDIR", filepath.Join(folder, "absent"))
	if _, _, err := Decode(t.Context(), strings.NewReader(text), Options{}); runtime.GOOS != "windows" && !strings.Contains(fmt.Sprint(err), "TMPDIR") {
		t.Errorf("with no temporary folder: %v", err)
	}
}
