package metric

import "math"

// zeta is Hurwitz's ζ(s, x) = Σ (x + i)^−s, to about nine digits, with the two derivatives in s that
// gonum's lacks. It adds the first terms, and takes the rest from the Euler–Maclaurin formula.
func zeta(s, x float64) (z, dz, ddz float64) {
	// add takes x^−s·f, for an f with the given derivatives.
	add := func(f, f1, f2 float64) {
		log := math.Log(x)
		power := math.Exp(-s * log)
		z += power * f
		dz += power * (f1 - log*f)
		ddz += power * (f2 - 2*log*f1 + log*log*f)
	}
	const margin = 6 // from x = s + 6 on, four terms of the formula give nine digits
	for ; x < s+margin; x++ {
		before := z
		add(1, 0, 0)
		if z-before < 1e-12*z {
			return z, dz, ddz
		}
	}
	pole := 1 / (s - 1)
	f, f1, f2 := x*pole+0.5, -x*pole*pole, 2*x*pole*pole*pole
	p, p1, p2 := s/x, 1/x, 0.0 // the product of (s + i)/x
	for j, bernoulli := range [...]float64{1.0 / 12, -1.0 / 720, 1.0 / 30240, -1.0 / 1209600} {
		f, f1, f2 = f+bernoulli*p, f1+bernoulli*p1, f2+bernoulli*p2
		for i := 2*j + 1; i <= 2*j+2; i++ {
			factor := s + float64(i)
			p, p1, p2 = p*factor/x, (p1*factor+p)/x, (p2*factor+2*p1)/x
		}
	}
	add(f, f1, f2)
	return z, dz, ddz
}
