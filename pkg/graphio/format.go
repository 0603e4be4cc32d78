package graphio

import (
	"fmt"
	"path/filepath"
	"slices"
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
	GraphML      Format = "graphml"
	Binary       Format = "bigraph" // the graph's own arrays, which are mapped and not parsed
)

// Word2Vec is text of a name and its vector a line. It is only written.
const Word2Vec Format = "word2vec"

// FormatOf is the format that a path's extension asks to be written, looking past
// .gz and .zst. An extension that names no format stands for TSV.
func FormatOf(path string) Format {
	path = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(path), ".gz"), ".zst")
	extension := strings.TrimPrefix(filepath.Ext(path), ".")
	switch extension {
	case "csv", "mtx", "parquet", "xlsx", "graphml", "npz", "bigraph":
		return Format(extension)
	case "pq":
		return Parquet
	case "vec", "w2v", "word2vec":
		return Word2Vec
	case "net", "paj":
		return "pajek"
	}
	if slices.Contains(otherFormats, extension) {
		return Format(extension)
	}
	return TSV
}

// otherFormats are the extensions that every writer here refuses, since TSV under such a name would mislead.
var otherFormats = strings.Fields(`
json jsonl ndjson geojson xml yaml yml toml
xls xlsb xlsm ods numbers doc docx odt rtf ppt pptx odp md tex html htm xhtml ipynb
png jpg jpeg gif bmp tif tiff webp svg svgz pdf ps eps emf mp4
gexf gml gdf gephi dot gv gt g6 cx cys xgmml sif dl biom
npy pkl pickle joblib pt pth onnx safetensors h5 hdf hdf5 h5ad loom nc zarr mat jld2
feather arrow ipc avro orc msgpack rds rda rdata sav dta sas7bdat arff db sql sqlite sqlite3 duckdb
zip tar tgz bz2 xz 7z rar lz4 lzma br`)

// IsTable reports whether [WriteTable] writes the format.
func (f Format) IsTable() bool { return f == TSV || f == CSV || f == Parquet || f == XLSX }

func (f Format) cannotHold(what, extensions string) error {
	return fmt.Errorf("%s cannot be written as %s: end the file's name in %s", what, f, extensions)
}
