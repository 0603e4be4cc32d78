package embedding

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/archive"
	"github.com/twomode-go/twomode/pkg/internal/graphnpz"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/npz"
	"github.com/twomode-go/twomode/pkg/safefile"
)

// The errors of Load.
var (
	// ErrNotModel arises for a file that is something else, such as an edge list or a SciPy matrix.
	ErrNotModel = errors.New("not a twomode model file")
	// ErrNewer arises for a file from a later release, with a format or a method unknown to this one.
	ErrNewer = errors.New("written by a newer twomode")
	// ErrDamaged arises for a file that is cut short, fails a checksum or contradicts itself.
	ErrDamaged = errors.New("the model file is damaged")
)

const (
	formatName    = "twomode-model"
	formatVersion = 2            // the one that is written, and the latest that is read
	plainVectors  = "vectors"    // the kind of an *Embedding
	zipSignature  = "PK\x03\x04" // the first bytes of any .npz file
)

type metadata struct {
	Format     string              `json:"format"`
	Version    int                 `json:"format_version"`
	Method     string              `json:"method"`
	Options    json.RawMessage     `json:"options,omitempty"`
	Kind       string              `json:"scorer"`
	Settings   json.RawMessage     `json:"settings,omitempty"`
	Attributes graphnpz.Attributes `json:"attributes,omitempty"`
}

func init() {
	archive.Register(plainVectors, func(*Embedding, *archive.Archive) {}, restoreVectors)
}

func restoreVectors(a *archive.Archive, g *bigraph.Graph) (*Embedding, error) {
	e := new(Embedding)
	e.Top, e.Bottom, e.SingularValues = a.Vectors(g)
	return e, nil
}

// Save writes the model as an .npz file, whole or not at all.
func (m *Model) Save(path string) error { return safefile.Write(path, m.Encode) }

// Encode writes the bytes of the model's file.
func (m *Model) Encode(w io.Writer) error {
	kind := archive.KindOf(m.Scorer)
	if kind == nil {
		return fmt.Errorf("a model file cannot hold a %T, only an *Embedding or a scorer of twomode's own", m.Scorer)
	}
	a := &archive.Archive{Writer: npz.NewWriter(w)}
	kind.Store(m.Scorer, a)
	if vectorizer, ok := m.Scorer.(Vectorizer); ok {
		e := vectorizer.Vectors()
		shown := m.rotated(e)
		a.PutVectors(shown.Top, shown.Bottom, e.SingularValues)
		a.PutRotation(m.rotation)
	}
	a.PutEvents(m.Graph)
	text, err := json.Marshal(metadata{
		Format: formatName, Version: formatVersion, Method: m.Method, Options: m.Options,
		Kind: kind.Name, Settings: a.JSON, Attributes: graphnpz.Put(a.Writer, m.Graph),
	})
	archive.Put(a, "metadata", text)
	return errors.Join(err, a.Err(), a.Writer.Close())
}

// Load reads a model file. The package of its method must be in the program, as
// all are with package recommend or method.
func Load(path string) (*Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	model, err := Decode(file, info.Size())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return model, nil
}

// Decode reads a model from the bytes of its file.
func Decode(r io.ReaderAt, size int64) (*Model, error) {
	damaged := func(err error) error {
		if memory.Refused(err) { // the file may well be whole
			return err
		}
		return fmt.Errorf("%w (%w): copy or make it again", ErrDamaged, err)
	}
	reader, err := npz.Open(r, size)
	if err != nil {
		var signature [len(zipSignature)]byte
		_, _ = r.ReadAt(signature[:], 0) // a short read does not match
		if string(signature[:]) != zipSignature {
			return nil, ErrNotModel
		}
		return nil, damaged(err)
	}
	if !reader.Has("metadata") {
		return nil, ErrNotModel
	}
	a := &archive.Archive{Reader: reader}
	var about metadata
	a.Fail(json.Unmarshal(archive.Get[byte](a, "metadata", archive.AnyLength), &about))
	kind := archive.KindNamed(about.Kind)
	switch {
	case about.Version > formatVersion:
		return nil, fmt.Errorf("%w, in format %d: upgrade, as this one reads up to %d",
			ErrNewer, about.Version, formatVersion)
	case a.Err() != nil:
		return nil, damaged(a.Err())
	case about.Format != formatName:
		return nil, ErrNotModel
	case kind == nil:
		return nil, fmt.Errorf("%w, or by a package that this program does not import: it holds a %q scorer",
			ErrNewer, about.Kind)
	}

	top, bottom, rows, err := graphnpz.Get(reader, about.Attributes)
	if err != nil {
		return nil, damaged(err)
	}
	g, err := bigraph.FromRows(top, bottom, rows)
	if err != nil {
		return nil, damaged(err)
	}
	if g, err = a.WithEvents(g); err != nil {
		return nil, damaged(err)
	}
	a.JSON = about.Settings
	rotation := a.Rotation()
	scorer, err := kind.Restore(a, g)
	a.Fail(err)
	if a.Err() != nil {
		return nil, damaged(a.Err())
	}
	return &Model{g, scorer.(Scorer), about.Method, about.Options, rotation}, nil
}
