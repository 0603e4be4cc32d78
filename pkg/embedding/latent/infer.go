package latent

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/sphere"
	"github.com/twomode-go/twomode/pkg/progress"
)

// AutoDim is the Dim of [Options] that picks the dimension that best predicts held-out edges.
const AutoDim = -1

const mostRestarts = 100

// Options are the settings of [Infer].
type Options struct {
	Dim  int     // from 1 to 16, or AutoDim; 0 for 1
	Beta float64 // fixes β, from 0.25 to 20 times Dim; 0 fits it

	// Restarts is how many more maps to make from other seeds. They give [Map.RestartGap], and widen
	// the spread of a node that they put elsewhere.
	Restarts int

	Seed     uint64
	Progress progress.Func `json:"-"` // nil for none
}

// Validate reports what is wrong with the options, if anything.
func (o Options) Validate() error {
	dim, beta := fault.Setting{Option: "Dim"}, fault.Setting{Option: "Beta"}
	steepest := float64(sphere.MaxSteepness * max(1, o.Dim))
	switch {
	case o.Dim < AutoDim || o.Dim > sphere.MaxDim:
		return fault.Errorf("%v is %d: a map has from 1 to %d dimensions", dim, o.Dim, sphere.MaxDim)
	case o.Beta != 0 && o.Dim == AutoDim:
		return fault.Errorf("%v means something else in each dimension: give %v a number too", beta, dim)
	case o.Beta != 0 && !(o.Beta >= leastBeta && o.Beta <= steepest):
		return fault.Errorf("%v is %v: give a number from %v to %v, or leave it to be inferred",
			beta, o.Beta, leastBeta, steepest)
	case o.Restarts < 0 || o.Restarts > mostRestarts:
		return fault.Errorf("%v is %d: give from 0 to %d", fault.Setting{Option: "Restarts"}, o.Restarts, mostRestarts)
	}
	return nil
}

// check refuses a job before any work is done.
func (o Options) check(g *bigraph.Graph) error {
	// bench/map -nodes measures the peak.
	const bytesAnEdge, bytesANode, bytesAnAxis = 80, 150, 40
	if g.NumEdges() == 0 {
		return errors.New("the network has no edges, so there is nothing to map")
	}
	if err := o.Validate(); err != nil {
		return err
	}
	nodes := float64(g.NumTop() + g.NumBottom())
	bytes := bytesAnEdge*float64(g.NumEdges()) + (bytesANode+bytesAnAxis*float64(max(1, o.Dim)+1))*nodes
	return memory.Check("mapping the network", bytes)
}

// Infer maps a graph. Any graph with an edge gets a map, whether or not it has a geometry:
// package structure tells which.
func Infer(ctx context.Context, g *bigraph.Graph, options Options) (m *Map, err error) {
	if err := options.check(g); err != nil {
		return nil, err
	}
	clustering := clusteringOnce(ctx, g, options.Seed)
	var background errgroup.Group // takes up the cores that the serial steps of the fit leave idle
	background.Go(func() error {
		_, err := clustering()
		return err
	})
	if options.Dim == AutoDim {
		options.Dim, err = chooseDim(ctx, g, options)
	}
	if err == nil {
		m, err = fitMap(ctx, g, options, clustering)
	}
	if err == nil && options.Restarts > 0 {
		err = m.restart(ctx, options, clustering)
	}
	options.Progress.Report("measuring the clustering", 0, 0)
	if err := cmp.Or(err, background.Wait()); err != nil {
		return nil, err
	}
	m.Clustering, err = clustering()
	return m, err
}

// A clusteringTest runs at most once, however often it is called.
type clusteringTest func() (Evidence, error)

func clusteringOnce(ctx context.Context, g *bigraph.Graph, seed uint64) clusteringTest {
	return sync.OnceValues(func() (Evidence, error) { return testClustering(ctx, g, seed) })
}

func fitMap(ctx context.Context, g *bigraph.Graph, options Options, clustering clusteringTest) (*Map, error) {
	if options.Dim > 1 {
		return fitSphere(ctx, g, options)
	}
	s := newInference(g, options, clustering)
	return s.Map, s.locate(ctx)
}
