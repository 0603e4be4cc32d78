package embedding

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/graphnpz"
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
	formatVersion = 1
	plainVectors  = "vectors" // the kind of an *Embedding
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
	RegisterKind(plainVectors, func(a *Archive, g *bigraph.Graph) (Scorer, error) { return a.Vectors(g), nil })
}

// Save writes the model as an .npz file, whole or not at all.
func (m *Model) Save(path string) error { return safefile.Write(path, m.Encode) }

// Encode writes the bytes of the model's file.
func (m *Model) Encode(w io.Writer) error {
	a := &Archive{writer: npz.NewWriter(w)}
	about := metadata{Format: formatName, Version: formatVersion, Method: m.Method, Options: m.Options}
	switch scorer := m.Scorer.(type) {
	case *Embedding:
		about.Kind = plainVectors
	case Storer:
		about.Kind = scorer.Store(a)
	default:
		return fmt.Errorf("a model of method %s cannot be saved", m.Method)
	}
	if vectorizer, ok := m.Scorer.(Vectorizer); ok {
		a.putVectors(vectorizer.Vectors())
	}
	about.Attributes = graphnpz.Put(a.writer, m.Graph)
	about.Settings = a.settings
	text, err := json.Marshal(about)
	Put(a, "metadata", text)
	return errors.Join(err, a.err, a.writer.Close())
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
	damaged := func(err error) error { return fmt.Errorf("%w (%w): copy or make it again", ErrDamaged, err) }
	reader, err := npz.Open(r, size)
	if err != nil {
		var magic [4]byte
		if _, _ = r.ReadAt(magic[:], 0); string(magic[:]) != "PK\x03\x04" {
			return nil, ErrNotModel
		}
		return nil, damaged(err)
	}
	if !reader.Has("metadata") {
		return nil, ErrNotModel
	}
	a := &Archive{reader: reader}
	var about metadata
	a.fail(json.Unmarshal(Get[byte](a, "metadata", AnyLength), &about))
	restore, known := restorers[about.Kind]
	switch {
	case about.Version > formatVersion:
		return nil, fmt.Errorf("%w, in format %d: upgrade, as this one reads up to %d", ErrNewer, about.Version, formatVersion)
	case a.err != nil:
		return nil, damaged(a.err)
	case about.Format != formatName:
		return nil, ErrNotModel
	case !known:
		return nil, fmt.Errorf("%w, or by a package that this program does not import: it holds a %q scorer", ErrNewer, about.Kind)
	}

	top, bottom, rows, err := graphnpz.Get(reader, about.Attributes)
	if err != nil {
		return nil, damaged(err)
	}
	g, err := bigraph.FromRows(top, bottom, rows)
	if err != nil {
		return nil, damaged(err)
	}
	a.settings = about.Settings
	scorer, err := restore(a, g)
	if a.fail(err); a.err != nil {
		return nil, damaged(a.err)
	}
	return &Model{g, scorer, about.Method, about.Options}, nil
}
