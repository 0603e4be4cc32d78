package main

import (
	"context"
	"io"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
)

// outputFlags say where a command's result goes.
type outputFlags struct {
	Output string `file:"write" short:"o" placeholder:"FILE" help:"Write to this file, in the format that its extension names, and not to standard output as TSV."`
}

// write runs one of graphio's writers on the output file, or on standard output.
func (out outputFlags) write(con *console, write func(io.Writer, graphio.Format) error) error {
	if out.Output == "" || out.Output == "-" {
		return con.write(func(w io.Writer) error { return write(w, graphio.TSV) })
	}
	var watcher escapeWatcher
	err := graphio.Save(out.Output, func(w io.Writer, format graphio.Format) error {
		return writeVisibly(w, func(w io.Writer) error { // it may be /dev/tty
			watcher.Writer = w
			return write(&watcher, format)
		})
	})
	if err == nil && watcher.first != "" {
		con.note("in CSV, names such as %.40q gain an apostrophe, so that no spreadsheet computes them: "+
			".tsv and .parquet keep names exact", watcher.first)
	}
	return err
}

// An escapeWatcher is told by graphio's writers when a name is changed on its way into CSV.
type escapeWatcher struct {
	io.Writer
	first string
}

func (w *escapeWatcher) Escaped(name string) { w.first = name }

// table writes the rows that fill adds.
func (out outputFlags) table(
	ctx context.Context, con *console, columns []string, fill func(*graphio.Table) error,
) error {
	return out.write(con, func(w io.Writer, format graphio.Format) error {
		return graphio.WriteTable(ctx, w, format, columns, fill)
	})
}

// writeGraph writes a network.
func (out outputFlags) writeGraph(ctx context.Context, con *console, g *bigraph.Graph) error {
	return out.write(con, func(w io.Writer, format graphio.Format) error {
		return graphio.WriteGraph(ctx, w, format, g)
	})
}

// wantsJSON reports whether the --json flag or the output's name asks for JSON.
func (out outputFlags) wantsJSON(flag bool) bool {
	return flag || graphio.FormatOf(out.Output) == "json"
}

// json writes a result as JSON.
func (out outputFlags) json(con *console, result any) error {
	return out.write(con, func(w io.Writer, _ graphio.Format) error { return writeJSON(w, result) })
}
