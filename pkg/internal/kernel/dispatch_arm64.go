//go:build !noasm

package kernel

func init() {
	levels = append(levels, neon) // every arm64 processor has it
	provide(&dot, dotNEON)
	provide(&axpy, axpyNEON)
	provide(&scale, scaleNEON)
	provide(&scaleRows, scaleRowsNEON)
	provide(&rotate, rotateNEON)
	provide(&firstAbove, firstAboveNEON)
	provide(&countAtLeast, countAtLeastNEON)
	provide(&sumPairs, sumPairsNEON)
	provide(&tile, tileNEON)
	provide(&transpose8, transpose8NEON)
	provide(&gather[0][0], gather16NEON)
	provide(&gather[0][1], gather16WeightedNEON)
	provide(&gather[1][0], gather64NEON)
	provide(&gather[1][1], gather64WeightedNEON)
	provide(&gatherSpans[0], gatherSpansNEON)
	provide(&gatherSpans[1], gatherSpansWeightedNEON)
	provide(&scatterSpans[0], scatterSpansNEON)
	provide(&scatterSpans[1], scatterSpansWeightedNEON)
	provide(&blend, blendNEON)
	provide(&times, timesNEON)
	provide(&gate, gateNEON)
	provide(&exp, expNEON)
	provide(&sigmoid, sigmoidNEON)
	provide(&sigmoidSlope, sigmoidSlopeNEON)
	provide(&adam, adamNEON)
	provide(&contrast, contrastNEON)
	provide(&repel, repelNEON)
	provide(&sphereForces, sphereForcesNEON)
	provide(&sphereOdds, sphereOddsNEON)
	provide(&tails, tailsNEON)
	provide(&harvest, harvestNEON)
	provide(&fetchRows, fetchRowsNEON)
	provide(&fetch, fetchNEON)
	provide(&slide, slideNEON)
	provide(&countBits, countBitsNEON)
	provide(&weighBits, weighBitsNEON)
}

func provide[F any](kernel *F, onNEON F) { install(kernel, map[level]F{neon: onNEON}) }
