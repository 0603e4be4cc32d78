package recommend

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/gebe"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

// storedModels are files as a release wrote them, each beside the list that it gave for t0.
func storedModels(t testing.TB) []string {
	t.Helper()
	paths := fixture.Must(filepath.Glob("testdata/format*/*.npz"))
	if len(paths) == 0 {
		t.Fatal("there are no stored models")
	}
	return paths
}

func TestModelsOfEveryFormatStillOpen(t *testing.T) {
	for _, path := range storedModels(t) {
		r, err := Load(path)
		if err != nil {
			t.Fatal(err)
		}
		want := strings.TrimSpace(string(fixture.Must(os.ReadFile(strings.TrimSuffix(path, ".npz") + ".txt"))))
		if got := bottoms(fixture.Must(r.For(t.Context(), Options{N: 5}, "t0"))); got != want {
			t.Errorf("%s lists %s, and listed %s", path, got, want)
		}
	}
}

func TestNumPyOpensAModel(t *testing.T) {
	python := os.Getenv("PYTHON")
	if python == "" {
		t.Skip("set PYTHON to an interpreter with NumPy to run this test")
	}
	path := filepath.Join(t.TempDir(), "model.npz")
	if err := fixture.Must(Fit(t.Context(), fixture.Parse("007 x; 007 y; Zoë y"), gebe.GEBEP{})).Save(path); err != nil {
		t.Fatal(err)
	}
	const script = `
import json, sys, numpy as np
f = np.load(sys.argv[1])
names = [bytes(name).decode() for name in np.split(f["top_names"], f["top_name_offsets"][1:-1])]
print(ascii(names), f["top"].dtype, f["top"].shape, f["bottom"].shape, round(f["singular_values"][0], 5), json.loads(bytes(f["metadata"]))["method"])`
	got, err := exec.CommandContext(t.Context(), python, "-c", script, path).CombinedOutput()
	if want := `['007', 'Zo\xeb'] float32 (2, 2) (2, 2) 1.0 gebep`; err != nil || strings.TrimSpace(string(got)) != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}

// FuzzModelFile overwrites part of one array and mends the checksum, as no accident
// would. The file must then be refused, or serve without a panic.
func FuzzModelFile(f *testing.F) {
	var models []*zip.Reader
	for i, path := range storedModels(f) {
		file := fixture.Must(os.ReadFile(path))
		models = append(models, fixture.Must(zip.NewReader(bytes.NewReader(file), int64(len(file)))))
		for entry := range models[i].File {
			f.Add(uint(i), uint(entry), uint(128+5*entry), []byte{0xff, 0x7f})
		}
	}
	f.Fuzz(func(t *testing.T, model, entry, at uint, patch []byte) {
		var file bytes.Buffer
		w, entries := zip.NewWriter(&file), models[model%uint(len(models))].File
		for i, original := range entries {
			content := fixture.Must(io.ReadAll(fixture.Must(original.Open())))
			if uint(i) == entry%uint(len(entries)) {
				copy(content[at%uint(len(content)):], patch)
			}
			fixture.Must(fixture.Must(w.CreateHeader(&zip.FileHeader{Name: original.Name})).Write(content))
		}
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		r, err := serve(embedding.Decode(bytes.NewReader(file.Bytes()), int64(file.Len())))
		if err != nil {
			return
		}
		ctx, top, bottom := t.Context(), r.Graph.TopNames().Name(0), r.Graph.BottomNames().Name(0)
		_, _ = r.For(ctx, Options{Reasons: 1}, top)
		_, _ = r.For(ctx, Options{}, top)
		_, _ = r.For(ctx, Options{Side: bigraph.Bottom}, bottom)
		_, _ = r.ForNewcomer(ctx, Options{}, "new", bottom)
		_, _ = r.Similar(ctx, bigraph.Top, top, 0)
	})
}
