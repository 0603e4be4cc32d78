package graphio

import (
	"fmt"
	"path/filepath"
	"strings"
)

// A Format is a kind of file.
type Format string

// The shapes of a table that is read.
const (
	Edges         Format = "edges"   // delimited text, an edge a row
	AdjacencyList Format = "adjlist" // a top node and its bottom nodes a row
	Matrix        Format = "matrix"  // a row a top node, a column a bottom node
)

// The formats that are read and written. TSV and CSV are read as Edges.
const (
	TSV          Format = "tsv"
	CSV          Format = "csv"
	MatrixMarket Format = "mtx"
	Parquet      Format = "parquet"
	XLSX         Format = "xlsx"
	Binary       Format = "bigraph" // the graph's own arrays, which are mapped and not parsed
)

// The formats that are only written.
const (
	GraphML  Format = "graphml"
	Word2Vec Format = "word2vec"
)

// FormatOf is the format that a path's extension asks to be written, looking past
// .gz and .zst. An extension that names no format stands for TSV.
func FormatOf(path string) Format {
	path = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(path), ".gz"), ".zst")
	switch extension := strings.TrimPrefix(filepath.Ext(path), "."); extension {
	case "csv", "mtx", "parquet", "xlsx", "graphml", "npz", "bigraph":
		return Format(extension)
	case "pq":
		return Parquet
	case "vec", "w2v", "word2vec":
		return Word2Vec
	case "net", "paj":
		return "pajek"
	case "json", "jsonl", "xls", "ods", "xml", "gexf", "gml", "npy", "feather", "zip", "bz2", "xz":
		return Format(extension) // refused by every writer, since TSV under such a name would mislead
	}
	return TSV
}

// IsTable reports whether [WriteTable] writes the format.
func (f Format) IsTable() bool { return f == TSV || f == CSV || f == Parquet || f == XLSX }

func (f Format) cannotHold(what, extensions string) error {
	return fmt.Errorf("%s cannot be written as %s: end the file's name in %s", what, f, extensions)
}
