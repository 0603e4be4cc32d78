package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/recommend"
)

type recommendCommand struct {
	For            []string     `sep:"none" placeholder:"NAME" xor:"who" help:"Make a list for this node; by default, for every one. May repeat."`
	Fallback       bool         `help:"Give an unknown --for name the most popular nodes, where it would be an error."`
	Side           bigraph.Side `default:"top" help:"The side of the nodes that lists are for: top or bottom."`
	N              positive     `short:"n" default:"10" help:"The most entries in a list."`
	Has            []string     `sep:"none" placeholder:"NAME[=WEIGHT]" help:"A bottom node that a newcomer has, or that the node of --for has just taken. May repeat."`
	Newcomer       string       `placeholder:"NAME" xor:"who" help:"What to call the newcomer. Without --has, the list is the most popular nodes."`
	Candidate      []string     `sep:"none" placeholder:"NAME" help:"List only such nodes. May repeat."`
	CandidatesFrom string       `file:"read" placeholder:"FILE" help:"The same, from a file of one name a line."`
	Deny           []string     `sep:"none" placeholder:"NAME" help:"Never list this node. May repeat."`
	DenyFrom       string       `file:"read" placeholder:"FILE" help:"The same, from a file of one name a line."`
	Only           []tag        `sep:"none" placeholder:"ATTRIBUTE=VALUE" help:"List only nodes with this value, such as genres=Comedy. May repeat."`
	Except         []tag        `sep:"none" placeholder:"ATTRIBUTE=VALUE" help:"Never list nodes with this value. May repeat."`
	ShowSeen       bool         `help:"Also list the nodes that it already has an edge to."`
	Reasons        int          `placeholder:"N" help:"Add a column with up to this many of the top node's own bottom nodes that led to each entry."`
	Save           string       `file:"write" holds:"model" placeholder:"MODEL" help:"Also save the model to this .npz file."`
	JSON           bool         `help:"Write JSON."`
	outputFlags
	modelFlags
}

func (c *recommendCommand) Run(ctx context.Context, con *console) error {
	if len(c.For) > 1 && len(c.Has) > 0 {
		return errors.New("--has adds to the history of one node: give --for once")
	}
	options, err := c.listOptions(ctx, con)
	if err != nil {
		return err
	}
	needed := []nodeCheck{anyOf(c.Side.Other(), options.Candidates), anyOf(c.Side.Other(), options.Deny)}
	if !c.Fallback {
		needed = append(needed, allOf(c.Side, c.For), c.someItem)
	}
	model, err := c.model(ctx, con, "tuned", needed...)
	if err != nil {
		return err
	}
	if c.Save != "" {
		if err := save(ctx, con, model, c.Save); err != nil {
			return err
		}
	}

	// The lists of named nodes are made first, so that a wrong name writes no header.
	var entries []recommend.Recommendation
	switch {
	case len(c.For) > 0 && len(c.Has) > 0:
		entries, err = model.ForSession(ctx, options, c.For[0], c.items(model.Graph)...)
	case len(c.Has) > 0 || c.Newcomer != "":
		entries, err = model.ForItems(ctx, options, cmp.Or(c.Newcomer, "newcomer"), c.items(model.Graph)...)
	default:
		entries, err = model.For(ctx, options, c.For...)
	}
	if err != nil {
		return err
	}
	if len(c.For)+len(c.Has) == 0 && c.Newcomer == "" {
		options.Skipped = nil // For has reported them already
		anyPopular := slices.Contains(model.Graph.Degrees(c.Side), 0)
		return c.writeLists(ctx, con, model.Graph, anyPopular, func(write entryWriter) error {
			return model.Each(ctx, options, nil, write)
		})
	}
	anyPopular := slices.ContainsFunc(entries, func(entry recommend.Recommendation) bool { return entry.Popular })
	return c.writeLists(ctx, con, model.Graph, anyPopular, func(write entryWriter) error {
		for _, entry := range entries {
			if err := write(entry); err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *recommendCommand) listOptions(ctx context.Context, con *console) (options recommend.Options, err error) {
	options = recommend.Options{
		N: int(c.N), Side: c.Side, ShowSeen: c.ShowSeen, Fallback: c.Fallback, Reasons: c.Reasons,
		Progress: con.progress,
	}
	options.Skipped = func(among string, names []string) {
		con.note("the model does not know %d of the %s, such as %q", len(names), among, names[0])
	}
	for _, t := range c.Only {
		options.Only = append(options.Only, recommend.Tag(t))
	}
	for _, t := range c.Except {
		options.Except = append(options.Except, recommend.Tag(t))
	}
	if options.Candidates, err = c.names(ctx, c.Candidate, c.CandidatesFrom); err != nil {
		return options, err
	}
	options.Deny, err = c.names(ctx, c.Deny, c.DenyFrom)
	return options, err
}

// items reads --has. A node's whole name comes before a name with a weight, so a name may hold an equals sign.
func (c *recommendCommand) items(g *bigraph.Graph) []recommend.Item {
	items := make([]recommend.Item, len(c.Has))
	for i, text := range c.Has {
		items[i].Name = text
		at := strings.LastIndex(text, "=")
		if weight, err := strconv.ParseFloat(text[at+1:], 32); at >= 0 && err == nil && !g.BottomNames().Has(text) {
			items[i] = recommend.Item{Name: text[:at], Weight: new(float32(weight))}
		}
	}
	return items
}

// someItem checks that a newcomer has something to go by.
func (c *recommendCommand) someItem(g *bigraph.Graph) error {
	if len(c.For) > 0 {
		return nil
	}
	var names []string
	for _, item := range c.items(g) {
		names = append(names, item.Name)
	}
	return anyOf(bigraph.Bottom, names)(g)
}

// names joins the names on the command line and those in a file. It is nil if there is neither.
func (c *recommendCommand) names(ctx context.Context, given []string, path string) ([]string, error) {
	if path == "" {
		return given, nil
	}
	listed, err := graphio.ReadNames(ctx, path, c.Encoding)
	return append(listed, given...), err
}
