package dataset

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
)

// Info describes a network of the catalogue.
type Info struct {
	Name               string
	About              string // the top nodes, the bottom nodes and the weights
	Top, Bottom, Edges int
	Credit             string
	Terms              string // as found at the source

	// Parts names the separate networks that it is made of, if any. Load takes one as NAME/PART.
	Parts []string

	nouns       [2]string // of the top and the bottom nodes
	sources     []source
	exports     []string // files that can stand for the sources in the data folder
	page        string   // where to get by hand the sources that have no address
	train, test []string // the files of edges; test is nil unless there is a published split
}

// HasSplit reports whether LoadSplit can load the network.
func (i Info) HasSplit() bool { return i.test != nil }

// Checksummed reports whether every download is held to a checksum.
func (i Info) Checksummed() bool {
	return !slices.ContainsFunc(i.sources, func(s source) bool {
		return s.archiveSum == "" && slices.ContainsFunc(s.files, func(f file) bool { return f.sum == "" })
	})
}

// An entry says how to read a network: by parse, or else by layout and label.
type entry struct {
	Info
	parse     func(ctx context.Context, dir fs.FS) (*bigraph.Graph, error)
	parsePart func(ctx context.Context, dir fs.FS, part string) (*bigraph.Graph, error)
	layout    graphio.Options
	label     labeler
	pairs     []string // the files of Split.TrainPairs and Split.TestPairs
}

// A source is one download: a single file, or an archive to take files from.
type source struct {
	url        string
	archive    archiveKind
	archiveSum checksum
	files      []file
	mirror     []source // a plain download of each of files from another host, with its own checksum
}

type file struct {
	name string
	sum  checksum
}

// Catalog lists the networks that Load knows.
func Catalog() []Info {
	infos := make([]Info, len(catalog))
	for i, e := range catalog {
		infos[i] = e.Info
	}
	return infos
}

// Describe returns the catalogue's entry for a network.
func Describe(name string) (Info, error) {
	e, err := find(name)
	if err != nil {
		return Info{}, err
	}
	return e.Info, nil
}

func find(name string) (*entry, error) {
	at := slices.IndexFunc(catalog, func(e entry) bool { return e.Name == name })
	if at < 0 {
		return nil, fmt.Errorf("there is no dataset %q: use one of %s", name, names(func(Info) bool { return true }))
	}
	return &catalog[at], nil
}

func names(keep func(Info) bool) string {
	var kept []string
	for _, e := range catalog {
		if keep(e.Info) {
			kept = append(kept, e.Name)
		}
	}
	return strings.Join(kept, ", ")
}
