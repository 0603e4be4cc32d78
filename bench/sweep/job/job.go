// Package job holds the jobs that the sweep times, each as a library call and as a command.
package job

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/gebe"
	"github.com/twomode-go/twomode/pkg/embedding/latent"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/metric"
	"github.com/twomode-go/twomode/pkg/metric/geometry"
	"github.com/twomode-go/twomode/pkg/projection"
	"github.com/twomode-go/twomode/pkg/recommend"
	"github.com/twomode-go/twomode/pkg/similar"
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

// A Job is one thing that users do. Its name is also that of its peer in peer.py.
type Job struct {
	Name    string
	Kernels bool                    // whether it spends its time in assembly
	Command func(in Input) []string // nil if it is no command of its own
	// start does what comes before the job, such as reading, and returns the job itself.
	start func(ctx context.Context, in Input) func() error
}

// All is every job.
var All = []Job{
	{"read", false, func(in Input) []string { return []string{"convert", in.Edges, "-o", in.out("graph.bigraph")} },
		func(ctx context.Context, in Input) func() error {
			return func() error { return errorOf(read(ctx, in)) }
		}},
	{"write", false, func(in Input) []string { return []string{"convert", in.Edges, "-o", in.out("graph.parquet")} },
		onGraph(func(ctx context.Context, in Input, g *bigraph.Graph) error {
			return graphio.Save(in.out("graph.parquet"), func(w io.Writer, format graphio.Format) error {
				return graphio.WriteGraph(ctx, w, format, g)
			})
		})},
	{"stats", false, func(in Input) []string { return []string{"stats", in.Edges} },
		onGraph(func(ctx context.Context, _ Input, g *bigraph.Graph) error {
			return errorOf(metric.Summarize(ctx, g, metric.Options{}))
		})},
	{"geometry", false, func(in Input) []string { return []string{"stats", in.Edges, "--table", "geometry", "--samples", "19"} },
		onGraph(func(ctx context.Context, _ Input, g *bigraph.Graph) error {
			return errorOf(geometry.Test(ctx, g, geometry.Options{Samples: 19}))
		})},
	project("project", projection.Options{MinCommon: 2}, "--min-common", "2"),
	project("backbone", projection.Options{Backbone: projection.Hypergeometric}, "--backbone", "hypergeometric"),
	embed(10), embed(128), embed(500),
	{"load", false, nil, func(_ context.Context, in Input) func() error {
		return func() error { return errorOf(recommend.Load(in.Model)) }
	}},
	{"similar", true, func(in Input) []string { return []string{"similar", in.Model, "--to", in.Tops[0]} },
		onModel(func(ctx context.Context, model *recommend.Recommender) error {
			return errorOf(similar.ByCosine(ctx, model.Model, bigraph.Top, []int32{0}, similar.Options{}))
		})},
	{"rank", true, func(in Input) []string { return append([]string{"recommend", in.Model}, in.forFlags()...) }, onModel(list)},
	{"recommend", true, func(in Input) []string { return append([]string{"recommend", in.Edges}, in.forFlags()...) },
		onGraph(func(ctx context.Context, in Input, g *bigraph.Graph) error {
			model, err := recommend.Fit(ctx, g, nil)
			if err != nil {
				return err
			}
			// The peer is given the same rank.
			rank := harness.Must(model.Vectors()).Dim()
			harness.Check(os.WriteFile(in.out("rank.json"), harness.Must(json.Marshal(rank)), 0o600))
			return list(ctx, model)
		})},
	{"evaluate", false, func(in Input) []string { return []string{"evaluate", in.Edges, "--method", "popularity"} },
		onGraph(func(ctx context.Context, _ Input, g *bigraph.Graph) error {
			return errorOf(eval.Compare(ctx, g, []embedding.Method{eval.Popularity}, eval.Options{}))
		})},
	{"map", true, func(in Input) []string { return []string{"map", in.Edges} },
		onGraph(func(ctx context.Context, _ Input, g *bigraph.Graph) error {
			return errorOf(latent.Infer(ctx, g, latent.Options{}))
		})},
}

func project(name string, options projection.Options, flags ...string) Job {
	command := func(in Input) []string {
		return append([]string{"project", in.Edges, "--side", in.Smaller.String()}, flags...)
	}
	return Job{name, false, command, onGraph(func(ctx context.Context, in Input, g *bigraph.Graph) error {
		p, err := projection.New(ctx, g.From(in.Smaller), options)
		if err != nil {
			return err
		}
		return errorOf(p.Each(ctx, func(int, int, float64) error { return nil }))
	})}
}

func embed(dim int) Job {
	command := func(in Input) []string {
		return []string{"embed", in.Edges, "--dim", strconv.Itoa(dim), "-o", in.out("model.npz")}
	}
	return Job{fmt.Sprint("embed-", dim), true, command, onGraph(func(ctx context.Context, _ Input, g *bigraph.Graph) error {
		return errorOf(gebe.GEBEP{Dim: dim}.Embed(ctx, g))
	})}
}

// onGraph starts a job from a graph just read, so that it pays for the transpose.
func onGraph(work func(context.Context, Input, *bigraph.Graph) error) func(context.Context, Input) func() error {
	return func(ctx context.Context, in Input) func() error {
		g := harness.Must(read(ctx, in))
		return func() error { return work(ctx, in, g) }
	}
}

func onModel(work func(context.Context, *recommend.Recommender) error) func(context.Context, Input) func() error {
	return func(ctx context.Context, in Input) func() error {
		model := harness.Must(recommend.Load(in.Model))
		return func() error { return work(ctx, model) }
	}
}

func list(ctx context.Context, model *recommend.Recommender) error {
	return errorOf(model.For(ctx, recommend.Options{}, FirstTops(model.Graph)...))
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
