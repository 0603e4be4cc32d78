//go:build !noasm

package kernel

func init() {
	provide(&sphereForces, sphereForcesAVX2, sphereForcesAVX512)
	provide(&sphereOdds, sphereOddsAVX2, sphereOddsAVX512)
}
