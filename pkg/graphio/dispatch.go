package graphio

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"sync"

	"github.com/twomode-go/twomode/pkg/cluster"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/market"
	"github.com/twomode-go/twomode/pkg/graphio/internal/native"
	"github.com/twomode-go/twomode/pkg/graphio/internal/pajek"
	"github.com/twomode-go/twomode/pkg/graphio/internal/parquet"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scipy"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
	"github.com/twomode-go/twomode/pkg/graphio/internal/table"
	"github.com/twomode-go/twomode/pkg/graphio/internal/xlsx"
)

// add finds the format of one file, and hands the file to that format's reader.
func (r *reader) add(stream io.Reader) error {
	s, err := source.Open(r.Ctx, stream, r.Progress)
	if err != nil {
		return err
	}
	defer s.Close()
	return r.AddFile(s, func() error { return r.dispatch(s) })
}

func (r *reader) dispatch(s *source.Source) error {
	found, err := s.BinaryFormat()
	if err != nil {
		return err
	}
	format, container := r.options.Format, Format(found)
	if slices.Contains([]Format{Parquet, XLSX, "npz", Binary}, format) {
		if format != container {
			return fault.Errorf("the file is not in the format %s: leave out %v",
				format, fault.Setting{Option: "Format"})
		}
		format = Edges
	}
	if container == Binary || container == "npz" {
		if err := r.Flush(); err != nil {
			return err
		}
		if container == Binary {
			return r.readBinary(s)
		}
		return scipy.Read(r.Collector, s)
	}
	t, err := r.openTable(s, container, r.options)
	if err != nil {
		return err
	}
	if format == "" {
		if format, err = textFormat(t.Head); err != nil {
			return err
		}
	}
	if r.Times && format != Edges {
		return collect.ErrNoTimes
	}
	switch format {
	case Edges:
		return table.ReadEdges(r.Collector, t)
	case AdjacencyList:
		return table.ReadAdjacency(r.Collector, t)
	}
	if err := r.Flush(); err != nil {
		return err
	}
	switch format {
	case Matrix:
		return table.ReadMatrix(r.Collector, t)
	case MatrixMarket:
		return market.Read(r.Collector, t.Text)
	}
	return pajek.Read(r.Collector, t.Text)
}

func (r *reader) readBinary(s *source.Source) error {
	whole, err := s.All()
	if err != nil {
		return err
	}
	g, err := native.Read(r.Ctx, cluster.Alone, whole, r.Times || r.TimesIfAny)
	if err != nil {
		return err
	}
	if r.Times && g.Rows().Times == nil {
		return fault.Errorf("the file has no times: convert it again with %v", fault.Setting{Option: "Times", Value: true})
	}
	r.Note("binary")
	r.AddGraph(g, g.NumEdges())
	return nil
}

// openTable reads a source as text. Parquet and XLSX pass through TSV, so that one
// set of rules covers the headers, names and weights of every table.
func (r *reader) openTable(s *source.Source, container Format, options Options) (t *table.Sheet, err error) {
	t = &table.Sheet{Options: options.forTable(), Kind: string(container)}
	switch container {
	case Parquet:
		file, err := parquet.Open(s)
		if err != nil {
			return nil, err
		}
		t.Columnar, t.Text = file, file.Rows()
		t.Options.Header, t.Options.Decimal = scan.Yes, "."
	case XLSX:
		t.Text, err = xlsx.Open(r.Ctx, s, options.Sheet)
	default:
		t.Text, err = scan.NewText(s, options.Encoding)
	}
	if err != nil {
		return nil, err
	}
	if container == Parquet || container == XLSX {
		t.Options.Delimiter, t.Options.Quotes = "\t", scan.Yes
	}
	t.Head, err = t.Text.Head()
	return t, err
}

var otherText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(<\?xml|<!doctype|<html|<graphml|[\[{]\s*["{\[]|version https://git-lfs)`)
})

// textFormat tells the formats that announce themselves from an edge list.
func textFormat(head []byte) (Format, error) {
	for line := range scan.Lines(head) {
		line = bytes.ToLower(bytes.TrimSpace(line))
		starts := func(prefix string) bool { return bytes.HasPrefix(line, []byte(prefix)) }
		switch {
		case starts("%%matrixmarket"):
			return MatrixMarket, nil
		case starts("*vertices"), starts("*network"):
			return "pajek", nil
		case len(line) == 0 || scan.IsCommentMark(line[0]):
			continue
		case otherText().Match(line), string(line) == "[", string(line) == "{":
			return "", fault.Errorf("the file looks like XML, HTML, JSON or a Git LFS pointer: "+
				"if it is a list of edges, pass %v", fault.Setting{Option: "Format", Value: "edges"})
		}
		break
	}
	return Edges, nil
}
