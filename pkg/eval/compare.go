package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/progress"
)

// An Estimator is a Method that can tell how much work a fit would be.
type Estimator interface {
	// Work is roughly the CPU seconds of Fit, worked out from the sizes of g alone.
	Work(g *bigraph.Graph) float64
}

// Options say how to compare methods. The zero value is full ranking on one random split.
type Options struct {
	Split     SplitOptions // for Compare; CompareOn is given its splits
	Protocols []Protocol   // one fit serves them all; nil for FullRanking
	N         int          // the length of a list; 0 for the protocol's own
	ShowSeen  bool         // let training edges take places in the lists
	// MaxWork skips an Estimator whose Work on a split is more, unless its runs are
	// in the cache already; 0 for no limit.
	MaxWork float64
	// Cache is a folder that keeps the figures of each finished fit, so that an
	// interrupted comparison resumes; "" for none. They are found by the split's
	// content, the method's name and options, and Version.
	Cache string
	// Version names the code that makes the figures, so that the cache never gives those
	// of other code; "" for a digest of the running program.
	Version  string
	Progress progress.Func
}

// A Result is how one method did under one protocol.
type Result struct {
	Method   string
	Protocol Protocol
	N        int       // the length of a list, or 0 in link prediction
	Runs     []Metrics // one a split; none if the method was skipped
	// Mean is over the runs, with its counts rounded. Spread is the sample standard
	// deviation, and 0 for one run.
	Mean, Spread Metrics
	// CPUSeconds is the mean CPU time of the whole process during a fit.
	CPUSeconds float64
	// Work is the method's largest estimate of that, or 0 if it gives none.
	Work float64
	// Note is what the first split's Scorer says of itself, if it is a fmt.Stringer.
	Note string
}

// Skipped reports whether the method's estimated work was over the limit.
func (r Result) Skipped() bool { return len(r.Runs) == 0 }

// Compare splits g as the options say, and calls [CompareOn].
func Compare(ctx context.Context, g *bigraph.Graph, methods []embedding.Method, options Options) ([]Result, error) {
	splits, err := Splits(g, options.Split)
	if err != nil {
		return nil, err
	}
	return CompareOn(ctx, splits, methods, options)
}

// CompareOn fits each method to each split's training edges and scores it. The
// results are by protocol and then by method, and Popularity and Degree follow the
// given methods unless they are among them.
func CompareOn(ctx context.Context, splits []Split, methods []embedding.Method, options Options) ([]Result, error) {
	if len(options.Protocols) == 0 {
		options.Protocols = []Protocol{FullRanking}
	}
	if err := options.check(splits, methods); err != nil {
		return nil, err
	}
	methods = withBaselines(methods)
	var results []Result
	for _, protocol := range options.Protocols {
		for _, method := range methods {
			results = append(results, Result{
				Method: method.Name(), Protocol: protocol, N: protocol.listLength(options.N),
				Work: work(method, splits),
			})
		}
	}
	for s, split := range splits {
		runner, err := newRunner(ctx, split, options)
		if err != nil {
			return nil, err
		}
		for m, method := range methods {
			if options.MaxWork > 0 && results[m].Work > options.MaxWork && !runner.finished(method) {
				continue
			}
			options.Progress.Report("comparing methods", s*len(methods)+m, len(splits)*len(methods))
			runs, err := runner.run(ctx, method)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", method.Name(), err)
			}
			for p, run := range runs {
				result := &results[p*len(methods)+m]
				result.Runs = append(result.Runs, run.Metrics)
				result.Note = cmp.Or(result.Note, run.Note)
				result.CPUSeconds += run.CPUSeconds / float64(len(splits))
			}
		}
	}
	for i := range results {
		if len(results[i].Runs) < len(splits) { // cached for only some splits
			results[i].Runs, results[i].CPUSeconds = nil, 0
		}
		results[i].summarize()
	}
	return results, nil
}

func (o Options) check(splits []Split, methods []embedding.Method) error {
	switch {
	case slices.Contains(methods, nil):
		return errors.New("one of the methods is nil")
	case len(splits) == 0:
		return errors.New("there is no split to compare on")
	case o.N < 0:
		return fmt.Errorf("a list cannot hold %d nodes", o.N)
	case !(o.MaxWork >= 0):
		return fmt.Errorf("the limit on work is %v: it cannot be negative", o.MaxWork)
	}
	for _, split := range splits {
		if err := split.check(); err != nil {
			return err
		}
		if err := split.checkTruth(o.ShowSeen); err != nil {
			return err
		}
	}
	return nil
}

func withBaselines(methods []embedding.Method) []embedding.Method {
	methods = slices.Clone(methods)
	for _, baseline := range []embedding.Method{Popularity, Degree} {
		if !slices.ContainsFunc(methods, func(m embedding.Method) bool { return m.Name() == baseline.Name() }) {
			methods = append(methods, baseline)
		}
	}
	return methods
}

func work(method embedding.Method, splits []Split) (most float64) {
	if estimator, ok := method.(Estimator); ok {
		for _, split := range splits {
			most = max(most, estimator.Work(split.Train))
		}
	}
	return most
}

func (r *Result) summarize() {
	if r.Skipped() {
		return
	}
	over := func(value func(Metrics) float64) (mean, spread float64) {
		values := make([]float64, len(r.Runs))
		for i, run := range r.Runs {
			values[i] = value(run)
		}
		if len(values) == 1 {
			return values[0], 0
		}
		return stat.MeanStdDev(values, nil)
	}
	for _, metric := range r.Protocol.Metrics() {
		*r.Mean.figures()[metric], *r.Spread.figures()[metric] = over(func(m Metrics) float64 { return m.Get(metric) })
	}
	users, _ := over(func(m Metrics) float64 { return float64(m.Users) })
	pairs, _ := over(func(m Metrics) float64 { return float64(m.Pairs) })
	r.Mean.Users, r.Mean.Pairs = int(math.Round(users)), int(math.Round(pairs))
}
