package job

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/gonbutil"
	"github.com/twomode-go/twomode/gonbutil/report"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/community"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/gebe"
	"github.com/twomode-go/twomode/pkg/embedding/latent"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/metric"
	"github.com/twomode-go/twomode/pkg/metric/centrality"
	"github.com/twomode-go/twomode/pkg/metric/ecology"
	"github.com/twomode-go/twomode/pkg/metric/geometry"
	"github.com/twomode-go/twomode/pkg/projection"
	"github.com/twomode-go/twomode/pkg/recommend"
	"github.com/twomode-go/twomode/pkg/safefile"
	"github.com/twomode-go/twomode/pkg/similar"
	"github.com/twomode-go/twomode/pkg/structure"
)

// All is every job.
var All = slices.Concat(files, measures, groups, lists, maps)

var files = []Job{
	{
		Name:    "read",
		Command: func(in Input) []string { return []string{"convert", in.Edges, "-o", in.out("graph.bigraph")} },
		start: func(ctx context.Context, in Input) func() error {
			return func() error { return errorOf(read(ctx, in)) }
		},
	},
	{
		Name:    "write",
		Command: func(in Input) []string { return []string{"convert", in.Edges, "-o", in.out("graph.parquet")} },
		start: onGraph(func(ctx context.Context, in Input, g *bigraph.Graph) error {
			return graphio.Save(in.out("graph.parquet"), func(w io.Writer, format graphio.Format) error {
				return graphio.WriteGraph(ctx, w, format, g)
			})
		}),
	},
}

var measures = []Job{
	call("stats", metric.Summarize, metric.Options{}, "stats"),
	call("geometry", geometry.Test, geometry.Options{Samples: 19}, "stats", "--table", "geometry", "--samples", "19"),
	project("project", projection.Options{MinCommon: 2}, "--min-common", "2"),
	project("top-k", projection.Options{TopK: 10}, "--top-k", "10"),
	project("backbone", projection.Options{Backbone: projection.Hypergeometric}, "--backbone", "hypergeometric"),
	call("pagerank", centrality.PageRank, centrality.RankOptions{}, "centrality", "--measure", "pagerank"),
	call("betweenness", centrality.Betweenness, centrality.PathOptions{Sources: 32},
		"centrality", "--measure", "betweenness", "--sources", "32"),
	call("nodf", ecology.Indices, ecology.Options{Index: []string{"nodf"}, NoNull: true},
		"indices", "--index", "nodf", "--null", "none"),
}

var groups = []Job{
	call("modularity", community.Leiden, community.LeidenOptions{Restarts: 1},
		"communities", "--restarts", "1", "--null", "none"),
	call("spectral", community.Spectral, community.SpectralOptions{K: 8},
		"communities", "--method", "spectral", "--k", "8"),
	call("blocks", community.FitBlocks, community.BlockOptions{}, "communities", "--method", "blocks"),
}

var lists = []Job{
	embed(10), embed(128), embed(500),
	{
		Name: "load",
		start: func(_ context.Context, in Input) func() error {
			return func() error { return errorOf(recommend.Load(in.Model)) }
		},
	},
	{
		Name: "rank", Kernels: true,
		Command: func(in Input) []string { return append([]string{"recommend", in.Model}, in.forFlags()...) },
		start: func(ctx context.Context, in Input) func() error {
			model := harness.Must(recommend.Load(in.Model))
			return func() error { return list(ctx, model) }
		},
	},
	{
		Name: "similar",
		Command: func(in Input) []string {
			return []string{"similar", in.Edges, "--all", "--side", in.Smaller.String()}
		},
		start: onGraph(func(ctx context.Context, in Input, g *bigraph.Graph) error {
			return errorOf(similar.NewIndex(g, in.Smaller).Lists(ctx, g.From(in.Smaller).TopNodes(), similar.Options{}))
		}),
	},
	{
		Name: "recommend", Kernels: true,
		Command: func(in Input) []string { return append([]string{"recommend", in.Edges}, in.forFlags()...) },
		start:   onGraph(fitAndList),
	},
	{
		Name:    "evaluate",
		Command: command("evaluate", "--method", "popularity"),
		start: onGraph(func(ctx context.Context, _ Input, g *bigraph.Graph) error {
			return errorOf(eval.Compare(ctx, g, []embedding.Method{eval.Popularity}, eval.Options{}))
		}),
	},
}

var maps = []Job{
	call("map", latent.Infer, latent.Options{}, "map").inKernels(),
	call("map-2", latent.Infer, latent.Options{Dim: 2}, "map", "--dim", "2").inKernels(),
	call("structure", structure.Compare, structure.Options{}, "structure"),
	{
		Name: "plot",
		Command: func(in Input) []string {
			return []string{"plot", in.Edges, "--kind", "degrees", "-o", in.out("plot.svg")}
		},
		start: onGraph(func(_ context.Context, in Input, g *bigraph.Graph) error {
			return gonbutil.Degrees("", g).Save(in.out("plot.svg"))
		}),
	},
	{
		Name:    "report",
		Command: func(in Input) []string { return []string{"report", in.Edges, "-o", in.out("report.html")} },
		start: onGraph(func(ctx context.Context, in Input, g *bigraph.Graph) error {
			r, err := report.New(ctx, g, report.Options{})
			if err != nil {
				return err
			}
			return safefile.Write(in.out("report.html"), r.WriteHTML)
		}),
	},
}

// call is the job of one function on a graph, which the given command does too.
func call[Options, Result any](
	name string, do func(context.Context, *bigraph.Graph, Options) (Result, error), options Options, args ...string,
) Job {
	work := func(ctx context.Context, _ Input, g *bigraph.Graph) error { return errorOf(do(ctx, g, options)) }
	return Job{Name: name, Command: command(args...), start: onGraph(work)}
}

func (j Job) inKernels() Job {
	j.Kernels = true
	return j
}

// command ends the arguments with the edge file.
func command(args ...string) func(Input) []string {
	return func(in Input) []string { return append(slices.Clone(args), in.Edges) }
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
	work := func(ctx context.Context, _ Input, g *bigraph.Graph) error {
		return errorOf(gebe.GEBEP{Dim: dim}.Embed(ctx, g))
	}
	return Job{Name: fmt.Sprint("embed-", dim), Kernels: true, Command: command, start: onGraph(work)}
}

func fitAndList(ctx context.Context, in Input, g *bigraph.Graph) error {
	model, err := recommend.Fit(ctx, g, nil)
	if err != nil {
		return err
	}
	// The peer is given the same rank.
	rank := harness.Must(model.Vectors()).Dim()
	harness.Check(os.WriteFile(in.out("rank.json"), harness.Must(json.Marshal(rank)), 0o600))
	return list(ctx, model)
}

func list(ctx context.Context, model *recommend.Recommender) error {
	return errorOf(model.For(ctx, recommend.Options{}, FirstTops(model.Graph)...))
}
