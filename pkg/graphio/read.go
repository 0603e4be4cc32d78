// Package graphio reads networks from files, and writes graphs, tables and vectors.
package graphio

import (
	"bufio"
	"context"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// Read reads the network in a file.
func Read(ctx context.Context, path string, options Options) (*bigraph.Graph, Summary, error) {
	return ReadAll(ctx, []string{path}, options)
}

// ReadAll reads several files as one network.
func ReadAll(ctx context.Context, paths []string, options Options) (*bigraph.Graph, Summary, error) {
	var readers []io.Reader
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return nil, Summary{}, err
		}
		defer file.Close()
		readers = append(readers, file, strings.NewReader("\n"))
	}
	return Decode(ctx, io.MultiReader(readers...), options)
}

// Decode reads a network from a stream.
func Decode(ctx context.Context, r io.Reader, options Options) (*bigraph.Graph, Summary, error) {
	var b bigraph.Builder
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, 1<<24)
	for first := true; lines.Scan(); first = false {
		fields := strings.FieldsFunc(lines.Text(), func(c rune) bool { return c == ' ' || c == '\t' || c == ',' })
		if len(fields) < 2 || isCommentMark(fields[0][0]) || first && (fields[0] == "top" || strings.EqualFold(fields[0], "userid")) {
			continue
		}
		if options.Format == AdjacencyList {
			for _, bottom := range fields[1:] {
				b.AddEdge(fields[0], bottom, 1)
			}
			continue
		}
		weight, err := strconv.ParseFloat(append(fields, "1")[2], 32)
		if err != nil {
			return nil, Summary{}, err
		}
		b.AddEdge(fields[0], fields[1], float32(weight))
	}
	g, err := b.Graph()
	if err != nil {
		return nil, Summary{}, err
	}
	if options.Unweighted {
		g = g.Unweighted()
	}
	return g, Summary{Top: g.NumTop(), Bottom: g.NumBottom(), Edges: g.NumEdges()}, ctx.Err()
}
