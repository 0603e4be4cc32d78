package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/method"
)

type evaluateCommand struct {
	Files []string `file:"read" arg:"" optional:"" name:"file" help:"The network to split: a path, - or dataset:NAME. With --test alone, a model file. After --train, more training files."`
	Train []string `file:"read" sep:"none" placeholder:"FILE" help:"The training edges, if they are split already. Several files are one network."`
	Test  string   `file:"read" placeholder:"FILE" help:"The test edges that go with --train, or with a model file."`

	Protocol []eval.Protocol `default:"ranking" enum:"ranking,heaviest,links,hard-links" help:"One or more of ${enum}."`
	N        int             `short:"n" help:"The length of a list: by default 20, or 10 under heaviest."`
	ShowSeen bool            `help:"Let training edges take places in the lists, and count repeats of them as hits."`
	MaxWork  float64         `placeholder:"SECONDS" help:"Skip a method whose fit is estimated at more CPU seconds."`
	Cache    string          `placeholder:"DIR" help:"Keep finished runs in this folder, and resume from them."`
	Timing   bool            `help:"Also report the CPU seconds of a fit."`
	JSON     bool            `help:"Write JSON."`
	outputFlags

	Split string `group:"Splitting" placeholder:"HOW" help:"Test on a share of the edges, at random (the default) or the latest in time; on each top node's last edge; or on a dataset's published test edges: random, time, last or published."`
	splitFlags

	Method []string `group:"Method" default:"tuned" placeholder:"NAME" help:"all, or one or more of ${methods}; by default tuned."`
	methodFlags
	inputFlags
}

type splitFlags struct {
	TestShare float64 `group:"Splitting" placeholder:"S" help:"The share of the edges to test on; 0.4."`
	Splits    int     `group:"Splitting" placeholder:"N" help:"The number of random splits to average over; 1."`
	Core      int     `group:"Splitting" placeholder:"K" help:"First keep only the k-core."`
}

func (c *evaluateCommand) Run(ctx context.Context, con *console) error {
	if (c.N != 0 || c.ShowSeen) && !slices.ContainsFunc(c.Protocol, eval.Protocol.Ranks) {
		return errors.New("-n and --show-seen apply only to --protocol ranking and heaviest")
	}
	prepare := c.toFit
	if c.Test != "" && len(c.Train) == 0 && len(c.Files) == 1 {
		prepare = c.saved
	}
	methods, splits, err := prepare(ctx, con)
	if err != nil {
		return err
	}
	if repeats := splits[0].WithRepeats; repeats != nil && !c.ShowSeen {
		con.note("left out %d of the test edges, which are training edges too; --show-seen counts them",
			repeats.NumEdges()-splits[0].Test.NumEdges())
	}
	tested := splits[0].Test
	if c.ShowSeen {
		tested = cmp.Or(splits[0].WithRepeats, tested)
	}
	con.note("training on %d edges, and testing on %d", splits[0].Train.NumEdges(), tested.NumEdges())
	results, err := eval.CompareOn(ctx, splits, methods, eval.Options{
		Protocols: c.Protocol, N: c.N, ShowSeen: c.ShowSeen, MaxWork: c.MaxWork, Cache: c.Cache, Progress: con.progress,
	})
	if err != nil {
		return err
	}
	for _, r := range results[:len(results)/len(c.Protocol)] {
		if r.Skipped() {
			con.note("%s: skipped, at an estimated %.3g CPU seconds; raise --max-work to run it", r.Method, r.Work)
		} else if r.Note != "" {
			con.note("%s: %s", r.Method, r.Note)
		}
	}
	return c.report(ctx, con, results, len(splits))
}

// toFit returns the methods to fit, and the splits to fit them on.
func (c *evaluateCommand) toFit(ctx context.Context, con *console) ([]embedding.Method, []eval.Split, error) {
	if slices.Contains(c.Method, "all") {
		c.Method = method.Names()
	}
	methods, err := method.Select(c.Method, c.methodOptions(con))
	if err != nil {
		return nil, nil, err
	}
	splits, err := c.splits(ctx, con)
	return methods, splits, err
}

