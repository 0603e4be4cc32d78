package latent

import (
	"cmp"
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/internal/heldout"
	"github.com/twomode-go/twomode/pkg/internal/sphere"
	"github.com/twomode-go/twomode/pkg/progress"
)

// Method is the model as an [embedding.Method]. It takes some of the edges to be hidden, and scores a
// pair by its chance of being one. It has two fits, and uses the one that ranks held-out edges better.
//
// The posterior fit averages draws from the posterior, which is best where the model holds. Most real
// networks are more tightly knit around each node than the model allows, and there the posterior lets small
// nodes stray too far. The tempered fit keeps them near their best places, under a soft curve.
type Method struct {
	Dim  int     // from 1 to 16; 0 picks the one that best predicts held-out edges
	Beta float64 // fixes β for a posterior fit, which with no Dim is on a circle; 0 fits it

	// Posterior always uses the posterior fit, whose scores are in proportion to true chances.
	Posterior bool

	// Chains is how many independent fits to average; 0 for 4. A real network has many maps that are
	// about as good, and one fit finds one of them.
	Chains int

	Seed     uint64
	Progress progress.Func `json:"-"` // nil for none
}

const defaultChains = 4

// The tempered fit, as tuned for Recall@20 on openflights and human-gem.
const (
	temperedTemperature = 0.07
	temperedSteepness   = 0.5 // β/D
	temperedHidden      = 0.7
)

// Name is "latent".
func (Method) Name() string { return "latent" }

// Fit implements [embedding.Method].
func (o Method) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	if o.Chains < 0 || o.Chains > mostRestarts {
		return nil, fault.Errorf("%v is %d: give from 1 to %d", fault.Setting{Option: "Chains"}, o.Chains, mostRestarts)
	}
	if err := o.options().check(g); err != nil {
		return nil, err
	}
	if o.Beta != 0 {
		o.Dim, o.Posterior = max(1, o.Dim), true
	}
	if o.Dim <= 0 || !o.Posterior {
		var err error
		if o, err = o.choose(ctx, g); err != nil {
			return nil, err
		}
	}
	return o.fit(ctx, g)
}

func (o Method) options() Options {
	return Options{Dim: o.Dim, Beta: o.Beta, Seed: o.Seed, Progress: o.Progress}
}

// choose settles the dimension and the kind of fit. With no Dim, a tempered fit has all the dimensions.
func (o Method) choose(ctx context.Context, g *bigraph.Graph) (Method, error) {
	posterior, tempered := o, o
	posterior.Dim, posterior.Posterior = max(1, o.Dim), true
	if o.Dim <= 0 {
		tempered.Dim = sphere.MaxDim
	}
	contest := heldout.NewContest(g, o.Seed)
	if contest.TooSmall() && o.Posterior {
		return posterior, nil
	} else if contest.TooSmall() {
		return tempered, nil
	}
	dims := posterior.family(contest)
	if err := dims.Search(ctx, posterior.Dim, tempered.Dim); err != nil {
		return o, err
	}
	posterior.Dim = dims.Best().Size
	if o.Posterior {
		return posterior, nil
	}
	rival, err := tempered.family(contest).Try(ctx, tempered.Dim)
	if err != nil || dims.Best().Scores.Recall() > rival.Scores.Recall() {
		return posterior, err
	}
	return tempered, nil
}

// family enters the method's kind of fit in a contest, with one chain.
func (o Method) family(contest *heldout.Contest) *heldout.Family {
	return contest.Family(func(ctx context.Context, train *bigraph.Graph, dim int) (heldout.Scorer, error) {
		o.Dim, o.Chains = dim, 1
		return o.fit(ctx, train)
	})
}

// chooseDim finds the dimension that best predicts held-out edges, as package structure does.
func chooseDim(ctx context.Context, g *bigraph.Graph, options Options) (int, error) {
	contest := heldout.NewContest(heldout.LargerOnTop(g), options.Seed)
	if contest.TooSmall() {
		return 1, nil
	}
	dims := Method{Posterior: true, Seed: options.Seed, Progress: options.Progress}.family(contest)
	if err := dims.Search(ctx, 1, sphere.MaxDim); err != nil {
		return 0, err
	}
	err := dims.Settle(ctx)
	return dims.Best().Size, err
}

// fit needs the dimension and the kind of fit to be settled.
func (o Method) fit(ctx context.Context, g *bigraph.Graph) (*sphere.Predictor, error) {
	options, chains := o.options(), cmp.Or(o.Chains, defaultChains)
	settings := sphere.Options{FixBeta: o.Beta != 0, Hidden: heldout.Share, Effort: sphere.Quick, Progress: o.Progress}
	if o.Posterior {
		settings.Draws = max(1, affordableDraws(g, o.Dim)/min(2, chains))
	} else {
		options.Beta = temperedSteepness * float64(o.Dim)
		settings.FixBeta, settings.Hidden, settings.Temperature = true, temperedHidden, temperedTemperature
	}
	predictor := &sphere.Predictor{Hidden: settings.Hidden}
	for range chains {
		start, beta, err := firstState(ctx, g, options)
		if err != nil {
			return nil, err
		}
		settings.Beta, settings.Seed = beta, options.Seed
		samples, err := sphere.Sample(ctx, g, start, settings)
		if err != nil {
			return nil, err
		}
		if !o.Posterior {
			samples.Draws = []sphere.State{samples.Mean}
		}
		predictor.Draws = append(predictor.Draws, samples.Draws...)
		options.Seed = nextSeed(options.Seed)
	}
	return predictor, nil
}

// Work is about how many core-seconds Fit takes.
func (o Method) Work(g *bigraph.Graph) float64 {
	const secondsANode, secondsAnEdge, choosingFits = 1e-4, 2e-5, 4 // roughly, on the catalogue
	fits := cmp.Or(o.Chains, defaultChains) + choosingFits
	return float64(fits) * (secondsANode*float64(g.NumTop()+g.NumBottom()) + secondsAnEdge*float64(g.NumEdges()))
}

// Scorer scores pairs by the map. In two or more dimensions the score is the odds of an edge, averaged over
// draws from the posterior. On a circle it is the pair's closeness, μκλ/(d + blur) for β ≥ 1, where the blur
// is half the typical length of the top node's edges. A [Method] ranks better than either.
func (m *Map) Scorer() embedding.Scorer {
	if m.Dim > 1 {
		return &sphere.Predictor{Draws: m.draws, Hidden: heldout.Share}
	}
	return newCircleScorer(m)
}
