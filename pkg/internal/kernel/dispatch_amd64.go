//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

func init() {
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
}

// provide replaces a kernel's Go twin with the widest assembly that can run.
func provide[F any](kernel *F, onAVX2, onAVX512 F) {
	versions := [...]F{plainGo: *kernel, avx2: onAVX2, avx512: onAVX512}
	switch {
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL:
		widest = avx512
	case cpu.X86.HasAVX2 && cpu.X86.HasFMA:
		widest = avx2
	}
	*kernel = versions[widest]
	switchers = append(switchers, func(l level) { *kernel = versions[l] })
}
