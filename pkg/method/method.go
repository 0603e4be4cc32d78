// Package method finds every method by the name that the command line knows it by.
//
// [Options] has every setting that the command line has. For the others, such as
// the layers of LightGCN, use the method's own struct.
package method

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/cluster"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/baseline"
	"github.com/twomode-go/twomode/pkg/embedding/gebe"
	"github.com/twomode-go/twomode/pkg/embedding/latent"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/progress"
	"github.com/twomode-go/twomode/pkg/recommend/classic"
	"github.com/twomode-go/twomode/pkg/recommend/tuned"
)

// Options are the settings of all methods. Zero values leave each method its own default.
type Options struct {
	// These apply to any method.
	Dim      int
	Seed     uint64
	Progress progress.Func

	// These are the fields of the same names in tuned.Method, gebe.Options, gebe.GEBE and classic.EASE.
	Budget     float64
	Normalize  gebe.Normalization
	Tolerance  float64
	Lambda     float64
	Alpha      float64
	Tau        int
	Iterations int
	Team       cluster.Team
}

// given lists the options that are set, of those that only some methods take.
func (o Options) given() []string {
	var names []string
	for name, set := range map[string]bool{
		"Budget": o.Budget != 0, "Normalize": o.Normalize != "", "Tolerance": o.Tolerance != 0, "Lambda": o.Lambda != 0,
		"Alpha": o.Alpha != 0, "Tau": o.Tau != 0, "Iterations": o.Iterations != 0,
	} {
		if set {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// An entry is a method, and the options that it takes besides those that any does.
type entry struct {
	method embedding.Method
	takes  []string
	shared bool // whether a team can share its work
	timed  bool // whether it learns from times
}

func entries(o Options) []entry {
	common := gebe.Options{
		Dim: o.Dim, Normalize: o.Normalize, Lambda: o.Lambda, Tolerance: o.Tolerance,
		Seed: o.Seed, Progress: o.Progress, Team: o.Team,
	}
	iterated := func(weighting gebe.Weighting, parameters ...string) entry {
		return entry{
			method: gebe.GEBE{
				Options: common, Weighting: weighting, Alpha: o.Alpha, Tau: o.Tau, Iterations: o.Iterations,
			},
			takes: append(parameters, "Normalize", "Tolerance", "Tau", "Iterations"),
		}
	}
	all := []entry{
		{method: gebe.GEBEP(common), takes: []string{"Normalize", "Tolerance", "Lambda"}, shared: true},
		iterated(gebe.Poisson, "Lambda"),
		iterated(gebe.Geometric, "Alpha"),
		iterated(gebe.Uniform),
	}
	for _, rival := range baseline.All(baseline.Options{Dim: o.Dim, Seed: o.Seed, Progress: o.Progress}) {
		all = append(all, entry{method: rival})
	}
	latentDim := o.Dim
	if latentDim > model.MaxDim {
		latentDim = 0 // meant for the vectors of the other methods
	}
	return append(all,
		entry{
			method: tuned.Method{Dim: o.Dim, Budget: o.Budget, Seed: o.Seed, Progress: o.Progress},
			takes:  []string{"Budget"},
			timed:  true,
		},
		entry{method: classic.Blocks{K: o.Dim, Seed: o.Seed, Progress: o.Progress}},
		entry{method: classic.Walk{Seed: o.Seed}, timed: true},
		entry{
			method: classic.EASE{Lambda: o.Lambda, Seed: o.Seed, Progress: o.Progress},
			takes:  []string{"Lambda"},
			timed:  true,
		},
		entry{method: classic.Trending{Seed: o.Seed}, timed: true},
		entry{method: latent.Method{Dim: latentDim, Seed: o.Seed, Progress: o.Progress}},
		entry{method: eval.Popularity},
		entry{method: eval.Degree},
	)
}

// All returns every method: GEBE's four first, then its rivals, then the rest.
func All(options Options) []embedding.Method {
	var methods []embedding.Method
	for _, e := range entries(options) {
		methods = append(methods, e.method)
	}
	return methods
}

// Names lists the names of All.
func Names() []string {
	var names []string
	for _, method := range All(Options{}) {
		names = append(names, method.Name())
	}
	return names
}

// New returns the method with the given name. An option that it does not take is an error.
func New(name string, options Options) (embedding.Method, error) {
	methods, err := Select([]string{name}, options)
	if err != nil {
		return nil, err
	}
	return methods[0], nil
}

// Select returns the methods with the given names. An option that none of them takes is an error.
func Select(names []string, options Options) ([]embedding.Method, error) {
	all, unused := entries(options), options.given()
	methods := make([]embedding.Method, len(names))
	for i, name := range names {
		at := slices.Index(Names(), strings.ToLower(name))
		if at < 0 {
			return nil, fmt.Errorf("there is no method %q: use one of %s", name, strings.Join(Names(), ", "))
		}
		if options.Team != nil && options.Team.Size() > 1 && !all[at].shared {
			return nil, fault.Errorf("%v runs as one process: use gebep, or leave out mpirun", setting(name))
		}
		methods[i] = all[at].method
		unused = slices.DeleteFunc(unused, func(option string) bool { return slices.Contains(all[at].takes, option) })
	}
	if len(unused) > 0 {
		return nil, fault.Errorf("%v does not apply to %v", fault.Setting{Option: unused[0]}, setting(names...))
	}
	return methods, nil
}

func setting(names ...string) fault.Setting {
	return fault.Setting{Option: "Method", Value: strings.Join(names, ",")}
}

// Again returns the method that fitted a model, with its options. Where that method chose settings
// on held-out edges, the result keeps them, so that it is quick and its lists change only with the data.
func Again(model *embedding.Model, report progress.Func) (embedding.Method, error) {
	blank, err := New(model.Method, Options{Progress: report})
	if err != nil {
		return nil, err
	}
	filled := reflect.New(reflect.TypeOf(blank))
	filled.Elem().Set(reflect.ValueOf(blank))
	if err := json.Unmarshal(model.Options, filled.Interface()); err != nil {
		return nil, fmt.Errorf("the options of the earlier model: %w", err)
	}
	method := filled.Elem().Interface()
	if again := ranking.HooksOf(model.Scorer).Again; again != nil {
		method = again(method)
	}
	return method.(embedding.Method), nil
}

// UsesTimes reports whether the named method learns anything from the edges' times.
func UsesTimes(name string) bool {
	at := slices.Index(Names(), strings.ToLower(name))
	return at >= 0 && entries(Options{})[at].timed
}
