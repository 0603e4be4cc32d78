package main

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/twomode-go/twomode/gonbutil/report"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/graphio"
)

type reportCommand struct {
	File   string `file:"read" arg:"" help:"A path, - or dataset:NAME."`
	Output string `file:"write" holds:".html" short:"o" required:"" placeholder:"PAGE" help:"The page to write, such as report.html."`
	Title  string `placeholder:"TEXT" help:"The page's title; by default, the file's name."`
	Seed   uint64 `default:"0" help:"The same seed gives the same report."`
	stepFlags
	inputFlags
}

func (c *reportCommand) Run(ctx context.Context, con *console) error {
	options := c.options(con)
	options.TimesIfAny = true // so that prediction is tested on the latest edges
	g, summary, err := openNetwork(ctx, con, options, c.File)
	if err != nil {
		return err
	}
	con.note("read %v", summary)
	if g, err = c.applySteps(con, g); err != nil {
		return err
	}
	title := cmp.Or(c.Title, filepath.Base(strings.TrimPrefix(c.File, dataset.Prefix)))
	r, err := report.New(ctx, g, report.Options{
		Title: title, Read: summary.String(), Seed: c.Seed, Progress: con.progress,
	})
	if err != nil {
		return err
	}
	con.note("%v", r)
	return outputFlags{Output: c.Output}.write(con, func(w io.Writer, _ graphio.Format) error { return r.WriteHTML(w) })
}
