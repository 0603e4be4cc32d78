package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/gebe"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/method"
	"github.com/twomode-go/twomode/pkg/recommend"
	"github.com/twomode-go/twomode/pkg/recommend/tuned"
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

// methods finds the named methods. A flag that none of them takes is an error.
func (f methodFlags) methods(con *console, names ...string) ([]embedding.Method, error) {
	options := gebe.Options{Dim: f.Dim, Normalize: gebe.Normalization(f.Normalize), Lambda: f.Lambda, Tolerance: f.Tolerance, Seed: f.Seed, Progress: con.progress}
	unused := f
	unused.Dim, unused.Seed = 0, 0
	methods := make([]embedding.Method, len(names))
	for i, name := range names {
		var err error
		if methods[i], err = method.New(name, method.Options{Dim: f.Dim, Seed: f.Seed, Progress: con.progress}); err != nil {
			return nil, err
		}
		switch m := methods[i].(type) {
		case gebe.GEBEP:
			methods[i] = gebe.GEBEP(options)
			unused.Normalize, unused.Tolerance, unused.Lambda = "", 0, 0
		case gebe.GEBE:
			methods[i] = gebe.GEBE{Options: options, Weighting: m.Weighting, Alpha: f.Alpha, Tau: f.Tau, Iterations: f.Iterations}
			unused.Normalize, unused.Tolerance, unused.Tau, unused.Iterations = "", 0, 0, 0
			if m.Weighting == gebe.Poisson {
				unused.Lambda = 0
			}
			if m.Weighting == gebe.Geometric {
				unused.Alpha = 0
			}
		case tuned.Method:
			m.Budget, unused.Budget = f.Budget, 0
			methods[i] = m
		}
	}
	if flag := firstSet(unused); flag != "" {
		return nil, fmt.Errorf("%s does not apply to --method %s", flag, strings.Join(names, ","))
	}
	return methods, nil
}

// firstSet names the first flag in a struct of flags that is not zero.
func firstSet(flags any) string {
	for field, value := range reflect.ValueOf(flags).Fields() {
		if !value.IsZero() {
			return "--" + kebab(field.Name)
		}
	}
	return ""
}

func kebab(name string) (flag string) {
	for i, c := range name {
		if i > 0 && c < 'a' {
			flag += "-"
		}
		flag += strings.ToLower(string(c))
	}
	return flag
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

// model opens the model file, or else reads the network and fits the method, or the
// usual one. A mistyped name stops it before the fit.
func (f *modelFlags) model(ctx context.Context, con *console, usual string, nodes ...sought) (*recommend.Recommender, error) {
	otherArchive := slices.Contains([]graphio.Format{graphio.XLSX, graphio.Binary, "zip"}, graphio.FormatOf(f.File))
	if info, err := os.Stat(f.File); err == nil && info.Mode().IsRegular() && !otherArchive {
		if model, err := load(ctx, f.File); !errors.Is(err, embedding.ErrNotModel) {
			if flag := cmp.Or(firstSet(struct{ Method string }{f.Method}), firstSet(f.methodFlags), firstSet(f.inputFlags)); err == nil && flag != "" {
				return nil, fmt.Errorf("%s does not apply to a model file, which is fitted already", flag)
			}
			return model, err
		}
	}
	methods, err := f.methods(con, cmp.Or(f.Method, usual))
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
	model, err := recommend.Fit(ctx, g, methods[0])
	if err != nil {
		return nil, err
	}
	if report, ok := model.Scorer.(fmt.Stringer); ok {
		con.note("%s: %v", model.Method, report)
	}
	return model, nil
}
