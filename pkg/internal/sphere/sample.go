package sphere

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/progress"
)

const (
	// MaxDim is the highest dimension.
	MaxDim = model.MaxDim
	// MaxSteepness is the highest β/D. There the chance of an edge is a step.
	MaxSteepness = 20
)

// Options are the settings of [Sample].
type Options struct {
	Beta    float64 // where it starts
	FixBeta bool

	// Hidden is the share of the network's edges that the graph lacks. The chance of seeing an edge is less by that.
	Hidden float64

	Temperature float64 // 0 for 1, which is the posterior; at a lower one the chain keeps near a peak
	Effort      Effort
	Draws       int // how many states to keep, evenly spaced among the steps
	Seed        uint64
	Progress    progress.Func
}

// A State is a value for every unknown.
type State struct {
	Beta float64
	Rows [2]linalg.Matrix // by side: each node's direction, and then its bias
}

// A Posterior sums up the samples.
type Posterior struct {
	Mean      State        // with its directions scaled to length 1
	Deviation [2][]float32 // by side: about the root mean square angle of a node from its mean
	BetaError float64      // the standard error
	Draws     []State

	LogLikelihood float64 // of the Mean, in nats; only a Thorough chain measures it
}

// Sample runs the chain from the given directions, one row for each node of each side. They need not have length 1.
func Sample(ctx context.Context, g *bigraph.Graph, start [2]linalg.Matrix, options Options) (*Posterior, error) {
	if nodes, most := max(g.NumTop(), g.NumBottom()), math.MaxUint32/(start[0].Cols+1); nodes > most {
		return nil, &fault.TooLargeError{What: "nodes on a side", Size: float64(nodes), Limit: float64(most)}
	}
	s, effort := newSampler(g, start, options), options.Effort
	sums, p := s.newState(), &Posterior{}
	var betas []float64
	for step := range effort.warmup + effort.steps {
		options.Progress.Report("fitting the map", step, effort.warmup+effort.steps)
		if err := s.iterate(ctx, step, cmp.Or(options.Temperature, 1)); err != nil {
			return nil, err
		}
		if step < effort.warmup {
			continue
		}
		betas = append(betas, s.beta)
		for i, side := range s.sides {
			kernel.Axpy(1/float32(effort.steps), side.rows.Data, sums.Rows[i].Data)
		}
		if len(betas)*options.Draws >= (len(p.Draws)+1)*effort.steps {
			p.Draws = append(p.Draws, s.renumbered())
		}
	}
	s.takeMeans(p, sums, betas)
	var err error
	if effort == Thorough {
		p.LogLikelihood, err = s.logLikelihood(ctx)
	}
	return p, err
}

// takeMeans moves the chain to the mean of its samples, and records that and their scatter.
func (s *sampler) takeMeans(p *Posterior, means State, betas []float64) {
	var variance float64
	s.beta, variance = stat.PopMeanVariance(betas, nil)
	// Rubin's rule, for stochastic EM: the error were the nodes known, and about twice the variance along the chain.
	p.BetaError = math.Sqrt(s.covariance.At(closeness, closeness)*math.Log2E*math.Log2E + 2*variance)
	for i, rows := range means.Rows {
		s.sides[i].rows, p.Deviation[i] = rows, make([]float32, rows.Rows)
		for node, number := range s.sides[i].numbers {
			direction := rows.Row(node)[:rows.Cols-1]
			meanCosine := min(1, sqrt(dot(direction, direction)))
			p.Deviation[i][number] = float32(math.Acos(float64(meanCosine)))
			normalize(direction)
		}
	}
	p.Mean = s.renumbered()
}

func (s *sampler) newState() (state State) {
	for i, side := range s.sides {
		state.Rows[i] = linalg.NewMatrix(side.rows.Rows, side.rows.Cols)
	}
	return state
}

// renumbered copies the chain's state into the caller's numbering.
func (s *sampler) renumbered() State {
	state := s.newState()
	state.Beta = s.beta
	for i, side := range s.sides {
		for node, number := range side.numbers {
			copy(state.Rows[i].Row(int(number)), side.rows.Row(node))
		}
	}
	return state
}
