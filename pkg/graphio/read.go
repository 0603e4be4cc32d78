package graphio

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/cluster"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/native"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// Read reads the network in a file, or in a folder of Parquet files.
func Read(ctx context.Context, path string, options Options) (*bigraph.Graph, Summary, error) {
	return ReadAll(ctx, []string{path}, options)
}

// ReadAll reads several files, which need not share a layout, as one network.
func ReadAll(ctx context.Context, paths []string, options Options) (*bigraph.Graph, Summary, error) {
	return run(ctx, options, func(r *reader) (*bigraph.Graph, error) {
		if len(paths) == 0 {
			return nil, errors.New("there is no file to read")
		}
		for _, path := range paths {
			checked := len(r.Checks)
			if err := withFile(path, func(file *os.File) error { return r.add(file, path) }); err != nil {
				return nil, err
			}
			for i, check := range r.Checks[checked:] {
				r.Checks[checked+i] = func(g *bigraph.Graph) error { return inFile(path, check(g)) }
			}
		}
		return r.graph()
	})
}

// Decode reads a network from a stream.
func Decode(ctx context.Context, stream io.Reader, options Options) (*bigraph.Graph, Summary, error) {
	return run(ctx, options, func(r *reader) (*bigraph.Graph, error) {
		if err := r.add(stream, ""); err != nil {
			return nil, inFile("", err)
		}
		g, err := r.graph()
		return g, inFile("", err)
	})
}

// Refine applies MinWeight, Unweighted and the labels to a graph that came from elsewhere.
func Refine(ctx context.Context, g *bigraph.Graph, options Options) (*bigraph.Graph, Summary, error) {
	return run(ctx, options, func(*reader) (*bigraph.Graph, error) { return g, nil })
}

// ReadShare opens a binary graph file on every rank of a team. Each reads and checks
// only its own rows, so the graph is for work that the team shares, such as GEBEᵖ.
func ReadShare(ctx context.Context, team cluster.Team, path string) (g *bigraph.Graph, err error) {
	err = withFile(path, func(file *os.File) error {
		info, err := file.Stat()
		if err == nil {
			g, err = native.Read(ctx, team, io.NewSectionReader(file, 0, info.Size()), false)
		}
		return err
	})
	if !cluster.AllWell(team, err) {
		return nil, cmp.Or(ctx.Err(), err, cluster.ErrOtherRank)
	}
	return g, nil
}

// ReadNames reads a text file of one name a line. Empty lines are left out, and
// the result is never nil. The encoding is as in Options.
func ReadNames(ctx context.Context, path, encoding string) ([]string, error) {
	names := []string{}
	err := withFile(path, func(file *os.File) error {
		t, err := scan.NewText(file, encoding)
		if err != nil {
			return err
		}
		for !t.Ended {
			chunk, err := t.Next(nil)
			if err := cmp.Or(err, t.Locate(scan.CheckEncoding(chunk)), ctx.Err()); err != nil {
				return err
			}
			t.Line += scan.LineEnds(chunk)
			for line := range scan.Lines(chunk) {
				if name := bytes.TrimSpace(line); len(name) > 0 {
					names = append(names, string(name))
				}
			}
		}
		return nil
	})
	return names, err
}

// A reader is the state of one call that reads a network.
type reader struct {
	*collect.Collector
	options Options
	summary Summary
}

// run checks the options, has read make a graph, and refines that.
func run(
	ctx context.Context, options Options, read func(*reader) (*bigraph.Graph, error),
) (*bigraph.Graph, Summary, error) {
	if err := options.normalize(); err != nil {
		return nil, Summary{}, err
	}
	r := &reader{Collector: &collect.Collector{Ctx: ctx, Options: options.forCollector()}, options: options}
	defer r.Close()
	g, err := read(r)
	if err == nil {
		g, err = r.refine(g)
	}
	if err != nil {
		return nil, Summary{}, cmp.Or(ctx.Err(), err)
	}
	r.summary.Top, r.summary.Bottom, r.summary.Edges = g.NumTop(), g.NumBottom(), g.NumEdges()
	r.summary.Skipped, r.summary.Causes, r.summary.Excluded = collect.Total(r.Skipped), r.Skipped, r.Excluded
	r.summary.Nouns, r.summary.Notes = [2]string{g.TopNames().Noun(), g.BottomNames().Noun()}, r.Notes
	return g, r.summary, nil
}

func (r *reader) graph() (g *bigraph.Graph, err error) {
	g, r.summary.Merged, err = r.Graph()
	return g, err
}

// withFile calls read on an open file, and gives any error the path.
func withFile(path string, read func(*os.File) error) error {
	file, err := os.Open(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot read %s: %w", path, failure.Err)
	}
	defer func() { _ = file.Close() }()
	return inFile(path, read(file))
}
