package model

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"

	"golang.org/x/sync/errgroup"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/progress"
)

// A Null is a null model: it makes random networks that keep some features of a given
// one, and nothing else. [Curveball], [Configuration] and [Patefield] are Nulls.
type Null interface {
	// Fit prepares to draw networks like g. They have g's nodes and names.
	Fit(ctx context.Context, g *bigraph.Graph) (Sampler, error)

	fmt.Stringer
}

// A Sampler starts a series of networks, the same for the same seed. It is safe for concurrent use.
type Sampler func(seed uint64) Draw

// A Draw returns the next network of a series.
type Draw func(ctx context.Context) (*bigraph.Graph, error)

// NullNamed returns the null model called curveball, bicm or patefield.
func NullNamed(name string) (Null, error) {
	for _, null := range []Null{Curveball{}, Configuration{}, Patefield{}} {
		if null.String() == name {
			return null, nil
		}
	}
	return nil, fmt.Errorf("there is no null model %q: use %v, %v or %v",
		name, Curveball{}, Configuration{}, Patefield{})
}

// An Ensemble is a number of networks drawn from a null model.
type Ensemble struct {
	Null     Null // nil for Curveball
	Samples  int  // from 1 to a million
	Seed     uint64
	Progress progress.Func
}

const maxSamples = 1_000_000

// Validate reports what is wrong with the ensemble, if anything.
func (e Ensemble) Validate() error {
	if e.Samples < 1 || e.Samples > maxSamples {
		return fault.Errorf("%v is %d: the number of randomized networks must be from 1 to %d",
			fault.Setting{Option: "Samples"}, e.Samples, maxSamples)
	}
	return nil
}

// Each draws the networks like g, and calls visit with each and its number from 0. Calls run on
// all cores and in no order, but a number's network does not depend on the number of threads.
// Each stops at the first error.
func (e Ensemble) Each(ctx context.Context, g *bigraph.Graph, visit func(i int, sample *bigraph.Graph) error) error {
	if err := e.Validate(); err != nil {
		return err
	}
	sampler, err := cmp.Or[Null](e.Null, Curveball{}).Fit(ctx, g)
	if err != nil {
		return err
	}
	done := e.Progress.Counter("comparing with randomized networks", e.Samples)
	workers, running := errgroup.WithContext(ctx)
	workers.SetLimit(samplesAtOnce(g))

	// A series spreads the cost of starting a chain, and several series keep the cores busy.
	const minSeries, maxLength = 8, 32
	length := min(parallel.Chunks(e.Samples, minSeries), maxLength)
	for first := 0; first < e.Samples && running.Err() == nil; first += length {
		workers.Go(func() error {
			draw := sampler(rand.NewPCG(e.Seed, uint64(first)).Uint64())
			for i := first; i < min(first+length, e.Samples) && running.Err() == nil; i++ {
				sample, err := draw(running)
				if err != nil {
					return err
				}
				if err := visit(i, sample); err != nil {
					return err
				}
				done.Add(1)
			}
			return nil
		})
	}
	return cmp.Or(workers.Wait(), ctx.Err())
}

// samplesAtOnce is how many networks to draw and measure side by side, within a gigabyte more than one takes.
func samplesAtOnce(g *bigraph.Graph) int {
	const (
		spareBytes   = 1e9
		bytesPerEdge = 36 // both sides' rows while they trade, the sample, and a measure's own copy
		bytesPerNode = 32 // of scratch space, on each thread
	)
	nodes := float64(g.NumTop() + g.NumBottom())
	bytes := bytesPerEdge*float64(g.NumEdges()+1) + bytesPerNode*nodes*float64(parallel.Workers())
	return min(parallel.Workers(), 1+int(spareBytes/bytes))
}

// Test compares any index of g with its values in the ensemble. It calls index from several goroutines.
// A null model that drops weights is compared with g without its own.
func (e Ensemble) Test(ctx context.Context, g *bigraph.Graph,
	index func(*bigraph.Graph) (float64, error),
) (Significance, error) {
	if err := e.Validate(); err != nil {
		return Significance{}, err
	}
	switch e.Null.(type) {
	case nil, Curveball, Configuration:
		g = g.Unweighted()
	}
	observed, err := index(g)
	if err != nil {
		return Significance{}, err
	}
	values := make([]float64, e.Samples)
	err = e.Each(ctx, g, func(i int, sample *bigraph.Graph) (err error) {
		values[i], err = index(sample)
		return err
	})
	if err != nil {
		return Significance{}, err
	}
	return Compare(observed, values), nil
}
