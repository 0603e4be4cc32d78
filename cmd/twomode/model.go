package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
	Dim         int     `group:"Method" placeholder:"K" help:"The length of a vector; 128 for GEBE."`
	Seed        uint64  `group:"Method" help:"Seeds all that is random."`
	Budget      float64 `group:"Method" placeholder:"S" help:"The estimated work, in core-seconds, that tuned keeps to; 40."`
	Normalize   string  `group:"Method" placeholder:"NAME" help:"How GEBE scales the weights: regularized (the default), symmetric or spectral."`
	Tolerance   float64 `group:"Method" placeholder:"T" help:"The relative error of a singular value at which GEBE stops; 0.001."`
	Lambda      float64 `group:"Method" placeholder:"L" help:"The mean of the Poisson weights of gebep and gebe-poisson; 1. Also the penalty of ease."`
	Alpha       float64 `group:"Method" placeholder:"A" help:"The parameter of gebe-geometric; 0.5."`
	Tau         int     `group:"Method" placeholder:"N" help:"The longest path of the gebe-… methods, in round trips; 20."`
	Iterations  int     `group:"Method" placeholder:"N" help:"The most iterations of the gebe-… methods; 200."`
	IgnoreTimes bool    `group:"Method" help:"Do not read the time column, which tuned, walk, ease and trending learn from."`
}

func (f methodFlags) methodOptions(con *console) method.Options {
	return method.Options{
		Dim: f.Dim, Seed: f.Seed, Budget: f.Budget, Normalize: gebe.Normalization(f.Normalize), Tolerance: f.Tolerance,
		Lambda: f.Lambda, Alpha: f.Alpha, Tau: f.Tau, Iterations: f.Iterations, Progress: con.progress,
	}
}

// inputOptions reads the times too, if the input has any and one of the methods learns from them.
func (f methodFlags) inputOptions(con *console, in *inputFlags, methods ...string) graphio.Options {
	options := in.options(con)
	options.TimesIfAny = !f.IgnoreTimes && slices.ContainsFunc(methods, method.UsesTimes)
	return options
}

// modelFlags are those of a command that opens a model file, or fits a model to a network.
type modelFlags struct {
	File   string `file:"read" arg:"" help:"A path, - or dataset:NAME, or a model file."`
	Method string `group:"Method" placeholder:"NAME" help:"One of ${methods}."`
	methodFlags
	SettingsFrom string `file:"read" group:"Method" placeholder:"MODEL" help:"Fit by an earlier model's method and settings, without tuning, and align the vectors to its."`
	AlignTo      string `file:"read" placeholder:"MODEL" help:"Turn the vectors to match an earlier model's."`
	inputFlags
}

// A nodeCheck checks that a network has the nodes that a command will look for.
type nodeCheck func(*bigraph.Graph) error

func allOf(side bigraph.Side, names []string) nodeCheck {
	return func(g *bigraph.Graph) error {
		_, err := recommend.Find(g, side, names...)
		return err
	}
}

func anyOf(side bigraph.Side, names []string) nodeCheck {
	return func(g *bigraph.Graph) error {
		if slices.ContainsFunc(names, g.Names(side).Has) {
			return nil
		}
		return allOf(side, names)(g)
	}
}

// open is openModel that refuses the flags of a fit.
func (f *modelFlags) open(con *console) (*recommend.Recommender, error) {
	model, err := openModel(f.File)
	if flag := con.firstGiven("Method", "Input"); err == nil && flag != "" {
		return nil, alreadyFitted(flag)
	}
	return model, err
}

// model opens the model file, or else reads the network and fits the method, or the
// usual one. A mistyped name stops it before the fit.
func (f *modelFlags) model(
	ctx context.Context, con *console, usual string, checks ...nodeCheck,
) (model *recommend.Recommender, err error) {
	var earlier *recommend.Recommender
	if f.AlignTo != "" {
		if earlier, err = recommend.Load(f.AlignTo); err != nil {
			return nil, err
		}
	}
	model, err = f.open(con)
	if errors.Is(err, embedding.ErrNotModel) {
		model, err = f.fit(ctx, con, usual, checks)
	}
	if err != nil || earlier == nil {
		return model, err
	}
	aligned, err := model.AlignedTo(earlier.Model)
	if err != nil {
		return nil, err
	}
	return recommend.New(aligned), nil
}

// A fitter fits a named method to a network.
type fitter struct {
	method string
	fit    func(*bigraph.Graph) (*recommend.Recommender, error)
}

func (f *modelFlags) fitter(ctx context.Context, con *console, usual string) (fitter, error) {
	if f.SettingsFrom == "" {
		name := cmp.Or(f.Method, usual)
		chosen, err := method.New(name, f.methodOptions(con))
		fit := func(g *bigraph.Graph) (*recommend.Recommender, error) { return recommend.Fit(ctx, g, chosen) }
		return fitter{name, fit}, err
	}
	if f.Method != "" || f.methodFlags != (methodFlags{IgnoreTimes: f.IgnoreTimes}) {
		return fitter{}, errors.New("--settings-from gives the method and its settings: " +
			"leave out the other method flags")
	}
	earlier, err := recommend.Load(f.SettingsFrom)
	if err != nil {
		return fitter{}, err
	}
	fit := func(g *bigraph.Graph) (*recommend.Recommender, error) { return earlier.Refit(ctx, g, con.progress) }
	return fitter{earlier.Method, fit}, nil
}

func (f *modelFlags) fit(
	ctx context.Context, con *console, usual string, checks []nodeCheck,
) (*recommend.Recommender, error) {
	how, err := f.fitter(ctx, con, usual)
	if err != nil {
		return nil, err
	}
	g, err := readNetwork(ctx, con, f.inputOptions(con, &f.inputFlags, how.method), f.File)
	if err != nil {
		return nil, err
	}
	for _, check := range checks {
		if err := check(g); err != nil {
			return nil, err
		}
	}
	model, err := how.fit(g)
	if err != nil {
		return nil, err
	}
	if report, ok := model.Scorer.(fmt.Stringer); ok {
		con.note("%s: %v", model.Method, report)
	}
	return model, nil
}
