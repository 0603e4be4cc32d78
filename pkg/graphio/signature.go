package graphio

import (
	"bytes"
	"errors"
	"regexp"

	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// A signature is how a text format starts, in lower case and after any comments.
type signature struct {
	prefix string
	rest   string // a pattern for what follows, which is compiled only for a file that has the prefix
}

func (s signature) matches(start []byte) bool {
	rest, found := bytes.CutPrefix(start, []byte(s.prefix))
	return found && regexp.MustCompile(`^(`+s.rest+`)`).Match(rest)
}

var readFormats = map[signature]Format{
	{"*vertices", ``}:                            "pajek",
	{"*net", `(work)?\s`}:                        "pajek",
	{"<", `\?xml|!--|!doctype|graphml|gexf`}:     GraphML,
	{"graph", `\s*\[`}:                           "gml",
	{"creator", `\s+"`}:                          "gml",
	{"version", `\s+[\d.]+\s+graph\s*\[`}:        "gml",
	{"{", `\s*["}]`}:                             "json",
	{"[", `\s*([{\["\]]|-?[\d.]+\s*,.*\]\s*\n)`}: "json",

	// A comment or a Markdown fence above JSON is a bad line.
	{"//", `.*\s+\{\s*"`}:  "json",
	{"```", `.*\s+\{\s*"`}: "json",
}

// refusedFormats say what a file is, and how to convert it.
var refusedFormats = map[signature]string{
	{"<", `!doctype html|html`}:             "a web page in HTML: download the raw file that it shows",
	{"version https://git-lfs", ``}:         "a Git LFS pointer: get the file itself with git lfs pull",
	{"dl", `[\s,]+(n|nr|nc|nm|format)\s*=`}: "a UCINET DL file: export the matrix from UCINET to Excel or Pajek",

	{"fn ", `.*\s+vr 1\.0`}:       webOfScience,
	{"pt ", `[a-z]\s+au `}:        webOfScience,
	{"ty  - ", ``}:                "a list of references in RIS: export it as CSV",
	{"pmid- ", ``}:                "a list of references in MEDLINE's form: export it as CSV",
	{"@", `[a-z]+\s*\{`}:          "a list of references in BibTeX: export it as CSV",
	{"@relation", `\s`}:           "a Weka ARFF file: save it as CSV",
	{"graph", `( +\w+)?\s*\{\s`}:  graphviz,
	{"digraph", `(\s+\S+)?\s*\{`}: graphviz,
	{"strict ", `(di)?graph`}:     graphviz,
	{"nodedef>", ``}:              "a GUESS GDF file: open it in Gephi, and export it as GEXF",
	{"(tlp ", ``}:                 "a Tulip file: export it as GML",
}

const (
	webOfScience = "a tagged export of Web of Science: export it as a tab-delimited file or for Excel"
	graphviz     = "a Graphviz DOT file: convert it with gv2gml"
)

// signatureSize is how much of the first lines a signature is sought in.
const signatureSize = 256

// textFormat is the format that the start of a text announces, or "" for a table.
func textFormat(start []byte) (Format, error) {
	for start = bytes.TrimSpace(start); len(start) > 0 && scan.IsCommentMark(start[0]); start = bytes.TrimSpace(start) {
		end := bytes.IndexAny(start, "\r\n")
		if end < 0 {
			end = len(start)
		}
		if bytes.HasPrefix(bytes.ToLower(bytes.TrimLeft(start[:end], "% ")), []byte("matrixmarket matrix")) {
			return MatrixMarket, nil
		}
		start = start[end:]
	}
	first := append(bytes.ToLower(start[:min(len(start), signatureSize)]), '\n')
	for s, refusal := range refusedFormats {
		if s.matches(first) {
			return "", errors.New("it is " + refusal)
		}
	}
	for s, format := range readFormats {
		if s.matches(first) {
			return format, nil
		}
	}
	return "", nil
}
