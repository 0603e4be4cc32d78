package graphio

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/jsonfile"
	"github.com/twomode-go/twomode/pkg/graphio/internal/parquet"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
	"github.com/twomode-go/twomode/pkg/graphio/internal/table"
	"github.com/twomode-go/twomode/pkg/graphio/internal/xlsx"
)

// An input is a file whose format is known, opened as far as finding that took.
type input struct {
	format   Format            // for a table, its shape
	sheet    *table.Sheet      // if it is a table
	text     *scan.Text        // if it is other text
	document jsonfile.Document // if it is BIOM, or nodes and links
}

// shapes are the formats that any table can have, be it text, Parquet, a workbook or JSON.
var shapes = []Format{Edges, Matrix, AdjacencyList, "baskets", "gmt"}

// tableInput gives a sheet the options. Unless those give its shape, it counts as edges.
func tableInput(sheet *table.Sheet, options Options) input {
	if !slices.Contains(shapes, options.Format) {
		options.Format = ""
	}
	if sheet.Dialect != nil { // A typed file has numbers of its own.
		options.Decimal = cmp.Or(options.Decimal, ".")
	}
	sheet.Options = options.forTable()
	return input{format: cmp.Or(options.Format, Edges), sheet: sheet}
}

// identify finds the format of a source, whose path may be "".
func identify(ctx context.Context, s *source.Source, path string, options Options) (input, error) {
	found, err := s.BinaryFormat()
	if err != nil {
		return input{}, err
	}
	format, asked := Format(found), options.Format
	isBinary := slices.Contains([]Format{Parquet, XLSX, "npz", Binary}, asked)
	if asked != "" && asked != format && (isBinary || format != "" && !slices.Contains(shapes, asked)) {
		return input{}, fault.Errorf("the file is not in the format %s: leave out %v",
			asked, fault.Setting{Option: "Format"})
	}
	var sheet *table.Sheet
	switch format {
	case "":
		return identifyText(s, path, options)
	case Parquet:
		var file *parquet.Table
		if file, err = parquet.Open(s); err == nil {
			sheet, err = file.Sheet()
		}
	case XLSX:
		sheet, err = xlsx.Open(ctx, s, options.Sheet)
	default:
		return input{format: format}, nil
	}
	if err != nil {
		return input{}, err
	}
	return tableInput(sheet, options), nil
}

// A text's format shows in its first peekSize bytes. A line of JSON Lines has ended within linePeekSize.
const (
	peekSize     = 32 << 10
	linePeekSize = 1 << 20
)

func identifyText(s *source.Source, path string, options Options) (input, error) {
	text, err := scan.NewText(s, options.Encoding)
	if err != nil {
		return input{}, err
	}
	start, err := text.Peek(peekSize)
	if err != nil {
		return input{}, err
	}
	format := options.Format
	shown, err := textFormat(start)
	switch {
	case format == "" && err != nil:
		return input{}, err
	case format == "":
		format = cmp.Or(shown, formatByName(path))
	case shown == "json" && slices.Contains(shapes, format) && options.Delimiter == "" && isJSON(start):
		format = shown
	}
	switch {
	case format == "json":
		return identifyJSON(s, text, options)
	case format == "" || slices.Contains(shapes, format):
		options.Format = format
		return tableInput(&table.Sheet{Text: text}, options), nil
	}
	return input{format: format, text: text}, nil
}

// isJSON tells JSON from text whose first name only starts as JSON does.
func isJSON(start []byte) bool {
	return jsonfile.IsLines(start) || len(start) == peekSize || bytes.ContainsAny(lastByte(start), "]}")
}

func lastByte(text []byte) []byte {
	text = bytes.TrimSpace(text)
	return text[max(0, len(text)-1):]
}

func identifyJSON(s *source.Source, text *scan.Text, options Options) (input, error) {
	start, err := text.Peek(linePeekSize)
	if err != nil {
		return input{}, err
	}
	switch {
	case jsonfile.IsLines(start):
	case bytes.HasPrefix(bytes.TrimSpace(start), []byte("[")):
		text = jsonfile.Items(s, text.Rest())
	default:
		document, err := jsonfile.ReadDocument(text.Rest(), s.Position().Size)
		if err != nil {
			return input{}, err
		}
		if format := document.Format(); format != "" {
			return input{format: Format(format), document: document}, nil
		}
		if text, err = document.Records(s, options.Sheet); err != nil {
			return input{}, err
		}
	}
	sheet, err := jsonfile.Sheet(text)
	if err != nil {
		return input{}, err
	}
	return tableInput(sheet, options), nil
}

// formatByName is the format of the two kinds of file that have no mark but their extension, or else "".
func formatByName(path string) Format {
	name := strings.ToLower(filepath.Base(path))
	for _, packed := range []string{".gz", ".bz2", ".zst", ".zip"} {
		name = strings.TrimSuffix(name, packed)
	}
	return map[string]Format{".gmt": "gmt", ".mtx": MatrixMarket}[filepath.Ext(name)]
}
