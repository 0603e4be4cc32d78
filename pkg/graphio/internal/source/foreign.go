package source

import (
	"fmt"
)

// A foreign format is one that twomode knows by its first bytes and does not read.
type foreign struct {
	offset int
	magic  string
	name   string
	remedy string
}

const (
	unpackIt   = "unpack it first"
	viaPandas  = "read it with pandas, and save it with to_parquet or to_csv"
	viaR       = "load it in R, and save the table or the matrix with write.csv"
	viaExcel   = "save it as .xlsx or .csv"
	noNetworks = "it holds no table"
)

var foreignFormats = []foreign{
	{0, "\xd0\xcf\x11\xe0", "an old (.xls) or encrypted Excel workbook", viaExcel},
	{30, "mimetypeapplication/vnd.oasis", "an OpenDocument file (.ods)", viaExcel},
	{0, "\x89HDF\r\n", "an HDF5 file, such as BIOM 2 or AnnData",
		"convert BIOM with biom convert --to-json, and save any other matrix with scipy.sparse.save_npz"},
	{0, "MATLAB 5.0", "a MATLAB file", "read it with scipy.io.loadmat, and save the matrix with scipy.sparse.save_npz"},
	{0, "MATLAB 7.3", "a MATLAB file", "save the matrix from MATLAB with writematrix"},
	{0, "\x93NUMPY", "a dense NumPy array", "save it with scipy.sparse.save_npz"},
	{0, "\x80\x02", "a Python pickle", viaPandas},
	{0, "\x80\x03", "a Python pickle", viaPandas},
	{0, "\x80\x04\x95", "a Python pickle", viaPandas},
	{0, "\x80\x05\x95", "a Python pickle", viaPandas},
	{0, "ARROW1\x00", "an Arrow or Feather file", viaPandas},
	{0, "FEA1\x00", "a Feather file", viaPandas},
	{0, "\xff\xff\xff\xff", "an Arrow stream", "read it with pyarrow.ipc, and save it as Parquet"},
	{0, "Obj\x01", "an Avro file", "save it as Parquet or JSON Lines"},
	{0, "ORC\x11", "an ORC file", viaPandas},
	{0, "RDX2\n", "an R data file (.RData)", viaR},
	{0, "RDX3\n", "an R data file (.RData)", viaR},
	{0, "X\n\x00\x00\x00", "an R data file (.rds)", viaR},
	{0, "<stata_dta>", "a Stata file", viaPandas},
	{0, "$FL2@", "an SPSS file", viaPandas},
	{12, "\xc2\xea\x81\x60", "a SAS file", viaPandas},
	{0, "SQLite format 3\x00", "an SQLite database", "export a table as CSV, with sqlite3 -csv -header"},
	{8, "DUCK\x40\x00", "a DuckDB database", "export a table with COPY … TO, as Parquet or CSV"},
	{0, "\xe2\x9b\xbe gt", "a graph-tool file", "save it as GraphML"},
	{257, "ustar\x00", "a tar archive", unpackIt},
	{257, "ustar  \x00", "a tar archive", unpackIt},
	{0, "\xfd7zXZ", "an xz archive, as some R data files are too", unpackIt},
	{0, "7z\xbc\xaf", "a 7z archive", unpackIt},
	{0, "Rar!\x1a", "a RAR archive", unpackIt},
	{0, "\x04\x22\x4d\x18", "an LZ4 archive", unpackIt},
	{0, "%PDF-", "a PDF document", "copy its table into a spreadsheet, and " + viaExcel},
	{0, "\x89PNG", "a PNG image", noNetworks},
	{0, "\xff\xd8\xff", "a JPEG image", noNetworks},
}

// foreignMembers are the parts by which zip archives of other programs are known. The magic starts a part's name.
var foreignMembers = []foreign{
	{0, "xl/workbook.bin", "a binary Excel workbook (.xlsb)", viaExcel},
	{0, "Index/Document.iwa", "a Numbers workbook", viaExcel},
	{0, "word/", "a Word document", "copy its table into a spreadsheet, and " + viaExcel},
	{0, "Project_xml", "a Gephi project", "export the graph as GEXF or GraphML"},
	{0, "CytoscapeSession", "a Cytoscape session", "export the network as GraphML"},
}

func (f foreign) err() error { return fmt.Errorf("it is %s: %s", f.name, f.remedy) }
