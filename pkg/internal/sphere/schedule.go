package sphere

import "context"

// An Effort is how long a chain runs, and how many non-edges it samples.
type Effort struct {
	warmup, steps int // before sampling, and during it

	// A node meets at most this many nodes of the other side in a step, and this many more for each of its edges.
	partners, partnersAnEdge float32

	// The size of a step once the chain is warm. Large steps mix faster, but add heat where
	// forces change sharply, which lowers β.
	stepSize float32
}

// The efforts and the constants below were tuned on planted networks of 2 to 8 dimensions.
var (
	// Thorough gives β within a few percent.
	Thorough = Effort{warmup: 120, steps: 120, partners: 256, partnersAnEdge: 48, stepSize: 0.4}
	// Quick predicts nearly as well in a quarter of the time, with a β up to a tenth too low.
	Quick = Effort{warmup: 64, steps: 48, partners: 160, partnersAnEdge: 16, stepSize: 0.55}
)

const (
	stillSteps   = 3  // at first the nodes stay put, while the density of the model is matched to the graph's
	densitySteps = 10 // β and the scale of the biases are fitted from here on
	refreshEvery = 8  // steps; a node moves about one standard deviation in that time

	warmupStepSize = 0.6
	friction       = 0.26 // the share of a velocity that is lost in a unit of time
	newtonGain     = 0.5

	// At the full temperature, the start's order could be lost while β is still low.
	firstTemperature = 0.3 // as a share of the last, which is reached halfway through the warm-up

	// The masses follow the forces quickly at first. Later that would bias the samples.
	quickAdaptation, slowAdaptation = 0.2, 0.02
)

// iterate moves the nodes once, and then the parameters.
func (s *sampler) iterate(ctx context.Context, step int, temperature float64) error {
	if step%refreshEvery == 0 || step < refreshEvery && step%2 == 0 {
		if err := s.refresh(step); err != nil {
			return err
		}
	}
	t := &s.thermostat
	if step < s.effort.warmup*3/4 {
		moving := float32(step - stillSteps)
		t.step = warmupStepSize * min(1, max(0, moving/stillSteps))
		t.adaptation = max(1/max(1, moving+1), quickAdaptation)
	} else {
		t.step, t.adaptation = s.effort.stepSize, slowAdaptation
	}
	t.keep = 1 - friction*t.step
	tally, err := s.step(ctx)
	if err != nil {
		return err
	}
	top, bottom := s.sides[0].rows, s.sides[1].rows
	freedoms := float64((top.Rows + bottom.Rows) * (top.Cols - 1))
	share := firstTemperature + (1-firstTemperature)*min(1, 2*float64(step)/float64(s.effort.warmup))
	t.regulate(tally.squaredSpeed/freedoms, share*temperature)
	if step < densitySteps || s.separated() {
		s.matchDensity(&tally)
	} else {
		s.newtonStep(&tally)
	}
	return nil
}
