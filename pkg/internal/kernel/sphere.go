package kernel

import "math"

// The kernels of this file pair nodes on a sphere. A node is a row of a unit vector and then a
// bias. A panel holds Lanes nodes, with each of their values in a run of Lanes. For a pair at the
// angle θ, the odds of an edge are
//
//	e = 2^(the two biases − HalfBeta·log₂ θ²).

// A Link is how the chance of an edge falls with the angle.
type Link = struct {
	HalfBeta float32
	Hidden   float32 // the share of the edges that are not seen
}

// A Partner is a row that a panel is paired with, counted Weight times.
type Partner = struct {
	Offset uint32 // of its first value
	Weight float32
}

// PartnerGroup is how many partners the kernels take at once. A list must be a multiple of it.
const PartnerGroup = 4

const (
	partnersAtOnce = 64 // so that the scratch space stays in the first cache

	// LeastChord is added to each squared chord, so that two nodes in one place have finite odds.
	LeastChord = 1e-10
	// MostLogit and leastLogit bound a logit, in bits, so that no product leaves the range of a float32.
	MostLogit, leastLogit = 30, -60
)

// SphereScratch is room for the kernels' intermediate values.
type SphereScratch = [2 * partnersAtOnce * Lanes]float32

// SquaredAngle returns θ² for the squared chord q, and its derivative by q. It is a cubic, so
// that it stays smooth at the antipode. θ is right to 0.3% up to a right angle, and to 2% up to 120°.
func SquaredAngle(q float32) (value, slope float32) {
	const second, third = 0.072, 0.023
	return q * (1 + q*(second+q*third)), 1 + q*(2*second+q*(3*third))
}

// SphereForces adds the terms of non-edges to the gradient of the log-likelihood. With
// r = Weight·e/((1 + e)(1 + Hidden·e)), it adds to the runs of sums
//
//	Σ r·(d ln θ²/dq)·y for each coordinate y of the partners, then Σ r, then Σ r·log₂ θ².
//
// The offsets are trusted to be in rows.
func SphereForces(sums, panel, rows []float32, partners []Partner, link Link, scratch *SphereScratch) {
	for at := 0; at < len(partners); at += partnersAtOnce {
		some := partners[at:min(at+partnersAtOnce, len(partners))]
		sphereForces(sums[:len(panel)+Lanes], panel, rows, some, link, scratch)
	}
}

// SphereOdds adds Weight·e/(1 + Hidden·e) to sums, which has a run for each partner.
func SphereOdds(sums, panel, rows []float32, partners []Partner, link Link, scratch *SphereScratch) {
	for at := 0; at < len(partners); at += partnersAtOnce {
		some := partners[at:min(at+partnersAtOnce, len(partners))]
		sphereOdds(sums[at*Lanes:][:len(some)*Lanes], panel, rows, some, link, scratch)
	}
}

// spherePair returns the odds of one pair, log₂ θ², and d ln θ²/dq.
func spherePair(panel []float32, lane int, row []float32, link Link) (odds, logAngle, slope float32) {
	last := len(row) - 1
	q := float32(LeastChord)
	for k, y := range row[:last] {
		d := panel[k*Lanes+lane] - y
		q += d * d
	}
	angle, slope := SquaredAngle(q)
	logAngle = FastLog2(angle)
	return Odds(panel[last*Lanes+lane] + row[last] - link.HalfBeta*logAngle), logAngle, slope / angle
}

var sphereForces = func(sums, panel, rows []float32, partners []Partner, link Link, _ *SphereScratch) {
	width := len(panel) / Lanes
	for _, partner := range partners {
		row := rows[partner.Offset:][:width]
		for lane := range Lanes {
			e, logAngle, slope := spherePair(panel, lane, row, link)
			r := partner.Weight * e / ((1 + e) * (1 + link.Hidden*e))
			for k, y := range row[:width-1] {
				sums[k*Lanes+lane] += r * slope * y
			}
			sums[(width-1)*Lanes+lane] += r
			sums[width*Lanes+lane] += r * logAngle
		}
	}
}

var sphereOdds = func(sums, panel, rows []float32, partners []Partner, link Link, _ *SphereScratch) {
	for i, partner := range partners {
		for lane := range Lanes {
			e, _, _ := spherePair(panel, lane, rows[partner.Offset:][:len(panel)/Lanes], link)
			sums[i*Lanes+lane] += partner.Weight * e / (1 + link.Hidden*e)
		}
	}
}

// FastLog2 is log₂ x within 1e-4, by the polynomial that the assembly uses.
func FastLog2(x float32) float32 {
	bits := math.Float32bits(x)
	m := math.Float32frombits(bits&(1<<23-1) | 127<<23)
	return float32(int32(bits>>23)-127) + (((-0.0800043286*m+0.635472588)*m-2.09931853)*m+4.04953721)*m - 2.50558667
}

// Odds is 2^logit within 1e-4 of itself, for a logit that is first brought into the kernels' range.
func Odds(logit float32) float32 {
	const rounder = 3 << 22 // adding it leaves the nearest integer in the low bits
	if logit < leastLogit {
		logit = leastLogit
	} else if logit > MostLogit {
		logit = MostLogit
	}
	rounded := logit + rounder
	f := logit - (rounded - rounder)
	power := ((0.0550902353*f+0.242604416)*f+0.693276073)*f + 0.999928919
	return math.Float32frombits(math.Float32bits(power) + math.Float32bits(rounded)<<23)
}
