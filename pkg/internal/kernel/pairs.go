package kernel

import "math"

//go:generate go run -C gen . -group pairs -out ../pairs_amd64.s -stubs ../pairs_amd64.go -pkg kernel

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

// Polynomials within 1e-4 of log₂x on [1, 2], 2^x on [−½, ½] and log₂(1+x)/x on
// [0, 1], from the highest power down.
const (
	log4, log3, log2, log1, log0      = -0.0800043286, 0.635472588, -2.09931853, 4.04953721, -2.50558667
	exp3, exp2, exp1, exp0            = 0.0550902353, 0.242604416, 0.693276073, 0.999928919
	soft4, soft3, soft2, soft1, soft0 = 0.0599404391, -0.227702941, 0.442268312, -0.717062694, 1.44261562

	rounder    = 3 << 22 // adding it leaves a float32's nearest integer in the low bits
	leastPower = -60
)

var sumPairs = func(sums *PairSums, trials *Trials, sources []Source) {
	for lane, position := range &trials.Position {
		logScale, beta := trials.LogScale[lane]+127, trials.Beta[lane]
		var logit, softplus float32
		for _, source := range sources {
			distance := math.Float32bits(float32(int32(position-source.Position)|1)) &^ (1 << 31)
			m := math.Float32frombits(distance&(1<<23-1) | 127<<23)
			t := beta * (logScale + source.LogScale - float32(int32(distance>>23)) - ((((log4*m+log3)*m+log2)*m+log1)*m + log0))

			negative := math.Float32frombits(min(math.Float32bits(t)|1<<31, math.Float32bits(leastPower)))
			rounded := negative + rounder
			f := negative - (rounded - rounder)
			u := math.Float32frombits(math.Float32bits(((exp3*f+exp2)*f+exp1)*f+exp0) + math.Float32bits(rounded)<<23)
			positive := math.Float32frombits(uint32(max(int32(math.Float32bits(t)), 0)))

			logit += source.Weight * t
			softplus += source.Weight * (positive + u*((((soft4*u+soft3)*u+soft2)*u+soft1)*u+soft0))
		}
		sums.Logit[lane], sums.Softplus[lane] = logit, softplus
	}
}
