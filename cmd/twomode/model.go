package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/gebe"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/method"
	"github.com/twomode-go/twomode/pkg/recommend"
)

// methodFlags are the settings of the methods that a command fits.
type methodFlags struct {
	Dim        int     `group:"Method" placeholder:"K" help:"The length of a vector; 128 for GEBE."`
	Seed       uint64  `group:"Method" help:"Seeds all that is random."`
	Budget     float64 `group:"Method" placeholder:"S" help:"The estimated work, in core-seconds, that tuned keeps to; 40."`
	Normalize  string  `group:"Method" placeholder:"NAME" help:"How GEBE scales the weights: regularized (the default), symmetric or spectral."`
	Tolerance  float64 `group:"Method" placeholder:"T" help:"The relative error of a singular value at which GEBE stops; 0.001."`
	Lambda     float64 `group:"Method" placeholder:"L" help:"The mean of the Poisson weights of gebep and gebe-poisson; 1."`
	Alpha      float64 `group:"Method" placeholder:"A" help:"The parameter of gebe-geometric; 0.5."`
	Tau        int     `group:"Method" placeholder:"N" help:"The longest path of the gebe-… methods, in round trips; 20."`
	Iterations int     `group:"Method" placeholder:"N" help:"The most iterations of the gebe-… methods; 200."`
}

func (f methodFlags) methodOptions(con *console) method.Options {
	return method.Options{
		Dim: f.Dim, Seed: f.Seed, Budget: f.Budget, Normalize: gebe.Normalization(f.Normalize), Tolerance: f.Tolerance,
		Lambda: f.Lambda, Alpha: f.Alpha, Tau: f.Tau, Iterations: f.Iterations, Progress: con.progress,
	}
}

// firstGiven names the first flag on the command line that has one of these names or groups, or is empty.
func (c *console) firstGiven(wanted ...string) string {
	for _, step := range c.parsed {
		flag := step.Flag
		if flag == nil {
			continue
		}
		if slices.Contains(wanted, flag.Name) || flag.Group != nil && slices.Contains(wanted, flag.Group.Key) {
			return dashed(flag.Name)
		}
	}
	return ""
}

// modelFlags are those of a command that opens a model file, or fits a model to a network.
type modelFlags struct {
	File   string `file:"read" arg:"" help:"A path, - or dataset:NAME, or a model file."`
	Method string `group:"Method" placeholder:"NAME" help:"One of ${methods}."`
	methodFlags
	inputFlags
}

// sought are names that a command will look for among the nodes of a side.
type sought struct {
	side  bigraph.Side
	names []string
}

// open opens the model file. It returns embedding.ErrNotModel for any other input.
func (f *modelFlags) open(ctx context.Context, con *console) (*recommend.Recommender, error) {
	otherArchive := slices.Contains([]graphio.Format{graphio.XLSX, graphio.Binary, "zip"}, graphio.FormatOf(f.File))
	if info, err := os.Stat(f.File); err != nil || !info.Mode().IsRegular() || otherArchive {
		return nil, embedding.ErrNotModel
	}
	model, err := load(ctx, f.File)
	if flag := con.firstGiven("Method", "Input"); err == nil && flag != "" {
		return nil, fmt.Errorf("%s does not apply to a model file, which is fitted already", flag)
	}
	return model, err
}

// model opens the model file, or else reads the network and fits the method, or the
// usual one. A mistyped name stops it before the fit.
func (f *modelFlags) model(ctx context.Context, con *console, usual string, nodes ...sought) (*recommend.Recommender, error) {
	if model, err := f.open(ctx, con); !errors.Is(err, embedding.ErrNotModel) {
		return model, err
	}
	chosen, err := method.New(cmp.Or(f.Method, usual), f.methodOptions(con))
	if err != nil {
		return nil, err
	}
	g, err := f.read(ctx, con, f.File)
	if err != nil {
		return nil, err
	}
	for _, some := range nodes {
		if _, err := recommend.Find(g, some.side, some.names...); err != nil {
			return nil, err
		}
	}
	model, err := recommend.Fit(ctx, g, chosen)
	if err != nil {
		return nil, err
	}
	if report, ok := model.Scorer.(fmt.Stringer); ok {
		con.note("%s: %v", model.Method, report)
	}
	return model, nil
}
