package harness

import (
	"context"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
)

// ReadGraph reads a file that must be a graph.
func ReadGraph(ctx context.Context, path string, options graphio.Options) *bigraph.Graph {
	g, _, err := graphio.Read(ctx, path, options)
	return Must(g, err)
}

// ReadClassified reads a folder's graph.txt, and its labels.txt with a top node and its class on each line.
// It returns the class of each top node, and the number of classes.
func ReadClassified(ctx context.Context, folder string) (g *bigraph.Graph, classes []int32, k int) {
	options := graphio.Options{Header: graphio.No}
	g = ReadGraph(ctx, filepath.Join(folder, "graph.txt"), options)
	labels := ReadGraph(ctx, filepath.Join(folder, "labels.txt"), options)
	for top := range g.NumTop() {
		node := Must(labels.TopNames().Find(g.TopNames().Name(top)))
		classes = append(classes, labels.Neighbors(node)[0])
	}
	return g, classes, labels.NumBottom()
}

// SaveGraph writes a graph in the format that the path's extension names.
func SaveGraph(ctx context.Context, path string, g *bigraph.Graph) {
	Check(graphio.Save(path, func(w io.Writer, format graphio.Format) error {
		return graphio.WriteGraph(ctx, w, format, g)
	}))
}

// WithoutTranspose returns a copy of g that has yet to build its transpose, so that a timing includes that.
func WithoutTranspose(g *bigraph.Graph) *bigraph.Graph {
	return Must(g.Renamed(g.TopNames(), g.BottomNames()))
}

// SaveRows writes a graph for a peer to load: the counts of top nodes, bottom nodes and edges
// and then the offsets, all as int64, and the neighbors as int32.
func SaveRows(path string, g *bigraph.Graph) {
	f := Must(os.Create(path))
	sizes := []int64{int64(g.NumTop()), int64(g.NumBottom()), int64(g.NumEdges())}
	for _, data := range []any{sizes, g.Rows().Offsets, g.Rows().Neighbors} {
		Check(binary.Write(f, binary.NativeEndian, data))
	}
	Check(f.Close())
}
