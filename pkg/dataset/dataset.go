// Package dataset loads real bipartite networks by name.
//
// One network, "languages", is built in. [Catalog] lists the others. [Load] looks
// for their files in $TWOMODE_DATA/NAME/, then in the user's cache folder, and
// otherwise downloads them there and checks their checksums. Set TWOMODE_OFFLINE
// to forbid downloads; a [Store] has the same settings as fields.
//
// Where a network was published already split, [LoadSplit] returns the parts, and
// so do the names NAME/train and NAME/test. [Open] reads whatever a user may name:
// a path or dataset:NAME.
//
// Each network has its own terms of use, and its makers' credit, in its [Info].
package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
)

// ErrUnavailable is in the chain of the error for a network that is not on this
// machine and could not be downloaded.
var ErrUnavailable = errors.New("not available")

// A Split is a network's edges as its makers divided them. Both parts have all nodes.
type Split struct {
	Train, Test *bigraph.Graph
	// TrainPairs and TestPairs are the makers' cases for link prediction, or nil:
	// weight 1 marks an edge, and 0 a non-edge.
	TrainPairs, TestPairs *bigraph.Graph
}

// Load returns a network of the catalogue from the default Store.
func Load(ctx context.Context, name string) (*bigraph.Graph, error) { return Store{}.Load(ctx, name) }

// LoadSplit returns the published split of a network from the default Store.
func LoadSplit(ctx context.Context, name string) (Split, error) { return Store{}.LoadSplit(ctx, name) }

// Load returns a network of the catalogue, with its weights, times and labels.
func (s Store) Load(ctx context.Context, name string) (*bigraph.Graph, error) {
	whole, part, isPart := strings.Cut(name, "/")
	if part == "train" || part == "test" {
		split, err := s.LoadSplit(ctx, whole)
		if part == "test" {
			return split.Test, err
		}
		return split.Train, err
	}
	e, err := find(whole)
	if err != nil {
		return nil, err
	}
	if isPart && !slices.Contains(e.Parts, part) {
		return nil, fmt.Errorf("dataset %s has no part %q: its parts are %s",
			whole, part, cmp.Or(strings.Join(e.Parts, ", "), "none"))
	}
	dir, err := s.obtain(ctx, e)
	if err != nil {
		return nil, err
	}
	var g *bigraph.Graph
	if isPart {
		g, err = e.parsePart(ctx, os.DirFS(dir), part)
	} else {
		g, err = s.readWhole(ctx, e, dir)
	}
	if err == nil {
		g, err = e.withNouns(g)
	}
	if err != nil {
		return nil, fmt.Errorf("dataset %s: %w", name, err)
	}
	return g, nil
}

func (e *entry) withNouns(g *bigraph.Graph) (*bigraph.Graph, error) {
	return g.Renamed(g.TopNames().WithNoun(e.nouns[bigraph.Top]), g.BottomNames().WithNoun(e.nouns[bigraph.Bottom]))
}

func (s Store) readWhole(ctx context.Context, e *entry, dir string) (*bigraph.Graph, error) {
	if e.parse != nil {
		return e.parse(ctx, os.DirFS(dir))
	}
	g, rows, err := s.readEdges(ctx, e, dir, slices.Concat(e.train, e.test))
	if err == nil {
		err = e.checkRows(dir, rows)
	}
	if err != nil || e.label == nil {
		return g, err
	}
	return e.label(os.DirFS(dir), g)
}

// readEdges reads files as one network, and counts their rows.
func (s Store) readEdges(ctx context.Context, e *entry, dir string, files []string) (*bigraph.Graph, int, error) {
	var paths []string
	for _, name := range files {
		paths = append(paths, filepath.Join(dir, name))
	}
	options := e.layout
	options.Progress = s.Progress
	g, summary, err := graphio.ReadAll(ctx, paths, options)
	return g, summary.Edges + summary.Merged + summary.Skipped, err
}

// checkRows stands in for the checksum of a network that has none.
func (e *entry) checkRows(dir string, rows int) error {
	if !e.Checksummed() && rows < e.Edges {
		return fmt.Errorf("the files in %s have %d of the %d published rows, as if cut off: "+
			"get them again, or read them by their path", dir, rows, e.Edges)
	}
	return nil
}

// LoadSplit returns the published split of a network.
func (s Store) LoadSplit(ctx context.Context, name string) (Split, error) {
	e, err := find(name)
	if err != nil {
		return Split{}, err
	}
	if !e.HasSplit() {
		return Split{}, fmt.Errorf("dataset %s has no published split: these have one: %s", name, names(Info.HasSplit))
	}
	dir, err := s.obtain(ctx, e)
	if err != nil {
		return Split{}, err
	}
	split, err := s.readSplit(ctx, e, dir)
	if err != nil {
		return Split{}, fmt.Errorf("dataset %s: %w", name, err)
	}
	return split, nil
}

func (s Store) readSplit(ctx context.Context, e *entry, dir string) (split Split, err error) {
	train, trainRows, err := s.readEdges(ctx, e, dir, e.train)
	if err != nil {
		return split, err
	}
	test, testRows, err := s.readEdges(ctx, e, dir, e.test)
	if err != nil {
		return split, err
	}
	if err := e.checkRows(dir, trainRows+testRows); err != nil {
		return split, err
	}
	if train, err = e.withNouns(train); err != nil { // Align gives them to the other parts.
		return split, err
	}
	parts := []*bigraph.Graph{train, test}
	for _, name := range e.pairs {
		pairs, _, err := graphio.Read(ctx, filepath.Join(dir, name), columns("\t", graphio.No, "1", "2", "3"))
		if err != nil {
			return split, err
		}
		parts = append(parts, pairs)
	}
	if parts, err = bigraph.Align(parts...); err != nil {
		return split, err
	}
	split.Train, split.Test = parts[0], parts[1]
	if e.pairs != nil {
		split.TrainPairs, split.TestPairs = parts[2], parts[3]
	}
	return split, nil
}
