//go:build !noasm

package kernel

func init() {
	provide(&blend, blendAVX2, blendAVX512)
	provide(&times, timesAVX2, timesAVX512)
	provide(&gate, gateAVX2, gateAVX512)
	provide(&exp, expAVX2, expAVX512)
	provide(&sigmoid, sigmoidAVX2, sigmoidAVX512)
	provide(&sigmoidSlope, sigmoidSlopeAVX2, sigmoidSlopeAVX512)
	provide(&adam, adamAVX2, adamAVX512)
	provide(&contrast, contrastAVX2, contrastAVX512)
	provide(&repel, repelAVX2, repelAVX512)
}
