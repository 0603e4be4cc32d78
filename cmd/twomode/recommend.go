package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/recommend"
)

type recommendCommand struct {
	For            []string     `sep:"none" placeholder:"NAME" xor:"who" help:"Make a list for this node; by default, for every one. May repeat."`
	Side           bigraph.Side `default:"top" help:"The side of the nodes that lists are for: top or bottom."`
	N              positive     `short:"n" default:"10" help:"The most entries in a list."`
	Has            []string     `sep:"none" placeholder:"NAME" help:"Make a list for a newcomer who has this bottom node. May repeat."`
	Newcomer       string       `placeholder:"NAME" xor:"who" help:"What to call the newcomer. Without --has, the list is the most popular nodes."`
	Candidate      []string     `sep:"none" placeholder:"NAME" help:"List only such nodes. May repeat."`
	CandidatesFrom string       `file:"read" placeholder:"FILE" help:"The same, from a file of one name a line."`
	Deny           []string     `sep:"none" placeholder:"NAME" help:"Never list this node. May repeat."`
	DenyFrom       string       `file:"read" placeholder:"FILE" help:"The same, from a file of one name a line."`
	ShowSeen       bool         `help:"Also list the nodes that it already has an edge to."`
	Reasons        int          `placeholder:"N" help:"Add a column with up to this many of the top node's own bottom nodes that led to each entry."`
	Save           string       `file:"write" holds:"model" placeholder:"MODEL" help:"Also save the model to this .npz file."`
	outputFlags
	modelFlags
}

// positive is a flag that counts from 1.
type positive int

func (n positive) Validate() error {
	if n < 1 {
		return errors.New("it must be at least 1")
	}
	return nil
}

func (c *recommendCommand) Run(ctx context.Context, con *console) (err error) {
	if len(c.For) > 0 && len(c.Has) > 0 {
		return errors.New("--has describes a newcomer and --for names a known node: use one of them")
	}
	options := recommend.Options{N: int(c.N), Side: c.Side, ShowSeen: c.ShowSeen, Reasons: c.Reasons, Progress: con.progress}
	if options.Candidates, err = c.names(ctx, c.Candidate, c.CandidatesFrom); err != nil {
		return err
	}
	if options.Deny, err = c.names(ctx, c.Deny, c.DenyFrom); err != nil {
		return err
	}
	model, err := c.model(ctx, con, "tuned",
		sought{c.Side, c.For}, sought{bigraph.Bottom, c.Has}, sought{c.Side.Other(), slices.Concat(options.Candidates, options.Deny)})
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
	case len(c.Has) > 0 || c.Newcomer != "":
		entries, err = model.ForNewcomer(ctx, options, cmp.Or(c.Newcomer, "newcomer"), c.Has...)
	case len(c.For) > 0:
		entries, err = model.For(ctx, options, c.For...)
	default:
		anyPopular := loneNodes(model.Graph, c.Side) > 0
		return c.writeLists(ctx, con, model.Graph, anyPopular, func(write func(recommend.Recommendation) error) error {
			return model.Each(ctx, options, nil, write)
		})
	}
	if err != nil {
		return err
	}
	anyPopular := slices.ContainsFunc(entries, func(entry recommend.Recommendation) bool { return entry.Popular })
	return c.writeLists(ctx, con, model.Graph, anyPopular, func(write func(recommend.Recommendation) error) error {
		for _, entry := range entries {
			if err := write(entry); err != nil {
				return err
			}
		}
		return nil
	})
}

// names joins the names on the command line and those in a file. It is nil if there is neither.
func (c *recommendCommand) names(ctx context.Context, given []string, path string) ([]string, error) {
	if path == "" {
		return given, nil
	}
	listed, err := graphio.ReadNames(ctx, path, c.Encoding)
	return append(listed, given...), err
}

// writeLists writes top, bottom and score, and then the labels and reasons that there are.
func (c *recommendCommand) writeLists(ctx context.Context, con *console, g *bigraph.Graph, anyPopular bool,
	each func(write func(recommend.Recommendation) error) error) error {
	columns := []string{"top", "bottom", "score"}
	var extras []func(recommend.Recommendation) string
	addIf := func(wanted bool, column string, cell func(recommend.Recommendation) string) {
		if wanted {
			columns, extras = append(columns, column), append(extras, cell)
		}
	}
	addIf(g.TopNames().Labeled(), "top_label", func(r recommend.Recommendation) string { return r.Top.Label })
	addIf(g.BottomNames().Labeled(), "bottom_label", func(r recommend.Recommendation) string { return r.Bottom.Label })
	addIf(c.Reasons > 0 || anyPopular, "because", because)
	return c.table(ctx, con, columns, func(t *graphio.Table) error {
		return each(func(entry recommend.Recommendation) error {
			t.Text(entry.Top.Name).Text(entry.Bottom.Name).Float32(entry.Score)
			for _, cell := range extras {
				t.Text(cell(entry))
			}
			return t.End()
		})
	})
}

func because(entry recommend.Recommendation) string {
	if entry.Popular {
		return "popularity, for want of a history"
	}
	labels := make([]string, len(entry.Because))
	for i, reason := range entry.Because {
		labels[i] = reason.Label
	}
	return strings.Join(labels, "; ")
}
