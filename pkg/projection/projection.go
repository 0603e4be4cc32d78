// Package projection turns a bipartite network into a one-mode network of its top
// nodes, linked where they have a neighbor in common.
//
// [New] checks the options and the size, and [Projection.Each] streams the links
// in memory that does not grow with their number; [Projection.Collect] holds them
// all, and [Projection.Undirected] gives them to gonum's graph algorithms. For the bottom
// side, pass the graph's Transpose. The weights of the graph's own edges play no part.
//
// A node of degree ℓ makes ℓ(ℓ − 1)/2 links, so most projections want thinning.
// The three ways apply in this order: [Options.MinCommon], a statistically
// validated [Backbone], and [Options.TopK].
package projection

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/internal/wedge"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/progress"
)

// The defaults of [Options].
const (
	defaultMaxLinks       = 500_000_000 // 5 to 20 GB as text
	defaultFalseDiscovery = 0.05
	defaultSamples        = 999
)

// Options say which links a projection has, and how they are weighted. The zero
// value links every pair that has a common neighbor, weighted by Count.
type Options struct {
	Weight    Weight
	MinCommon int // the fewest common neighbors that make a link

	// Backbone keeps the pairs with significantly more common neighbors than a null
	// model gives them. FalseDiscovery is the expected share of those that are due
	// to chance: below 0.5, with 0 for 0.05.
	Backbone       Backbone
	FalseDiscovery float64

	PValues bool   // keep the backbone's p-values, for [Projection.PValue]
	Samples int    // the randomized networks of the Curveball backbone; 0 for 999
	Seed    uint64 // picks those

	// TopK keeps a link if it is among the k heaviest of either end. Ties go to the
	// earlier node. 0 keeps all.
	TopK int

	MaxLinks int64 // beyond about this many, New refuses; 0 for 500 million
	Progress progress.Func
}

// Validate reports what is wrong with the options, if anything.
func (o Options) Validate() error {
	rate := option("FalseDiscovery")
	switch {
	case o.MinCommon < 0 || o.TopK < 0 || o.MaxLinks < 0:
		return fault.Errorf("%v, %v and %v are %d, %d and %d: none can be negative",
			option("MinCommon"), option("TopK"), option("MaxLinks"), o.MinCommon, o.TopK, o.MaxLinks)
	case !(o.FalseDiscovery >= 0 && o.FalseDiscovery < 0.5):
		return fault.Errorf("%v is %v: a false discovery rate must lie between 0 and 0.5, such as 0.05",
			rate, o.FalseDiscovery)
	case o.FalseDiscovery != 0 && o.Backbone == "":
		return fault.Errorf("%v needs a %v, such as %s", rate, option("Backbone"), Configuration)
	case o.PValues && o.Backbone == "":
		return fault.Errorf("%v needs a %v, such as %s", option("PValues"), option("Backbone"), Configuration)
	case o.Samples != 0 && o.Backbone != Curveball:
		return fault.Errorf("%v needs %v", option("Samples"), Curveball.setting())
	}
	return cmp.Or(o.Weight.check(), o.Backbone.check(), model.Ensemble{Samples: o.samples()}.Validate())
}

func (o Options) samples() int { return cmp.Or(o.Samples, defaultSamples) }

func option(name string) fault.Setting { return fault.Setting{Option: name} }

type link struct {
	Source, Target int32
	Weight         float64
}

// A Projection is a one-mode network that is computed as it is read.
type Projection struct {
	graph    *bigraph.Graph
	options  Options
	index    *wedge.Index
	backbone *backbone // nil for none
}

// New prepares the projection of g onto its top nodes. If that would have more
// than Options.MaxLinks links, the error is a [*fault.TooLargeError]. So it is for one
// whose pairs would take a core more than about a quarter of an hour to go through.
func New(ctx context.Context, g *bigraph.Graph, options Options) (*Projection, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	options.MinCommon = max(options.MinCommon, 1)
	options.TopK = min(options.TopK, g.NumTop())
	p := &Projection{graph: g, options: options}
	query := wedge.Query{
		Least: options.MinCommon, Full: options.TopK > 0, Sorted: options.TopK == 0, Share: options.Weight.share(),
	}
	switch {
	case options.Backbone != "":
		var err error
		if p.backbone, err = newBackbone(ctx, g, options); err != nil {
			return nil, err
		}
		query.Least = p.backbone.least
	case options.TopK > 0 && query.Least == 1 && options.Weight != Proximity: // whose ties depend on the choosing node
		query.HubCandidates = p.hubCandidates
	}
	if options.TopK > 0 && p.backbone == nil && query.Share == nil {
		query.Enough = p.hasTopK
	}
	p.index = wedge.NewIndex(g, query)
	if err := cmp.Or(p.checkSize(ctx), options.checkWork(p.index)); err != nil {
		return nil, err
	}
	return p, nil
}

// Names names the nodes that links refer to.
func (p *Projection) Names() *bigraph.Names { return p.graph.TopNames() }

// Each calls emit once for each link, one call at a time, and returns their number
// or emit's first error. Links come in order of source and then of target, and the
// source is the earlier node. Under TopK the source is the first node that chose
// the link, and its links come heaviest first.
func (p *Projection) Each(ctx context.Context, emit func(source, target int, weight float64) error) (int, error) {
	count := 0
	err := p.sweep(ctx, func(links []link) error {
		for _, l := range links {
			if err := emit(int(l.Source), int(l.Target), l.Weight); err != nil {
				return err
			}
		}
		count += len(links)
		return nil
	})
	return count, err
}

// PValue is the p-value of a link of the backbone: the probability, under the null model, of as many common
// neighbors or more. It is not adjusted for the number of tests, and one below 10⁻³⁰ is given as that.
// It is NaN for two nodes that the backbone does not link, and panics without [Options.PValues].
func (p *Projection) PValue(source, target int) float64 {
	if !p.options.PValues {
		panic("projection: PValue needs Options.PValues")
	}
	short, long := p.graph.Neighbors(source), p.graph.Neighbors(target)
	if len(long) < len(short) {
		short, long = long, short
	}
	common := 0
	for _, neighbor := range short {
		at, found := slices.BinarySearch(long, neighbor)
		if found {
			common++
		}
		long = long[at:]
	}
	if common == 0 || source == target {
		return math.NaN()
	}
	return p.backbone.pValue(source, target, common)
}

// Unresolved counts the pairs that a Curveball backbone had too few samples to test: they have more common
// neighbors than any pair of their degrees had in any sample, and are still not significant.
func (p *Projection) Unresolved() int {
	if p.backbone == nil {
		return 0
	}
	return p.backbone.unresolved
}

func (p *Projection) sweep(ctx context.Context, emit func([]link) error) error {
	gather, distinct := p.appendLinks, func(links []link) []link { return links }
	if p.options.TopK > 0 {
		choices := newChoices(p)
		gather, distinct = choices.appendLinks, choices.withoutRepeats
	}
	return wedge.Sweep[[]link]{
		Stage: "projecting", Progress: p.options.Progress,
		Gather: func(links *[]link, row wedge.Row) { *links = gather(*links, row) },
		Emit: func(links *[]link) error {
			batch := distinct(*links)
			*links = batch[:0]
			return emit(batch)
		},
	}.Run(ctx, p.index)
}

// appendLinks appends the links of a row that the backbone keeps.
func (p *Projection) appendLinks(links []link, row wedge.Row) []link {
	if p.backbone != nil {
		row = p.backbone.filter(row)
	}
	return p.options.Weight.appendLinks(links, p.graph, row)
}
