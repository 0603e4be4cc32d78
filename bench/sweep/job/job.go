// Package job holds the jobs that the sweep times, each as a library call and as a command.
package job

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
)

// An Input is one graph, in the forms that jobs start from.
type Input struct {
	Edges, Model string       // files; the model is GEBEᵖ's
	Scratch      string       // a folder for results
	Smaller      bigraph.Side // the side with fewer nodes
	Solver       string       // the peer's, for embedding
	Tops         []string     `json:"-"` // the first top nodes of the file, which lists are made for
}

// Lists is the number of top nodes that rank and recommend make lists for.
const Lists = 1000

// A Job is one thing that users do. Its name is also that of its peer in peer.py, if it has one.
type Job struct {
	Name    string
	Kernels bool                    // whether it spends its time in assembly
	Command func(in Input) []string // nil if it is no command of its own
	// start does what comes before the job, such as reading, and returns the job itself.
	start func(ctx context.Context, in Input) func() error
}

// onGraph starts a job from a graph just read, so that it pays for the transpose.
func onGraph(work func(context.Context, Input, *bigraph.Graph) error) func(context.Context, Input) func() error {
	return func(ctx context.Context, in Input) func() error {
		g := harness.Must(read(ctx, in))
		return func() error { return work(ctx, in, g) }
	}
}

func read(ctx context.Context, in Input) (*bigraph.Graph, error) {
	g, _, err := graphio.Read(ctx, in.Edges, graphio.Options{})
	return g, err
}

func errorOf[T any](_ T, err error) error { return err }

// FirstTops names the top nodes that lists are made for.
func FirstTops(g *bigraph.Graph) []string {
	names := make([]string, min(Lists, g.NumTop()))
	for top := range names {
		names[top] = g.TopNames().Name(top)
	}
	return names
}

func (in Input) out(name string) string { return filepath.Join(in.Scratch, name) }

func (in Input) forFlags() (flags []string) {
	for _, top := range in.Tops {
		flags = append(flags, "--for", top)
	}
	return flags
}

// Named finds a job.
func Named(name string) (Job, error) {
	if at := slices.IndexFunc(All, func(j Job) bool { return j.Name == name }); at >= 0 {
		return All[at], nil
	}
	return Job{}, fmt.Errorf("there is no job %q", name)
}

// Run does a job on an Input in JSON, once and then again until patience has run out, and prints its least time.
func Run(name, input string, patience time.Duration) {
	var in Input
	harness.Check(json.Unmarshal([]byte(input), &in))
	j, began := harness.Must(Named(name)), time.Now()
	var seconds []float64
	for len(seconds) == 0 || time.Since(began) < patience {
		work := j.start(context.Background(), in)
		seconds = append(seconds, harness.Best(1, func() { harness.Check(work()) }))
	}
	harness.Check(json.NewEncoder(os.Stdout).Encode(struct{ Seconds float64 }{slices.Min(seconds)}))
}
