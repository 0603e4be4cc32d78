// Package method finds every method by the name that the command line knows it by.
//
// To set an option that only one method has, use that method's own struct.
package method

import (
	"fmt"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/baseline"
	"github.com/twomode-go/twomode/pkg/embedding/gebe"
	"github.com/twomode-go/twomode/pkg/embedding/latent"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/progress"
	"github.com/twomode-go/twomode/pkg/recommend/tuned"
)

// Options are the settings that most methods share. Zero values leave each its own default.
type Options struct {
	Dim      int
	Seed     uint64
	Progress progress.Func
}

// All returns every method: GEBE's four first, then its rivals, then the rest.
func All(o Options) []embedding.Method {
	options := gebe.Options{Dim: o.Dim, Seed: o.Seed, Progress: o.Progress}
	var rivals []embedding.Method
	for _, rival := range baseline.All(baseline.Options{Dim: o.Dim, Seed: o.Seed, Progress: o.Progress}) {
		rivals = append(rivals, rival)
	}
	return slices.Concat(
		[]embedding.Method{
			gebe.GEBEP(options),
			gebe.GEBE{Options: options, Weighting: gebe.Poisson},
			gebe.GEBE{Options: options, Weighting: gebe.Geometric},
			gebe.GEBE{Options: options, Weighting: gebe.Uniform},
		},
		rivals,
		[]embedding.Method{
			tuned.Method{Dim: o.Dim, Seed: o.Seed, Progress: o.Progress},
			latent.Method{Seed: o.Seed, Progress: o.Progress},
			eval.Popularity{}, eval.Degree{},
		},
	)
}

// Names lists the names of All.
func Names() []string {
	var names []string
	for _, method := range All(Options{}) {
		names = append(names, method.Name())
	}
	return names
}

// New returns the method with the given name.
func New(name string, options Options) (embedding.Method, error) {
	at := slices.Index(Names(), strings.ToLower(name))
	if at < 0 {
		return nil, fmt.Errorf("there is no method %q: use one of %s", name, strings.Join(Names(), ", "))
	}
	return All(options)[at], nil
}
