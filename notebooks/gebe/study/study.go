// Package study reruns the experiments of the GEBE paper (Yang, Shi, Huang and
// Xiao, SIGMOD 2022) for the notebooks in notebooks/gebe.
//
// [Study.Run] puts every method through one [Task] on some networks. Its
// [Reports] hold our figures and the paper's, in separate fields and columns.
// [Study.Growth] times methods on generated graphs.
//
// Every method runs at its defaults. Finished fits are cached, so a study that is
// interrupted resumes, and the notebooks share their runs.
package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/twomode-go/twomode/internal/version"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/method"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/progress"
)

// A Study says how to run the experiments. The zero value is the paper's scale.
type Study struct {
	// Quick takes one split, 16 dimensions, and a small sample of each network.
	Quick bool
	// Data is "real", or "generated" to use a generated network in place of any dataset.
	Data string
	// MaxWork is the estimate of CPU seconds above which a method gets a dash; 0
	// for 600, which is five minutes on two cores.
	MaxWork float64
	// Missing is told of a dataset that cannot be had, and says whether to go on without it.
	Missing func(name string, err error) bool
	// Cache is the folder of finished runs; "" for runs in $TWOMODE_CELL_CACHE, or else in dataset.CacheDir.
	Cache    string
	Progress progress.Func
}

const (
	defaultMaxWork = 600
	largeEdges     = 500_000 // from here on, one split
	quickEdges     = 3000
	quickBottoms   = 200
	quickDim       = 16
	generated      = "generated"
)

// A Network is a dataset made ready for a task.
type Network struct {
	Dataset string // its name in the catalogue, or "generated", or "a sample of NAME"
	*bigraph.Graph
}

// Load returns a dataset as the task prepares it, or a generated network if it is missing.
func (s Study) Load(ctx context.Context, task Task, name string) (Network, error) {
	n, err := s.load(ctx, task, name)
	if err == nil && n.Graph == nil {
		return s.generate(ctx, task)
	}
	return n, err
}

// load returns a Network with no Graph for a dataset that the study goes on without.
func (s Study) load(ctx context.Context, task Task, name string) (Network, error) {
	if name == generated {
		return s.generate(ctx, task)
	}
	g, err := s.open(ctx, name)
	if g == nil {
		return Network{}, err
	}
	if s.Quick {
		return Network{"a sample of " + name, shrink(task.prepare(g))}, nil
	}
	return Network{name, task.prepare(g)}, nil
}

// shrink keeps the busiest bottom nodes and an evenly spaced sample of their top nodes.
// A uniform sample of that size would have little but nodes of degree 1.
func shrink(g *bigraph.Graph) *bigraph.Graph {
	bottoms := g.Transpose().TopNodes()
	degrees := g.Degrees(bigraph.Bottom)
	slices.SortStableFunc(bottoms, func(a, b int32) int { return degrees[b] - degrees[a] })
	bottoms = bottoms[:min(quickBottoms, len(bottoms))]
	slices.Sort(bottoms)
	g = g.Subgraph(g.TopNodes(), bottoms).Core(2)
	stride := int32(g.NumEdges()/quickEdges + 1)
	tops := slices.DeleteFunc(g.TopNodes(), func(top int32) bool { return top%stride != 0 })
	return g.Subgraph(tops, g.Transpose().TopNodes()).Core(1)
}

func (s Study) open(ctx context.Context, name string) (*bigraph.Graph, error) {
	if s.Data == generated {
		return nil, nil
	}
	if cmp.Or(s.Data, "real") != "real" {
		return nil, fmt.Errorf(`data is %q, but must be "real" or "generated"`, s.Data)
	}
	g, err := dataset.Store{Progress: s.Progress}.Load(ctx, name)
	if errors.Is(err, dataset.ErrUnavailable) && s.Missing != nil && s.Missing(name, err) {
		return nil, nil
	}
	return g, err
}

func (s Study) generate(ctx context.Context, task Task) (Network, error) {
	const degree = 20
	nodes := 2000
	if s.Quick {
		nodes = quickEdges / degree
	}
	g, err := sample(ctx, nodes, degree)
	if err != nil {
		return Network{}, err
	}
	return Network{generated, task.prepare(g)}, nil
}

