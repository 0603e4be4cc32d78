package eval

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"

	"github.com/twomode-go/twomode/internal/version"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/safefile"
)

// A runner takes methods through the trials of one split, and caches the figures.
type runner struct {
	train  *bigraph.Graph
	trials []trial
	cache  string
	digest []byte // of the split and the code
}

// A run is one fit, scored in one trial.
type run struct {
	Metrics
	CPUSeconds float64
	Note       string
}

func newRunner(ctx context.Context, split Split, options Options) (*runner, error) {
	r := &runner{train: split.Train, cache: options.Cache}
	for _, protocol := range options.Protocols {
		t, err := protocol.trial(ctx, split, options)
		if err != nil {
			return nil, err
		}
		r.trials = append(r.trials, t)
	}
	if r.cache == "" {
		return r, nil
	}
	code := options.Version
	if code == "" {
		var err error
		if code, err = version.Program(); err != nil {
			return nil, fmt.Errorf("the cache cannot tell this program from others: %w", err)
		}
	}
	r.digest = append(split.digest(), code...)
	return r, os.MkdirAll(r.cache, 0o755)
}

// run fits the method at most once, and returns a run for each trial.
func (r *runner) run(ctx context.Context, method embedding.Method) ([]run, error) {
	var scorer embedding.Scorer
	var fit run
	runs := make([]run, len(r.trials))
	for i, t := range r.trials {
		path, err := r.path(method, t)
		if err != nil {
			return nil, err
		}
		if load(path, &runs[i]) {
			continue
		}
		if scorer == nil {
			start := cpuTime()
			if scorer, err = method.Fit(ctx, r.train); err != nil {
				return nil, err
			}
			fit.CPUSeconds = (cpuTime() - start).Seconds()
			if note, ok := scorer.(fmt.Stringer); ok {
				fit.Note = note.String()
			}
		}
		if fit.Metrics, err = t.score(scorer); err != nil {
			return nil, err
		}
		runs[i] = fit
		if err := store(path, fit); err != nil {
			return nil, err
		}
	}
	return runs, ctx.Err()
}

// finished reports whether the cache has all of the method's runs.
func (r *runner) finished(method embedding.Method) bool {
	for _, t := range r.trials {
		if path, err := r.path(method, t); err != nil || !load(path, &run{}) {
			return false
		}
	}
	return true
}

// store keeps a run in the cache, if there is one.
func store(path string, finished run) error {
	if path == "" {
		return nil
	}
	return safefile.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(finished) })
}

// load reads a run from the cache, and reports whether it was there.
func load(path string, into *run) bool {
	text, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(text, into) == nil
}

// path is where the cache keeps a run, or "" if there is no cache.
func (r *runner) path(method embedding.Method, t trial) (string, error) {
	if r.cache == "" {
		return "", nil
	}
	key, err := json.Marshal([]any{r.digest, t.settings, method})
	if err != nil {
		return "", fmt.Errorf("its options cannot be a key of the cache: %w", err)
	}
	return filepath.Join(r.cache, fmt.Sprintf("%s.%.12x.json", url.QueryEscape(method.Name()), sha256.Sum256(key))), nil
}

func (s Split) digest() []byte {
	hash := sha256.New()
	_, _ = fmt.Fprintln(hash, s.Seed)
	for _, g := range []*bigraph.Graph{s.Train, s.Test, s.WithRepeats, s.TrainPairs, s.TestPairs} {
		if g == nil {
			continue
		}
		rows := g.Events()
		_, _ = fmt.Fprintln(hash, g.NumTop(), g.NumBottom(), len(rows.Weights), len(rows.Times))
		for _, column := range []any{rows.Offsets, rows.Neighbors, rows.Weights, rows.Times} {
			_ = binary.Write(hash, binary.LittleEndian, column) // a hash takes any slice of numbers
		}
	}
	return hash.Sum(nil)
}
