//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

func init() {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		levels = append(levels, avx2)
		if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL {
			levels = append(levels, avx512)
		}
	}
	provide(&dot, dotAVX2, dotAVX512)
	provide(&axpy, axpyAVX2, axpyAVX512)
	provide(&scale, scaleAVX2, scaleAVX512)
	provide(&scaleRows, scaleRowsAVX2, scaleRowsAVX512)
	provide(&rotate, rotateAVX2, rotateAVX512)
	provide(&firstAbove, firstAboveAVX2, firstAboveAVX512)
	provide(&countAtLeast, countAtLeastAVX2, countAtLeastAVX512)
	provide(&sumPairs, sumPairsAVX2, sumPairsAVX512)
	provide(&tile, tileAVX2, tileAVX512)
	provide(&transpose8, transpose8AVX2, transpose8AVX2)
	provide(&gather[0][0], gather16AVX2, gather16AVX512)
	provide(&gather[0][1], gather16WeightedAVX2, gather16WeightedAVX512)
	provide(&gather[1][0], gather64AVX2, gather64AVX512)
	provide(&gather[1][1], gather64WeightedAVX2, gather64WeightedAVX512)
	provide(&gatherSpans[0], gatherSpansAVX2, gatherSpansAVX512)
	provide(&gatherSpans[1], gatherSpansWeightedAVX2, gatherSpansWeightedAVX512)
	provide(&scatterSpans[0], scatterSpansAVX2, scatterSpansAVX512)
	provide(&scatterSpans[1], scatterSpansWeightedAVX2, scatterSpansWeightedAVX512)
	provide(&blend, blendAVX2, blendAVX512)
	provide(&times, timesAVX2, timesAVX512)
	provide(&gate, gateAVX2, gateAVX512)
	provide(&exp, expAVX2, expAVX512)
	provide(&sigmoid, sigmoidAVX2, sigmoidAVX512)
	provide(&sigmoidSlope, sigmoidSlopeAVX2, sigmoidSlopeAVX512)
	provide(&adam, adamAVX2, adamAVX512)
	provide(&contrast, contrastAVX2, contrastAVX512)
	provide(&repel, repelAVX2, repelAVX512)
	provide(&sphereForces, sphereForcesAVX2, sphereForcesAVX512)
	provide(&sphereOdds, sphereOddsAVX2, sphereOddsAVX512)
	provide(&tails, tailsAVX2, tailsAVX512)
	provide(&harvest, harvestAVX2, harvestAVX512)
	provide(&fetchRows, fetchRowsAVX2, fetchRowsAVX2)
	provide(&fetch, fetchAVX2, fetchAVX2)
	provide(&slide, slideAVX2, slideAVX512)
	if cpu.X86.HasAVX512VPOPCNTDQ {
		provide(&countBits, countBitsAVX2, countBitsAVX512)
		provide(&weighBits, weighBitsAVX2, weighBitsAVX512)
	} else {
		provide(&countBits, countBitsAVX2, countBitsAVX2)
		provide(&weighBits, weighBitsAVX2, weighBitsAVX2)
	}
}

func provide[F any](kernel *F, onAVX2, onAVX512 F) {
	install(kernel, map[level]F{avx2: onAVX2, avx512: onAVX512})
}