// sample draws an S¹×S¹ network with as many nodes on each side.
func sample(ctx context.Context, nodes int, degree float64) (*bigraph.Graph, error) {
	law := model.ScaleFree(2.5, degree)
	m := model.Model{N: nodes, M: nodes, Top: law, Bottom: law, Beta: 2, MeanDegree: degree}
	network, err := m.Sample(ctx, model.Options{Seed: 1})
	if err != nil {
		return nil, err
	}
	return network.Graph, nil
}

// Run compares all methods on each dataset, over three random 60/40 splits, or one
// if it has half a million edges. If all are missing it uses a generated network.
func (s Study) Run(ctx context.Context, task Task, datasets ...string) (Reports, error) {
	var reports Reports
	for _, name := range datasets {
		n, err := s.load(ctx, task, name)
		if err != nil {
			return nil, err
		}
		if n.Graph == nil {
			continue
		}
		report, err := s.report(ctx, task, n)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		reports = append(reports, report)
	}
	if reports == nil {
		return s.Run(ctx, task, generated)
	}
	return reports, nil
}

func (s Study) report(ctx context.Context, task Task, n Network) (r Report, err error) {
	r = Report{
		Dataset: n.Dataset, Network: n.Dataset + task.prepared, Paper: "not there",
		Top: n.NumTop(), Bottom: n.NumBottom(), Edges: n.NumEdges(), Splits: s.splits(n.Graph), task: task,
	}
	if paper, known := counterparts[n.Dataset]; paper.standIn {
		r.Paper = "a stand-in for " + paper.name
	} else if known {
		r.Paper = paper.name
	}
	var names []string
	for _, row := range rows {
		names = append(names, row.name)
	}
	methods, err := s.methods(names)
	if err != nil {
		return r, err
	}
	r.results, err = s.Compare(ctx, n.Graph, methods, task.protocols...)
	return r, err
}

func (s Study) splits(g *bigraph.Graph) int {
	if s.Quick || g.NumEdges() >= largeEdges {
		return 1
	}
	return 3
}

// Compare is eval.Compare with the study's splits, limit and cache.
func (s Study) Compare(
	ctx context.Context, g *bigraph.Graph, methods []embedding.Method, protocols ...eval.Protocol,
) ([]eval.Result, error) {
	options, err := s.options()
	if err != nil {
		return nil, err
	}
	options.Split.Repeats, options.Protocols = s.splits(g), protocols
	return eval.Compare(ctx, g, methods, options)
}

func (s Study) options() (eval.Options, error) {
	if s.Cache == "" {
		dir, err := dataset.CacheDir()
		if cells := os.Getenv("TWOMODE_CELL_CACHE"); cells != "" {
			dir = cells
		} else if err != nil {
			return eval.Options{}, err
		}
		s.Cache = filepath.Join(dir, "runs")
	}
	code, err := version.Library()
	maxWork := cmp.Or(s.MaxWork, defaultMaxWork)
	return eval.Options{MaxWork: maxWork, Cache: s.Cache, Version: code, Progress: s.Progress}, err
}

func (s Study) methods(names []string) ([]embedding.Method, error) {
	options := method.Options{Progress: s.Progress}
	if s.Quick {
		options.Dim = quickDim
	}
	methods := make([]embedding.Method, len(names))
	for i, name := range names {
		m, err := method.New(name, options)
		if err != nil {
			return nil, err
		}
		methods[i] = oneThread{m}
	}
	return methods, nil
}

// oneThread fits a method on one thread, so that CPU times are comparable, and
// so that the methods that learn by lock-free SGD repeat their results.
type oneThread struct{ embedding.Method }

func (m oneThread) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	return m.Method.Fit(ctx, g)
}

func (m oneThread) Work(g *bigraph.Graph) float64 {
	if estimator, ok := m.Method.(eval.Estimator); ok {
		return estimator.Work(g)
	}
	return 0
}
