package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

// sphereCase returns a panel and rows of random nodes, and a partner for each row.
func sphereCase(rng *rand.Rand, width, count int) (panel, rows []float32, partners []Partner) {
	rows, panel = random(rng, (Lanes+count)*width), make([]float32, Lanes*width)
	for node := range Lanes + count {
		direction := rows[node*width:][:width-1]
		Scale(float32(1/math.Sqrt(float64(Dot(direction, direction)))), direction, direction)
		if node >= Lanes {
			partners = append(partners, Partner{Offset: uint32(node * width), Weight: rng.Float32()})
			continue
		}
		for k, value := range rows[node*width:][:width] {
			panel[k*Lanes+node] = value
		}
	}
	return panel, rows, partners
}

func TestSphereKernelsAgree(t *testing.T) {
	agree(t, func(rng *rand.Rand) (results []float32) {
		for _, width := range []int{4, 5, 18} {
			for _, count := range []int{0, 4, 72} {
				panel, rows, partners := sphereCase(rng, width, count)
				forces, odds := random(rng, (width+1)*Lanes), random(rng, count*Lanes)
				SphereForces(forces, panel, rows, partners, Link{1.5, 0.1}, new(SphereScratch))
				SphereOdds(odds, panel, rows, partners, Link{1.5, 0.1}, new(SphereScratch))
				results = append(append(results, forces...), odds...)
			}
		}
		return results
	})
}

func TestSphereOddsFollowTheAngle(t *testing.T) {
	const width, beta = 4, 3
	panel, rows, partners := sphereCase(rand.New(rand.NewPCG(1, 2)), width, 40)
	odds := make([]float32, len(partners)*Lanes)
	SphereOdds(odds, panel, rows, partners, Link{HalfBeta: beta / 2.0}, new(SphereScratch))
	for i, got := range odds {
		partner := partners[i/Lanes]
		a, b := rows[i%Lanes*width:][:width], rows[partner.Offset:][:width]
		angle := math.Acos(float64(Dot(a[:width-1], b[:width-1])))
		want := float64(partner.Weight) * math.Exp2(float64(a[width-1]+b[width-1])) / math.Pow(angle, beta)
		if angle < math.Pi/2 && math.Abs(float64(got)/want-1) > 0.003*beta {
			t.Errorf("at the angle %.3f got %v, want %v", angle, got, want)
		}
	}
}
