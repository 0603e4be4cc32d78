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

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/safefile"
)

// A bench runs methods through the trials of one split, and caches the figures.
type bench struct {
	train  *bigraph.Graph
	trials []trial
	cache  string
	digest []byte // of the split
}

// A run is one fit, scored in one trial.
type run struct {
	Metrics
	CPUSeconds float64
	Note       string
}

func newBench(ctx context.Context, split Split, options Options) (*bench, error) {
	b := &bench{train: split.Train, cache: options.Cache}
	for _, protocol := range options.Protocols {
		t, err := protocol.trial(ctx, split, options)
		if err != nil {
			return nil, err
		}
		b.trials = append(b.trials, t)
	}
	if b.cache == "" {
		return b, nil
	}
	b.digest = split.digest()
	return b, os.MkdirAll(b.cache, 0o755)
}

// run fits the method at most once, and returns a run for each trial.
func (b *bench) run(ctx context.Context, method embedding.Method) ([]run, error) {
	var scorer embedding.Scorer
	var fit run
	runs := make([]run, len(b.trials))
	for i, t := range b.trials {
		path, err := b.path(method, t)
		if err != nil {
			return nil, err
		}
		if load(path, &runs[i]) {
			continue
		}
		if scorer == nil {
			start := cpuTime()
			if scorer, err = method.Fit(ctx, b.train); err != nil {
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
		if runs[i] = fit; path == "" {
			continue
		}
		if err := safefile.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(runs[i]) }); err != nil {
			return nil, err
		}
	}
	return runs, ctx.Err()
}

// finished reports whether the cache has all of the method's runs.
func (b *bench) finished(method embedding.Method) bool {
	for _, t := range b.trials {
		if path, err := b.path(method, t); err != nil || !load(path, &run{}) {
			return false
		}
	}
	return true
}

func load(path string, r *run) bool {
	text, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(text, r) == nil
}

// path is where the cache keeps a run, or "" if there is no cache.
func (b *bench) path(method embedding.Method, t trial) (string, error) {
	if b.cache == "" {
		return "", nil
	}
	key, err := json.Marshal([]any{b.digest, t.settings, method})
	if err != nil {
		return "", fmt.Errorf("its options cannot be a key of the cache: %w", err)
	}
	return filepath.Join(b.cache, fmt.Sprintf("%s.%.12x.json", url.QueryEscape(method.Name()), sha256.Sum256(key))), nil
}

func (s Split) digest() []byte {
	hash := sha256.New()
	_, _ = fmt.Fprintln(hash, s.Seed)
	for _, g := range []*bigraph.Graph{s.Train, s.Test, s.TrainPairs, s.TestPairs} {
		if g == nil {
			continue
		}
		rows := g.Rows()
		_, _ = fmt.Fprintln(hash, g.NumTop(), g.NumBottom(), len(rows.Weights), len(rows.Times))
		for _, column := range []any{rows.Offsets, rows.Neighbors, rows.Weights, rows.Times} {
			_ = binary.Write(hash, binary.LittleEndian, column) // a hash takes any slice of numbers
		}
	}
	return hash.Sum(nil)
}