// saved returns a model file's model, and the split of its own edges and the test edges.
func (c *evaluateCommand) saved(ctx context.Context, con *console) ([]embedding.Method, []eval.Split, error) {
	model, err := openModel(c.Files[0])
	if errors.Is(err, embedding.ErrNotModel) {
		return nil, nil, errNoSplit
	}
	if err != nil {
		return nil, nil, err
	}
	if flag := con.firstGiven("Method", "Splitting", "cache"); flag != "" {
		return nil, nil, alreadyFitted(flag)
	}
	split, err := c.withTest(ctx, con, model.Graph, c.options(con))
	return []embedding.Method{eval.Saved(model.Model)}, []eval.Split{split}, err
}

var errNoSplit = errors.New("name a network to split, or give both --train and --test, or a model file and --test")

func (c *evaluateCommand) splits(ctx context.Context, con *console) ([]eval.Split, error) {
	given := len(c.Train) > 0
	switch {
	case given != (c.Test != "") || !given && len(c.Files) == 0:
		return nil, errNoSplit
	case given && c.Split != "":
		return nil, errors.New("--split does not apply to --train and --test, which are split already")
	case given || c.Split == "published":
		if flag := con.firstGiven("test-share", "splits", "core"); flag != "" {
			return nil, fmt.Errorf("%s does not apply to edges that are split already", flag)
		}
		read := c.published
		if given {
			read = c.given
		}
		split, err := read(ctx, con)
		split.Seed = c.Seed
		return []eval.Split{split}, err
	case !slices.Contains([]eval.Holdout{"", eval.Random, eval.ByTime, eval.LeaveLastOut}, eval.Holdout(c.Split)):
		return nil, fmt.Errorf("there is no split %q: use random, time, last or published", c.Split)
	case c.IgnoreTimes && c.Split != "" && c.Split != string(eval.Random):
		return nil, errors.New("--ignore-times does not apply to a split by time")
	case eval.Holdout(c.Split) == eval.LeaveLastOut && c.TestShare != 0:
		return nil, errors.New("--test-share does not apply to --split last")
	}
	holdout, options := eval.Holdout(c.Split), c.options(con)
	options.Times = holdout == eval.ByTime || holdout == eval.LeaveLastOut
	g, err := readNetwork(ctx, con, options, c.Files...)
	if err != nil {
		return nil, err
	}
	return eval.Splits(g, eval.SplitOptions{
		Holdout: holdout, Share: c.TestShare, Core: c.Core, Repeats: c.Splits, Seed: c.Seed,
	})
}

func (c *evaluateCommand) given(ctx context.Context, con *console) (eval.Split, error) {
	options := c.inputOptions(con, &c.inputFlags, c.Method...)
	train, err := readNetwork(ctx, con, options, slices.Concat(c.Train, c.Files)...)
	if err != nil {
		return eval.Split{}, err
	}
	return c.withTest(ctx, con, train, options)
}

// withTest reads the test edges that go with some training edges.
func (c *evaluateCommand) withTest(
	ctx context.Context, con *console, train *bigraph.Graph, options graphio.Options,
) (eval.Split, error) {
	test, err := readNetwork(ctx, con, options, c.Test)
	if err != nil {
		return eval.Split{}, err
	}
	split, _, err := eval.NewSplit(train, test)
	if err != nil {
		return eval.Split{}, err
	}
	if train.Rows().Times != nil && split.Train.Rows().Times == nil {
		con.note("the test edges are not the later ones, so no method sees the times")
	}
	tops, bottoms := split.Train.NumTop()-train.NumTop(), split.Train.NumBottom()-train.NumBottom()
	if tops+bottoms > 0 {
		con.note("%d top and %d bottom nodes are only in the test edges; they count, though no method knows them",
			tops, bottoms)
	}
	return split, nil
}

func (c *evaluateCommand) published(ctx context.Context, con *console) (eval.Split, error) {
	name, isDataset := strings.CutPrefix(c.Files[0], dataset.Prefix)
	if !isDataset || len(c.Files) > 1 {
		return eval.Split{}, errors.New("--split published needs one dataset:NAME; for files, use --train and --test")
	}
	if flag := con.firstGiven("Input"); flag != "" {
		const message = "%s does not apply to --split published: use --train %s/train --test %[2]s/test"
		return eval.Split{}, fmt.Errorf(message, flag, c.Files[0])
	}
	s, err := dataset.Store{Progress: con.progress}.LoadSplit(ctx, name)
	return eval.Split{Train: s.Train, Test: s.Test, TrainPairs: s.TrainPairs, TestPairs: s.TestPairs}, err
}
