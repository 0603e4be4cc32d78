package main

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/progress"
	"github.com/twomode-go/twomode/pkg/recommend"
	"github.com/twomode-go/twomode/pkg/safefile"
)

// namesModel is true unless an output is a stream, or has a name that tells another format.
func namesModel(path string) bool {
	format := graphio.FormatOf(path)
	text := path == "" || path == "-" || slices.Contains([]string{".tsv", ".txt", ".gz", ".zst"}, strings.ToLower(filepath.Ext(path)))
	return (format == "npz" || format == graphio.TSV) && !text
}

// save is the model's Save, with progress and Ctrl-C.
func save(ctx context.Context, con *console, model *recommend.Recommender, path string) error {
	values := model.Graph.NumEdges() + len(model.Graph.Rows().Weights)
	if vectors, err := model.Vectors(); err == nil {
		values += len(vectors.Top.Data) + len(vectors.Bottom.Data)
	}
	roughSize := 4*values + 24*(model.Graph.NumTop()+model.Graph.NumBottom())
	return safefile.Write(path, func(w io.Writer) error {
		return model.Encode(progress.Func(con.progress).Writer(ctx, w, roughSize))
	})
}
