package graphio

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// Read reads the network in a file.
func Read(ctx context.Context, path string, options Options) (*bigraph.Graph, Summary, error) {
	return ReadAll(ctx, []string{path}, options)
}

// ReadAll reads several files, which need not share a layout, as one network.
func ReadAll(ctx context.Context, paths []string, options Options) (*bigraph.Graph, Summary, error) {
	return collect(ctx, options, func(c *collector) (*bigraph.Graph, error) {
		if len(paths) == 0 {
			return nil, errors.New("there is no file to read")
		}
		for _, path := range paths {
			if err := withFile(path, c.decode); err != nil {
				return nil, err
			}
		}
		return c.graph()
	})
}

// Decode reads a network from a stream.
func Decode(ctx context.Context, r io.Reader, options Options) (*bigraph.Graph, Summary, error) {
	return collect(ctx, options, func(c *collector) (*bigraph.Graph, error) {
		if err := c.decode(r); err != nil {
			return nil, err
		}
		return c.graph()
	})
}

// Refine applies MinWeight, Unweighted and the labels to a graph that came from elsewhere.
func Refine(ctx context.Context, g *bigraph.Graph, options Options) (*bigraph.Graph, Summary, error) {
	return collect(ctx, options, func(*collector) (*bigraph.Graph, error) { return g, nil })
}

func collect(ctx context.Context, options Options, read func(*collector) (*bigraph.Graph, error)) (*bigraph.Graph, Summary, error) {
	if err := options.settle(); err != nil {
		return nil, Summary{}, err
	}
	c := &collector{ctx: ctx, options: options}
	defer c.lists.close()
	g, err := read(c)
	if err == nil {
		g, err = c.refine(g)
	}
	if err != nil {
		return nil, Summary{}, cmp.Or(ctx.Err(), err)
	}
	return g, c.summary, nil
}

// withFile calls read on an open file, and puts the path in front of any error.
func withFile(path string, read func(io.Reader) error) error {
	file, err := os.Open(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot read %s: %w", path, failure.Err)
	}
	defer func() { _ = file.Close() }()
	if err := read(file); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

var errNoEdges = errors.New("the file holds no edges")

// decode adds one file to the collector.
func (c *collector) decode(r io.Reader) error {
	s, err := openSource(c.ctx, r, c.options.Progress)
	if err != nil {
		return err
	}
	defer s.close()
	c.meter, c.before = s.meter, c.listed
	skipped := c.summary.Skipped
	if err := c.decodeSource(s); err != nil || c.listed > c.before {
		return err
	}
	if skipped < c.summary.Skipped {
		return fmt.Errorf("%w, only %s", errNoEdges, count(c.summary.Skipped-skipped, "bad row"))
	}
	return errNoEdges
}

func (c *collector) decodeSource(s *source) error {
	container, err := s.binaryFormat()
	if err != nil {
		return err
	}
	format := c.options.Format
	if container == Binary || container == NPZ {
		if err := c.seal(); err != nil {
			return err
		}
	}
	switch isBinary := format == Parquet || format == XLSX || format == NPZ || format == Binary; {
	case isBinary && format != container:
		return fmt.Errorf("the file is not in the format %s: leave out --format", format)
	case container == Binary:
		return c.readBinary(s)
	case container == NPZ:
		return c.readNPZ(s)
	case isBinary:
		format = Edges
	}
	t, err := c.openTable(s, container, c.options)
	if err != nil {
		return err
	}
	if format == "" {
		if format, err = textFormat(t.head); err != nil {
			return err
		}
	}
	if c.options.Times && format != Edges {
		return errNoTimes
	}
	switch format {
	case Edges:
		return c.readEdges(t)
	case AdjacencyList:
		return c.readAdjacency(t)
	}
	if err := c.seal(); err != nil {
		return err
	}
	switch format {
	case Matrix:
		return c.readMatrix(t)
	case MatrixMarket:
		return c.readMatrixMarket(t.text)
	}
	return c.readPajek(t.text)
}

var errNoTimes = errors.New("the file has no time column: name one as the fourth of --columns")

// A sheet is rows of text, with the options that apply to them.
type sheet struct {
	*text
	head    []byte
	options Options
	kind    string       // for the summary, where the rows come from a binary format
	parquet *parquetFile // that the rows come from, if any
}

// openTable reads a source as text. Parquet and XLSX pass through TSV, so that one
// set of rules covers the headers, names and weights of every table. Once those
// have settled the layout, a sound Parquet file is read by its columns.
func (c *collector) openTable(s *source, container Format, options Options) (t *sheet, err error) {
	t = &sheet{options: options, kind: string(container)}
	var write func(io.Writer) error
	switch container {
	case Parquet:
		t.parquet, err = openParquet(s)
		write = t.parquet.rowsFrom(0, true)
	case XLSX:
		write, err = workbookRows(c.ctx, s, options.Sheet)
	default:
		t.text, err = newText(s, options.Encoding)
	}
	if err != nil {
		return nil, err
	}
	if write != nil {
		t.text = &text{r: s.pipe(c.ctx, write), unit: "row"}
		t.options.Delimiter, t.options.Quotes, s.meter.size = "\t", Yes, 0
	}
	if container == Parquet {
		t.options.Header, t.options.Decimal, t.line = Yes, ".", -1
	}
	t.head, err = t.text.head()
	return t, err
}

var otherText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(<\?xml|<!doctype|<html|<graphml|[\[{]\s*["{\[]|version https://git-lfs)`)
})

// textFormat tells the formats that announce themselves from an edge list.
func textFormat(head []byte) (Format, error) {
	lines := bytes.FieldsFuncSeq(head, func(c rune) bool { return c == '\n' || c == '\r' })
	for line := range lines {
		line = bytes.ToLower(bytes.TrimSpace(line))
		starts := func(prefix string) bool { return bytes.HasPrefix(line, []byte(prefix)) }
		switch {
		case starts("%%matrixmarket"):
			return MatrixMarket, nil
		case slices.ContainsFunc([]string{"*vertices", "*network"}, starts):
			return Pajek, nil
		case len(line) == 0 || isCommentMark(line[0]):
			continue
		case otherText().Match(line), string(line) == "[", string(line) == "{":
			return "", errors.New("the file looks like XML, HTML, JSON or a Git LFS pointer: if it is a list of edges, pass --format edges")
		}
		break
	}
	return Edges, nil
}
