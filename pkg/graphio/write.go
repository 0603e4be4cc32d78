package graphio

import (
	"context"
	"fmt"
	"io"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// Pairs streams the edges of a one-mode network: it calls emit on each pair once,
// and returns emit's first error. For MatrixMarket, whose header counts the
// edges, it is run twice.
type Pairs func(emit func(source, target int, weight float64) error) error

// WriteGraph writes a graph as MatrixMarket, as GraphML, or as a table with the
// columns top, bottom and, where the graph has them, weight and time. A table
// cannot hold a node that has no edge.
func WriteGraph(ctx context.Context, w io.Writer, format Format, g *bigraph.Graph) error {
	columns, times := []string{"top", "bottom"}, g.Rows().Times
	if g.Weighted() {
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
			if g.Weighted() {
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

// WriteProjection writes an undirected one-mode network as MatrixMarket, as
// GraphML, or as a table with the columns source, target and weight.
func WriteProjection(ctx context.Context, w io.Writer, format Format, names *bigraph.Names, pairs Pairs) error {
	return WriteTable(ctx, w, format, []string{"source", "target", "weight"}, func(t *Table) error {
		name := t.namer(names)
		return pairs(func(source, target int, weight float64) error {
			name(source)
			name(target)
			return t.Float(weight).End()
		})
	})
}

// WriteVectors writes a vector a node, such as one side of an embedding, as
// word2vec text or as a table with the columns name, x0, x1 and so on.
func WriteVectors(ctx context.Context, w io.Writer, format Format, names *bigraph.Names, vectors linalg.Matrix) error {
	columns := []string{"name"}
	for i := range vectors.Cols {
		columns = append(columns, fmt.Sprint("x", i))
	}
	return WriteTable(ctx, w, format, columns, func(t *Table) error {
		for node := range names.Len() {
			t.Text(names.Name(node))
			for _, x := range vectors.Row(node) {
				t.Float32(x)
			}
			if err := t.End(); err != nil {
				return err
			}
		}
		return nil
	})
}
