package embedding

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// FuzzDecode replaces one array of a model file. It writes the archive anew, since
// a wrong checksum would hide everything behind it. A model that loads must work.
func FuzzDecode(f *testing.F) {
	whole := encoded(f, sampleModel(f))
	archive, err := zip.NewReader(bytes.NewReader(whole), int64(len(whole)))
	if err != nil {
		f.Fatal(err)
	}
	arrays := make([][]byte, len(archive.File))
	for i, member := range archive.File {
		if arrays[i], err = fs.ReadFile(archive, member.Name); err != nil {
			f.Fatal(err)
		}
		f.Add(uint8(i), arrays[i])
	}
	f.Fuzz(func(t *testing.T, replaced uint8, replacement []byte) {
		var file bytes.Buffer
		w := zip.NewWriter(&file)
		for i, array := range arrays {
			if i == int(replaced) {
				array = replacement
			}
			member, _ := w.CreateHeader(&zip.FileHeader{Name: archive.File[i].Name})
			_, _ = member.Write(array)
		}
		_ = w.Close()
		m, err := decode(file.Bytes())
		if err != nil {
			return
		}
		for _, edge := range m.Graph.Edges() {
			m.Scorer.Score(edge.Top, edge.Bottom)
			m.Graph.BottomNames().Label(edge.Bottom)
			_, _ = m.Similar(t.Context(), bigraph.Bottom, edge.Bottom, 2)
		}
		if _, err := decode(encoded(t, m)); err != nil {
			t.Errorf("a model that loaded does not load once saved: %v", err)
		}
	})
}
