package dataset

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io/fs"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// readTable reads a small table whose rows have at least the given number of
// fields. Only a table with commas between its fields has quotes.
func readTable(dir fs.FS, name, delimiter string, fields int) (rows [][]string, err error) {
	text, err := fs.ReadFile(dir, name)
	if err != nil {
		return nil, err
	}
	if delimiter == "," {
		reader := csv.NewReader(bytes.NewReader(text))
		reader.LazyQuotes = true
		if rows, err = reader.ReadAll(); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	} else {
		for line := range strings.Lines(string(text)) {
			rows = append(rows, strings.Split(strings.TrimRight(line, "\r\n"), delimiter))
		}
	}
	for i, row := range rows {
		if len(row) < fields {
			return nil, fmt.Errorf("%s: line %d has %d fields, not %d", name, i+1, len(row), fields)
		}
	}
	return rows, nil
}

// withLabels labels one side from rows of a name, a label and the attributes.
func withLabels(g *bigraph.Graph, side bigraph.Side, rows [][]string, attributes ...string) (*bigraph.Graph, error) {
	sides := [2]*bigraph.Names{bigraph.Top: g.TopNames(), bigraph.Bottom: g.BottomNames()}
	labels := make([]string, sides[side].Len())
	columns := make([]bigraph.Attribute, len(attributes))
	for i, name := range attributes {
		columns[i] = bigraph.Attribute{Name: name, Values: make([]string, len(labels))}
	}
	for _, row := range rows {
		if node, found := sides[side].Index(row[0]); found {
			labels[node] = strings.TrimSpace(row[1])
			for i, column := range columns {
				column.Values[node] = row[2+i]
			}
		}
	}
	var err error
	if sides[side], err = sides[side].WithLabels(labels, columns...); err != nil {
		return nil, err
	}
	return g.Renamed(sides[bigraph.Top], sides[bigraph.Bottom])
}

// A labeler labels a graph from the files in a folder.
type labeler func(fs.FS, *bigraph.Graph) (*bigraph.Graph, error)

// labelsIn labels one side from a file with the columns that withLabels takes.
func labelsIn(name, delimiter string, side bigraph.Side, attributes ...string) labeler {
	return func(dir fs.FS, g *bigraph.Graph) (*bigraph.Graph, error) {
		rows, err := readTable(dir, name, delimiter, 2+len(attributes))
		if err != nil {
			return nil, err
		}
		return withLabels(g, side, rows, attributes...)
	}
}
