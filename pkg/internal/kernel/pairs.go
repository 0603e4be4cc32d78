package kernel

import (
	"math"
	"math/bits"
	"sync"
)

// Trials are settings of one node on a circle whose full turn is 2³².
type Trials = struct {
	Position [Lanes]uint32
	LogScale [Lanes]float32
	Beta     [Lanes]float32
}

// A Source is a node that the trials are paired with, counted Weight times.
type Source = struct {
	Position uint32
	LogScale float32
	Weight   float32
}

// PairSums hold a sum for each trial.
type PairSums = struct{ Logit, Softplus [Lanes]float32 }

// SumPairs weighs each trial against all the sources. With d the distance around
// the circle, made odd so that it is never 0, and t = Beta·(the two LogScales − log₂ d),
//
//	Logit = Σ Weight·t,   Softplus = Σ Weight·log₂(1 + 2^t).
func SumPairs(sums *PairSums, trials *Trials, sources []Source) { sumPairs(sums, trials, sources) }

// The twin reads both functions from tables, which in scalar code beats polynomials fourfold.
const (
	mantissaBits = 12
	stepsPerUnit = 32
	softplusEnd  = 32 // log₂(1 + 2^−t) is taken as 0 from here
)

type pairTables struct {
	logMantissa [1 << mantissaBits]float32
	softplus    [softplusEnd*stepsPerUnit + 2]float32 // of −t
}

var tables = sync.OnceValue(func() *pairTables {
	var t pairTables
	for i := range t.logMantissa {
		t.logMantissa[i] = float32(math.Log2(1 + (float64(i)+0.5)/(1<<mantissaBits)))
	}
	for i := range softplusEnd * stepsPerUnit {
		t.softplus[i] = float32(math.Log2(1 + math.Exp2(-float64(i)/stepsPerUnit)))
	}
	return &t
})

var sumPairs = func(sums *PairSums, trials *Trials, sources []Source) {
	*sums = PairSums{}
	table := tables()
	for _, source := range sources {
		for lane, position := range &trials.Position {
			signed := int64(int32(position-source.Position) | 1)
			d := uint64((signed ^ signed>>63) - signed>>63)
			exponent := bits.Len64(d|1) - 1
			logD := float32(exponent) + table.logMantissa[d<<mantissaBits>>(exponent&63)%(1<<mantissaBits)]
			t := trials.Beta[lane] * (trials.LogScale[lane] + source.LogScale - logD)

			size := math.Float32frombits(math.Float32bits(t) &^ (1 << 31))
			step := min(uint(int32(size*stepsPerUnit)), softplusEnd*stepsPerUnit)
			below, above := table.softplus[step], table.softplus[step+1]
			sums.Logit[lane] += source.Weight * t
			fraction := size*stepsPerUnit - float32(int32(step))
			sums.Softplus[lane] += source.Weight * ((t+size)/2 + below + fraction*(above-below))
		}
	}
}
