package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/progress"
	"github.com/twomode-go/twomode/pkg/recommend"
	"github.com/twomode-go/twomode/pkg/safefile"
)

// namesModel is true unless an output is a stream, or has a name that tells another format.
func namesModel(path string) bool {
	format := graphio.FormatOf(path)
	stream := path == "" || path == "-"
	text := slices.Contains([]string{".tsv", ".txt", ".gz", ".zst"}, strings.ToLower(filepath.Ext(path)))
	return (format == "npz" || format == graphio.TSV) && !stream && !text
}

// save is the model's Save, with progress and Ctrl-C.
func save(ctx context.Context, con *console, model *recommend.Recommender, path string) error {
	values := model.Graph.NumEdges() + len(model.Graph.Rows().Weights)
	if vectors, err := model.Vectors(); err == nil {
		values += len(vectors.Top.Data) + len(vectors.Bottom.Data)
	}
	const bytesAValue, bytesAName = 4, 24
	roughSize := bytesAValue*values + bytesAName*(model.Graph.NumTop()+model.Graph.NumBottom())
	return safefile.Write(path, func(w io.Writer) error {
		return model.Encode(progress.Func(con.progress).Writer(ctx, w, roughSize))
	})
}

// openModel opens a model file. It returns embedding.ErrNotModel for any other input.
func openModel(path string) (*recommend.Recommender, error) {
	otherArchive := slices.Contains([]graphio.Format{graphio.XLSX, graphio.Binary, "zip"}, graphio.FormatOf(path))
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || otherArchive {
		return nil, embedding.ErrNotModel
	}
	return recommend.Load(path)
}

func alreadyFitted(flag string) error {
	return fmt.Errorf("%s does not apply to a model file, which is fitted already", flag)
}
