package graphio

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// Pairs streams the edges of a one-mode network: it calls emit on each pair once,
// and returns emit's first error. For MatrixMarket, whose header counts the
// edges, it is run twice.
type Pairs func(emit func(source, target int, weight float64) error) error

const networkExtensions = ".tsv, .csv, .parquet, .xlsx, .mtx or .graphml"

// WriteGraph writes a graph as a binary file, MatrixMarket, GraphML, or a table with the
// columns top, bottom and, where the graph has them, weight and time. A table
// cannot hold a node that has no edge.
func WriteGraph(ctx context.Context, w io.Writer, format Format, g *bigraph.Graph) error {
	pairs := func(emit func(top, bottom int, weight float64) error) error {
		for _, edge := range g.Edges() {
			if err := emit(edge.Top, edge.Bottom, float64(edge.Weight)); err != nil {
				return err
			}
		}
		return nil
	}
	switch {
	case format == Binary:
		return writeBinary(ctx, w, g)
	case format == MatrixMarket:
		return writeMatrixMarket(ctx, w, g.TopNames(), g.BottomNames(), g.NumEdges(), 32, pairs)
	case format == GraphML:
		return writeGraphML(ctx, w, []*bigraph.Names{g.TopNames(), g.BottomNames()}, 32, pairs)
	case !format.IsTable():
		return format.cannotHold("a graph", ".bigraph, "+networkExtensions)
	}
	columns, times := []string{"top", "bottom"}, g.Rows().Times
	weighted := g.Weighted() || hasEdgeLikeHeader(g)
	if weighted {
		columns = append(columns, "weight")
	}
	if times != nil {
		columns = append(columns, "time")
	}
	return WriteTable(ctx, w, format, columns, func(t *Table) error {
		top, bottom := t.namer(g.TopNames()), t.namer(g.BottomNames())
		for index, edge := range g.Edges() {
			top(edge.Top)
			bottom(edge.Bottom)
			if weighted {
				t.Float32(edge.Weight)
			}
			if times != nil {
				t.Float(times[index])
			}
			if err := t.End(); err != nil {
				return err
			}
		}
		return nil
	})
}

// hasEdgeLikeHeader reports whether, without a weight, a row would pass for a second header.
func hasEdgeLikeHeader(g *bigraph.Graph) bool {
	for top := range g.NumTop() {
		if g.TopNames().Name(top) == "top" {
			return slices.ContainsFunc(g.Neighbors(top), func(bottom int32) bool { return g.BottomNames().Name(int(bottom)) == "bottom" })
		}
	}
	return false
}

// WriteProjection writes an undirected one-mode network as MatrixMarket, as
// GraphML, or as a table with the columns source, target and weight.
func WriteProjection(ctx context.Context, w io.Writer, format Format, names *bigraph.Names, pairs Pairs) error {
	switch {
	case format == MatrixMarket:
		entries := 0
		if err := pairs(func(int, int, float64) error { entries++; return nil }); err != nil {
			return err
		}
		return writeMatrixMarket(ctx, w, names, nil, entries, 64, pairs)
	case format == GraphML:
		return writeGraphML(ctx, w, []*bigraph.Names{names}, 64, pairs)
	case !format.IsTable():
		return format.cannotHold("a projection", networkExtensions)
	}
	return WriteTable(ctx, w, format, []string{"source", "target", "weight"}, func(t *Table) error {
		name := t.namer(names)
		return pairs(func(source, target int, weight float64) error {
			name(source)
			name(target)
			return t.Float(weight).End()
		})
	})
}

// WriteVectors writes a vector a node, such as one side of an embedding, as a table
// with the columns name, x0, x1 and so on, or as word2vec text. That format ends a
// name at a space, so it refuses a name that has one.
func WriteVectors(ctx context.Context, w io.Writer, format Format, names *bigraph.Names, vectors linalg.Matrix) error {
	if vectors.Rows != names.Len() {
		return fmt.Errorf("there are %d vectors for %d names", vectors.Rows, names.Len())
	}
	fill := func(t *Table) error {
		for node := range names.Len() {
			switch name := names.Name(node); {
			case format != Word2Vec:
				t.Text(name)
			case strings.ContainsAny(name, " \t\r\n\v\f"):
				return fmt.Errorf("word2vec text cannot hold the space in the name %s: write .tsv or .parquet", quote(name))
			default:
				t.delimit(append(t.buffer, name...))
			}
			for _, x := range vectors.Row(node) {
				t.Float32(x)
			}
			if err := t.End(); err != nil {
				return err
			}
		}
		return nil
	}
	if format == Word2Vec {
		t := &Table{ctx: ctx, w: w, delimiter: ' ', columns: 1 + vectors.Cols, buffer: fmt.Appendln(nil, vectors.Rows, vectors.Cols)}
		if err := fill(t); err != nil {
			return err
		}
		return t.flush()
	}
	if !format.IsTable() {
		return format.cannotHold("vectors", ".tsv, .csv, .parquet, .xlsx or .vec")
	}
	columns := []string{"name"}
	for i := range vectors.Cols {
		columns = append(columns, fmt.Sprint("x", i))
	}
	return WriteTable(ctx, w, format, columns, fill)
}
