package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/twomode-go/twomode/pkg/graphio"
)

// extensionsOf has the extensions that suit each kind of output.
//
// The tag holds:"graph" on a flag, or for -o on its command, says which kinds the file
// can be. It may list several, or plain extensions as in holds:".svg,.pdf". Without
// the tag a file holds a table, and the -o of a command with --json may hold JSON.
var extensionsOf = map[string][]string{
	"table":      {".tsv", ".csv", ".parquet", ".xlsx"},
	"projection": {".tsv", ".csv", ".parquet", ".xlsx", ".mtx", ".graphml"},
	"graph":      {".tsv", ".csv", ".parquet", ".xlsx", ".mtx", ".graphml", ".bigraph"},
	"vectors":    {".tsv", ".csv", ".parquet", ".xlsx", ".vec"},
	"model":      {".npz"},
	"json":       {".json"},
}

// checkExtension refuses a name that promises a format which the output will not have.
func checkExtension(command *kong.Node, output namedFile) error {
	var allowed []string
	for kind := range strings.SplitSeq(kindsOf(command, output.flag), ",") {
		if suits(output.path, kind) {
			return nil
		}
		if extensions, isKind := extensionsOf[kind]; isKind {
			allowed = append(allowed, extensions...)
		} else {
			allowed = append(allowed, kind)
		}
	}
	choices := allowed[len(allowed)-1]
	if len(allowed) > 1 {
		choices = strings.Join(allowed[:len(allowed)-1], ", ") + " or " + choices
	}
	return fmt.Errorf("%s cannot be written as %s: end the file's name in %s",
		output.flag.ShortSummary(), graphio.FormatOf(output.path), choices)
}

func kindsOf(command *kong.Node, flag *kong.Value) string {
	if kinds := flag.Tag.Get("holds"); kinds != "" || flag.Name != "output" {
		return cmp.Or(kinds, "table")
	}
	if kinds := command.Tag.Get("holds"); kinds != "" {
		return kinds
	}
	json := slices.IndexFunc(command.Flags, func(f *kong.Flag) bool { return f.Name == "json" })
	switch {
	case json < 0:
		return "table"
	case command.Flags[json].Target.Bool():
		return "json"
	}
	return "table,json"
}

func suits(path, kind string) bool {
	format := graphio.FormatOf(path)
	switch {
	case strings.HasPrefix(kind, "."):
		return strings.EqualFold(filepath.Ext(path), kind) || filepath.Ext(path) == ""
	case kind == "model":
		return namesModel(path)
	case format == graphio.TSV: // as is any name that tells no format
		return true
	}
	return slices.ContainsFunc(extensionsOf[kind], func(other string) bool { return graphio.FormatOf(other) == format })
}
