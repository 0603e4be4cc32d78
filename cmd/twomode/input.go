package main

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/graphio"
)

// inputFlags say how to read a network, and are the same on every command.
type inputFlags struct {
	Format       string             `group:"Input" placeholder:"NAME" help:"One of edges, adjlist, baskets, matrix, gmt, mtx, pajek, graphml, gexf, gml, json, parquet, npz, xlsx, bigraph. Most need no saying."`
	Columns      []string           `group:"Input" placeholder:"TOP,BOTTOM[,WEIGHT]" help:"The columns to read, by name or by number from 1."`
	Header       *bool              `group:"Input" negatable:"" help:"Whether the first row names the columns."`
	Delimiter    string             `group:"Input" placeholder:"TEXT" help:"The text between fields, or tab or space."`
	Decimal      string             `group:"Input" placeholder:"MARK" help:"The decimal mark of the weights: a point or a comma."`
	Comments     *bool              `group:"Input" negatable:"" help:"Whether lines that start with # or % are comments."`
	Quotes       *bool              `group:"Input" negatable:"" help:"Whether double quotes enclose fields."`
	Encoding     string             `group:"Input" placeholder:"NAME" help:"The encoding of text that is not UTF-8, such as latin1."`
	Sheet        string             `group:"Input" placeholder:"NAME" help:"The sheet to read in a workbook, or the network in a Pajek project."`
	Separate     string             `group:"Input" placeholder:"TEXT" help:"The text between several names in one cell, or none."`
	KeepNA       bool               `group:"Input" name:"keep-na" help:"Read NA, NULL and NaN as names, not as missing ones."`
	Sides        string             `group:"Input" placeholder:"HOW" help:"How one set of nodes divides: the name of an attribute, coloring or listed."`
	Where        []string           `group:"Input" sep:"none" placeholder:"COLUMN=VALUE" help:"Keep only such rows. Also != < <= > >=. It may repeat."`
	Weigh        map[string]float64 `group:"Input" mapsep:"," placeholder:"KIND=W,..." help:"The weight of each kind of event, such as view=1,purchase=5."`
	Net          bool               `group:"Input" help:"Subtract negative weights, such as returns, and drop the pairs with nothing left."`
	Unweighted   bool               `group:"Input" help:"Give every edge weight 1."`
	MinWeight    float64            `group:"Input" placeholder:"W" help:"Drop the edges that weigh less."`
	SkipBadRows  bool               `group:"Input" help:"Count and skip the rows that would be errors."`
	TopLabels    string             `file:"read" group:"Input" placeholder:"FILE" help:"A table of top names, display labels and attributes."`
	BottomLabels string             `file:"read" group:"Input" placeholder:"FILE" help:"The same for the bottom names."`
}

func (in *inputFlags) options(con *console) graphio.Options {
	return graphio.Options{
		Format: graphio.Format(in.Format), Columns: in.Columns, Header: choice(in.Header),
		Delimiter: in.Delimiter, Decimal: in.Decimal, Comments: choice(in.Comments), Quotes: choice(in.Quotes),
		Encoding: in.Encoding, Sheet: in.Sheet, Unweighted: in.Unweighted, MinWeight: in.MinWeight,
		Separate: in.Separate, KeepNA: in.KeepNA, Sides: in.Sides, Where: in.Where, Weigh: in.Weigh, Net: in.Net,
		SkipBadRows: in.SkipBadRows, TopLabels: in.TopLabels, BottomLabels: in.BottomLabels, Progress: con.progress,
	}
}

func choice(flag *bool) graphio.Choice {
	switch {
	case flag == nil:
		return ""
	case *flag:
		return graphio.Yes
	}
	return graphio.No
}

// read reads a path, - or dataset:NAME, or several paths as one network, and says what it read.
func (in *inputFlags) read(ctx context.Context, con *console, sources ...string) (*bigraph.Graph, error) {
	return readNetwork(ctx, con, in.options(con), sources...)
}

// readNetwork is read for a command that sets options of its own, such as Times.
func readNetwork(
	ctx context.Context, con *console, options graphio.Options, sources ...string,
) (*bigraph.Graph, error) {
	g, summary, err := openNetwork(ctx, con, options, sources...)
	if err != nil {
		return nil, err
	}
	con.note("read %v", summary)
	return g, nil
}

func openNetwork(
	ctx context.Context, con *console, options graphio.Options, sources ...string,
) (*bigraph.Graph, graphio.Summary, error) {
	if len(sources) == 1 && sources[0] == "-" {
		return graphio.Decode(ctx, con.stdin, options)
	}
	return dataset.OpenAll(ctx, sources, options)
}
