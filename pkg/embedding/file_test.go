package embedding

import (
	"bytes"
	"errors"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/internal/npz"
)

func sampleModel(t testing.TB) *Model {
	t.Helper()
	g := fixture.Parse("007 x 2; 7 y 0; Zoë x; lone")
	bottoms, err := g.BottomNames().WithLabels([]string{"tab\there", "<b>"}, bigraph.Attribute{Name: "genre", Values: []string{"", "a|b"}})
	if err != nil {
		t.Fatal(err)
	}
	if g, err = g.Renamed(g.TopNames(), bottoms); err != nil {
		t.Fatal(err)
	}
	e := &Embedding{wholeVectors(4, 3, 1), wholeVectors(2, 3, 2), []float64{1, 0.5, 0.25}}
	return &Model{Graph: g, Scorer: e, Method: "made-up", Options: []byte(`{"dim":3}`)}
}

func encoded(t testing.TB, m *Model) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := m.Encode(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func decode(file []byte) (*Model, error) { return Decode(bytes.NewReader(file), int64(len(file))) }

func TestModelFileKeepsEverything(t *testing.T) {
	want, path := sampleModel(t), filepath.Join(t.TempDir(), "model.npz")
	if err := want.Save(path); err != nil {
		t.Fatal(err)
	}
	got, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	facts := func(m *Model) []any {
		bottoms := m.Graph.BottomNames()
		return []any{m.Scorer, m.Method, m.Options, m.Graph.Rows(), m.Graph.TopNames().Name(2), bottoms.Label(0), bottoms.Attributes()}
	}
	if !reflect.DeepEqual(facts(got), facts(want)) {
		t.Errorf("got %v, want %v", facts(got), facts(want))
	}
}

func TestEachFaultHasItsError(t *testing.T) {
	archive := func(array, text string) []byte {
		var file bytes.Buffer
		w := npz.NewWriter(&file)
		npz.Put(w, array, []byte(text))
		_ = w.Close()
		return file.Bytes()
	}
	whole, misfit := encoded(t, sampleModel(t)), sampleModel(t)
	misfit.Scorer = &Embedding{Top: wholeVectors(3, 3, 1), Bottom: wholeVectors(2, 3, 2)}
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"an edge list":     {[]byte("a\tx\n"), ErrNotModel},
		"another archive":  {archive("indices", "1"), ErrNotModel},
		"a later format":   {archive("metadata", `{"format":"twomode-model","format_version":3,"method":{}}`), ErrNewer},
		"a later method":   {archive("metadata", `{"format":"twomode-model","format_version":1,"scorer":"new"}`), ErrNewer},
		"cut short":        {whole[:len(whole)/2], ErrDamaged},
		"a changed byte":   {bytes.Replace(whole, []byte("007"), []byte("008"), 1), ErrDamaged},
		"too few vectors":  {encoded(t, misfit), ErrDamaged},
		"no graph with it": {archive("metadata", `{"format":"twomode-model","format_version":1,"scorer":"vectors"}`), ErrDamaged},
	} {
		if _, err := decode(c.file); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}
