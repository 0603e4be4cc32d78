package graphio

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio/internal/encode"
	"github.com/twomode-go/twomode/pkg/graphio/internal/market"
	"github.com/twomode-go/twomode/pkg/graphio/internal/markup"
	"github.com/twomode-go/twomode/pkg/graphio/internal/native"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/xlsx"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

const networkExtensions = ".tsv, .csv, .parquet, .xlsx, .mtx or .graphml"

// WriteGraph writes a graph as a binary file, MatrixMarket, GraphML, or a table with the
// columns top, bottom and, where the graph has them, weight and time. A table
// cannot hold a node that has no edge. With times, it has a row for each of [bigraph.Graph.Events].
func WriteGraph(ctx context.Context, w io.Writer, format Format, g *bigraph.Graph) error {
	pairs := func(emit func(top, bottom int, weight float64) error) error {
		for _, edge := range g.Edges() {
			if err := emit(edge.Top, edge.Bottom, float64(edge.Weight)); err != nil {
				return err
			}
		}
		return nil
	}
	sides := []*bigraph.Names{g.TopNames(), g.BottomNames()}
	switch {
	case format == Binary:
		return native.Write(ctx, w, g)
	case format == MatrixMarket:
		return market.Write(ctx, w, sides, g.NumEdges(), encode.Float32, pairs)
	case format == GraphML:
		return markup.WriteGraphML(ctx, w, sides, encode.Float32, pairs)
	case format == XLSX && g.NumEdges() >= xlsx.MaxRows:
		return xlsx.ErrManyRows
	case !format.IsTable():
		return format.cannotHold("a graph", ".bigraph, "+networkExtensions)
	}
	return writeEdges(ctx, w, format, g)
}

// writeEdges writes a row for each event, which is each edge unless the graph has times.
func writeEdges(ctx context.Context, w io.Writer, format Format, g *bigraph.Graph) error {
	columns, events := []string{"top", "bottom"}, g.Events()
	weighted := slices.ContainsFunc(events.Weights, func(w float32) bool { return w != 1 }) || hasEdgeLikeHeader(g)
	if weighted {
		columns = append(columns, "weight")
	}
	if events.Times != nil {
		columns = append(columns, "time")
	}
	sides := []*bigraph.Names{g.TopNames(), g.BottomNames()}
	return writeTable(ctx, w, format, columns, sides, func(t *encode.Table) error {
		for top := range g.NumTop() {
			for i := int(events.Offsets[top]); i < int(events.Offsets[top+1]); i++ {
				t.Node(top).Node(int(events.Neighbors[i]))
				if weighted {
					t.Add(encode.Number(encode.Float32, float64(events.Weight(i))))
				}
				if events.Times != nil {
					t.Add(encode.Number(encode.Float64, events.Times[i]))
				}
				if err := t.End(); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// hasEdgeLikeHeader reports whether, without a weight, a row would pass for a second header.
func hasEdgeLikeHeader(g *bigraph.Graph) bool {
	top, found := g.TopNames().Index("top")
	isBottom := func(node int32) bool { return g.BottomNames().Name(int(node)) == "bottom" }
	return found && slices.ContainsFunc(g.Neighbors(top), isBottom)
}

// WriteProjection writes an undirected one-mode network as MatrixMarket, as
// GraphML, or as a table with the columns source, target and weight.
//
// Pairs must call emit on each edge once, and return emit's first error. For
// MatrixMarket, whose header counts the edges, it is run twice.
func WriteProjection(
	ctx context.Context, w io.Writer, format Format, names *bigraph.Names,
	pairs func(emit func(source, target int, weight float64) error) error,
) error {
	switch {
	case format == MatrixMarket:
		entries := 0
		if err := pairs(func(int, int, float64) error { entries++; return nil }); err != nil {
			return err
		}
		return market.Write(ctx, w, []*bigraph.Names{names}, entries, encode.Float64, pairs)
	case format == GraphML:
		return markup.WriteGraphML(ctx, w, []*bigraph.Names{names}, encode.Float64, pairs)
	case !format.IsTable():
		return format.cannotHold("a projection", networkExtensions)
	}
	columns := []string{"source", "target", "weight"}
	return writeTable(ctx, w, format, columns, []*bigraph.Names{names, names}, func(t *encode.Table) error {
		return pairs(func(source, target int, weight float64) error {
			return t.Node(source).Node(target).Add(encode.Number(encode.Float64, weight)).End()
		})
	})
}

// WriteVectors writes a vector a node, such as one side of an embedding, as a table
// with the columns name, x0, x1 and so on, or as word2vec text. That format ends a
// name at a space, so it refuses a name that has one.
func WriteVectors(
	ctx context.Context, w io.Writer, format Format, names *bigraph.Names, matrix linalg.AnyMatrix,
) error {
	vectors := linalg.Matrix(matrix)
	if vectors.Rows != names.Len() {
		return fmt.Errorf("there are %d vectors for %d names", vectors.Rows, names.Len())
	}
	fill := func(t *encode.Table) error {
		for node := range names.Len() {
			name := names.Name(node)
			if format == Word2Vec && strings.ContainsAny(name, " \t\r\n\v\f") {
				return fmt.Errorf("word2vec text cannot hold the space in the name %s: write .tsv or .parquet",
					phrase.Quote(name))
			}
			t.Text(name)
			for _, x := range vectors.Row(node) {
				t.Add(encode.Number(encode.Float32, float64(x)))
			}
			if err := t.End(); err != nil {
				return err
			}
		}
		return nil
	}
	if format == Word2Vec {
		size, width := fmt.Appendln(nil, vectors.Rows, vectors.Cols), 1+vectors.Cols
		return encode.Rows(ctx, encode.Spaced(w, size, width), width, fill)
	}
	if !format.IsTable() {
		return format.cannotHold("vectors", ".tsv, .csv, .parquet, .xlsx or .vec")
	}
	columns := []string{"name"}
	for i := range vectors.Cols {
		columns = append(columns, fmt.Sprint("x", i))
	}
	return writeTable(ctx, w, format, columns, nil, fill)
}
