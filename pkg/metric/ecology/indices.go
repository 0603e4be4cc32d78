package ecology

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/progress"
)

// Options are the settings of [Indices].
type Options struct {
	// Index names the indices to compute, as [IndexNames] does. nil is all of them.
	Index []string

	// Null is the null model for the indices that ignore weights; nil for Curveball. Those that
	// use weights are tested against Patefield's, since the others draw no weights.
	Null model.Null

	Samples int  // the randomized webs from each null model; 0 for 999, or fewer for a large web
	NoNull  bool // compute the indices, and test none

	Seed     uint64
	Progress progress.Func
}

// defaultSamples is 999 for any real food web. It falls to 99 and to 39, the fewest that
// allow a two-sided p-value of 0.05, so that a network of a million edges takes about a minute.
func defaultSamples(edges int) int {
	const totalEdges = 1e7 // in all the samples
	const fewestSamples = 39
	for _, samples := range []int{999, 99} {
		if samples*edges <= totalEdges {
			return samples
		}
	}
	return fewestSamples
}

// An Index is one index of a web, beside its values in randomized webs.
type Index struct {
	Name               string
	model.Significance        // Observed is the index. The rest is NaN if it was not tested.
	Null               string // the null model's name, or "" if it was not tested
	Samples            int    // the number of its webs
	Note               string // why a value or a test is missing
}

// A measure computes an index of a web, and of its randomized webs.
type measure struct {
	value float64 // of the web
	of    func(randomized *bigraph.Graph) (float64, error)
}

func exactMeasure(web *bigraph.Graph, index func(*bigraph.Graph) float64) measure {
	return measure{index(web), func(g *bigraph.Graph) (float64, error) { return index(g), nil }}
}

// A definition says how to compute an index.
type definition struct {
	name    string
	weights weightUse
	prepare func(ctx context.Context, web *bigraph.Graph, options Options) (measure, error)
}

type weightUse int

const (
	ignoresWeights weightUse = iota
	needsWeights
	takesWeights // if the web has any
)

var definitions = []definition{
	{"connectance", ignoresWeights, direct(Connectance)},
	{"nodf", ignoresWeights, direct(NODF)},
	{"weighted_nodf", needsWeights, direct(WeightedNODF)},
	{"h2", needsWeights, prepareH2},
	{"modularity", takesWeights, prepareModularity},
	{"robustness_top", ignoresWeights, direct(Robustness)},
	{"robustness_bottom", ignoresWeights, direct(ofBottom(Robustness))},
	{"targeted_robustness_top", ignoresWeights, direct(TargetedRobustness)},
	{"targeted_robustness_bottom", ignoresWeights, direct(ofBottom(TargetedRobustness))},
}

func direct(index func(*bigraph.Graph) float64) func(context.Context, *bigraph.Graph, Options) (measure, error) {
	return func(_ context.Context, web *bigraph.Graph, _ Options) (measure, error) {
		return exactMeasure(web, index), nil
	}
}

func ofBottom(index func(*bigraph.Graph) float64) func(*bigraph.Graph) float64 {
	return func(g *bigraph.Graph) float64 { return index(g.Transpose()) }
}

// prepareH2 finds the bounds once, since Patefield's webs have the same totals.
func prepareH2(_ context.Context, web *bigraph.Graph, _ Options) (measure, error) {
	bounds, err := newEntropyBounds(web)
	return exactMeasure(web, bounds.h2), err
}

// IndexNames lists the indices that [Indices] knows, in the order of its results.
func IndexNames() []string {
	names := make([]string, len(definitions))
	for i, d := range definitions {
		names[i] = d.name
	}
	return names
}

// Validate reports what is wrong with the options, if anything.
func (o Options) Validate() error {
	for _, name := range o.Index {
		if !slices.Contains(IndexNames(), name) {
			return fmt.Errorf("there is no index %q: use %s", name, strings.Join(IndexNames(), ", "))
		}
	}
	return model.Ensemble{Samples: cmp.Or(o.Samples, 1)}.Validate()
}

func (o Options) ensemble(null model.Null) model.Ensemble {
	return model.Ensemble{Null: null, Samples: o.Samples, Seed: o.Seed, Progress: o.Progress}
}

// Indices computes the indices of a web, and tests each against a null model. It first drops the
// edges of weight 0 and the nodes that have no link. An index that the web cannot have,
// such as H2′ without weights, is NaN and has a Note.
func Indices(ctx context.Context, g *bigraph.Graph, options Options) ([]Index, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	web := links(g).Threshold(1, 1)
	if web.NumEdges() == 0 {
		return nil, errors.New("the web has no link")
	}
	options.Samples = cmp.Or(options.Samples, defaultSamples(web.NumEdges()))
	var indices []Index
	var measures []measure
	for _, d := range definitions {
		if len(options.Index) > 0 && !slices.Contains(options.Index, d.name) {
			continue
		}
		index, m, err := d.observe(ctx, web, options)
		if err != nil {
			return nil, err
		}
		indices, measures = append(indices, index), append(measures, m)
	}
	if err := test(ctx, web, options.ensemble(options.linkNull()), indices, measures); err != nil {
		return nil, err
	}
	if patefield := (model.Patefield{}); options.linkNull().String() != patefield.String() {
		if err := test(ctx, web, options.ensemble(patefield), indices, measures); err != nil {
			return nil, err
		}
	}
	return indices, nil
}

func (o Options) linkNull() model.Null { return cmp.Or[model.Null](o.Null, model.Curveball{}) }

// observe computes the index of the web, and picks the null model to test it against.
func (d definition) observe(ctx context.Context, web *bigraph.Graph, options Options) (Index, measure, error) {
	index := Index{Name: d.name, Significance: model.Compare(math.NaN(), nil)}
	if d.weights == needsWeights && !web.Weighted() {
		index.Note = "the web has no weights"
		return index, measure{}, nil
	}
	m, err := d.prepare(ctx, web, options)
	if _, large := errors.AsType[*fault.TooLargeError](err); large {
		index.Note = err.Error()
		return index, measure{}, nil
	} else if err != nil {
		return index, measure{}, err
	}
	index.Observed = m.value

	null := options.linkNull()
	if d.weights != ignoresWeights && web.Weighted() {
		null = model.Patefield{}
	}
	_, needsCounts := null.(model.Patefield)
	switch {
	case math.IsNaN(index.Observed):
		index.Note = "it is 0/0 for this web"
	case options.NoNull:
	case needsCounts && !hasCounts(web):
		index.Note = "Patefield's null model needs weights that are counts, with a sum below 2³¹"
	default:
		index.Null, index.Samples = null.String(), options.Samples
	}
	return index, m, nil
}

// test fills in the significance of the indices that name the ensemble's null model. They share its webs.
func test(ctx context.Context, web *bigraph.Graph, ensemble model.Ensemble, indices []Index, measures []measure) error {
	var tested []int
	var values [][]float64
	for i, index := range indices {
		if index.Null == ensemble.Null.String() {
			tested, values = append(tested, i), append(values, make([]float64, ensemble.Samples))
		}
	}
	if len(tested) == 0 {
		return nil
	}
	err := ensemble.Each(ctx, web, func(sample int, g *bigraph.Graph) (err error) {
		for at, i := range tested {
			if values[at][sample], err = measures[i].of(g); err != nil {
				return err
			}
		}
		return nil
	})
	for at, i := range tested {
		indices[i].Significance = model.Compare(indices[i].Observed, values[at])
	}
	return err
}
