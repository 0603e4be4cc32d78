// Package fermi is the connection probability r(x) = 1/(1 + x^β) and its
// integrals, which the samplers and the theory share.
package fermi

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// At is r(x), Eq. 3.
func At(x, beta float64) float64 { return 1 / (1 + math.Pow(x, beta)) }

// Integral is I, the integral of r from 0 to ∞, Eq. 9.
func Integral(beta float64) float64 { return math.Pi / beta / math.Sin(math.Pi/beta) }

// Mean is the mean of r over [0, k]: the ₂F₁(1, 1/β; 1 + 1/β; −k^β) of Eq. 6,
// here as an incomplete beta function.
func Mean(k, beta float64) float64 {
	power := math.Pow(k, beta)
	switch {
	case power < 1e-17: // 1 + power rounds to 1
		return 1
	case power < 1:
		return Integral(beta) / k * mathext.RegIncBeta(1/beta, 1-1/beta, power/(1+power))
	}
	return Integral(beta) / k * (1 - mathext.RegIncBeta(1-1/beta, 1/beta, 1/(1+power)))
}
