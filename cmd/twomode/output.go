package main

import (
	"context"
	"fmt"
	"io"

	"github.com/twomode-go/twomode/pkg/graphio"
)

// outputFlags say where a command's result goes.
type outputFlags struct {
	Output string `file:"write" short:"o" placeholder:"FILE" help:"Write to this file, in the format that its extension names, and not to standard output as TSV."`
}

// write runs one of graphio's writers on the output file, or on standard output.
func (out outputFlags) write(con *console, write func(io.Writer, graphio.Format) error) error {
	if out.Output != "" && out.Output != "-" {
		return graphio.Save(out.Output, write)
	}
	con.endProgress()
	return write(con.stdout, graphio.TSV)
}

// table writes the rows that fill adds.
func (out outputFlags) table(
	ctx context.Context, con *console, columns []string, fill func(*graphio.Table) error,
) error {
	return out.write(con, func(w io.Writer, format graphio.Format) error {
		return graphio.WriteTable(ctx, w, format, columns, fill)
	})
}

// checkTable refuses, before any work is done, a name that no table can be written to.
func (out outputFlags) checkTable(ctx context.Context) error {
	if format := graphio.FormatOf(out.Output); !format.IsTable() {
		return graphio.WriteTable(ctx, io.Discard, format, nil, nil) // for its refusal
	}
	return nil
}

// checkTableOrJSON is checkTable for a command that has the --json flag.
func (out outputFlags) checkTableOrJSON(ctx context.Context, flag bool) error {
	switch format := graphio.FormatOf(out.Output); {
	case !out.wantsJSON(flag):
		return out.checkTable(ctx)
	case format != "json" && format != graphio.TSV:
		return fmt.Errorf("--json cannot be written as %s: end the file's name in .json", format)
	}
	return nil
}

// wantsJSON reports whether the --json flag or the output's name asks for JSON.
func (out outputFlags) wantsJSON(flag bool) bool {
	return flag || graphio.FormatOf(out.Output) == "json"
}

// json writes a result as JSON.
func (out outputFlags) json(con *console, result any) error {
	return out.write(con, func(w io.Writer, _ graphio.Format) error { return (&console{stdout: w}).json(result) })
}
