package model

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/model/internal/fermi"
)

// SphereNodes are the coordinates of one side on a sphere, by node number.
type SphereNodes struct {
	Kappa     []float64   // hidden variables: κ on top, λ at the bottom; a node with 0 gets no edge
	Direction [][]float64 // unit vectors of Dim+1 numbers each
}

// A Sphere is a set of nodes placed on the sphere of dimension D, with all that is needed to join them.
// Two nodes at an angle Δθ are joined with probability
//
//	1 / (1 + (RΔθ)^β / (μκλ)^max(1, β/D)),
//
// where R is [SphereRadius]. For D = 1 and β > 1 that is a [Ring].
type Sphere struct {
	Top, Bottom SphereNodes
	Dim         int
	Beta, Mu    float64
}

// SphereRadius is the radius at which so many top nodes have density 1:
// R = [N Γ((D+1)/2) / (2π^((D+1)/2))]^(1/D).
func SphereRadius(tops, dim int) float64 {
	return math.Pow(float64(tops)/unitSphereArea(dim), 1/float64(dim))
}

func unitSphereArea(dim int) float64 {
	half := float64(dim+1) / 2
	return 2 * math.Pow(math.Pi, half) / math.Gamma(half)
}

// AngleBetween is the angle between two unit vectors, from 0 to π.
func AngleBetween(a, b []float64) float64 { return angleOfChord(squaredChord(a, b)) }

// squaredChord keeps the digits that the cosine of a small angle loses.
func squaredChord(a, b []float64) (sum float64) {
	b = b[:len(a)]
	for axis, x := range a {
		gap := x - b[axis]
		sum += gap * gap
	}
	return sum
}

func angleOfChord(squared float64) float64 { return 2 * math.Asin(min(1, math.Sqrt(squared)/2)) }

// A linkLaw writes the probability of an edge in both regimes as 1/(1 + x^steepness), where
// x = (RΔθ)^power / μκλ. The steepness is max(1, β/D), and the power min(β, D).
type linkLaw struct{ radius, power, steepness float64 }

func (s *Sphere) linkLaw() linkLaw {
	dim := float64(s.Dim)
	return linkLaw{SphereRadius(len(s.Top.Kappa), s.Dim), min(s.Beta, dim), max(1, s.Beta/dim)}
}

// remoteness is the numerator of x.
func (l linkLaw) remoteness(angle float64) float64 { return math.Pow(l.radius*angle, l.power) }

// Probability is the chance that two nodes are joined.
func (s *Sphere) Probability(top, bottom int) float64 {
	scale := s.Mu * s.Top.Kappa[top] * s.Bottom.Kappa[bottom]
	if scale == 0 {
		return 0
	}
	law, angle := s.linkLaw(), AngleBetween(s.Top.Direction[top], s.Bottom.Direction[bottom])
	return fermi.At(law.remoteness(angle)/scale, law.steepness)
}

// Radii places the nodes in the hyperbolic ball of dimension D+1 and curvature −1:
//
//	r = R_H − (2/D) ln(κ/κ₀), with R_H = 2 ln(2R/(μκ₀λ₀)^(1/D)),
//
// where κ₀ and λ₀ are each side's least hidden variable above 0. A node too heavy
// for the ball goes to its center, and one with κ = 0 to its rim, which is R_H.
func (s *Sphere) Radii() (top, bottom []float64, rim float64) {
	kappa0, lambda0 := minKappa(s.Top.Kappa), minKappa(s.Bottom.Kappa)
	slope := 2 / float64(s.Dim)
	rim = 2*math.Log(2*s.linkLaw().radius) - slope*math.Log(s.Mu*kappa0*lambda0)
	return radii(s.Top.Kappa, rim, slope), radii(s.Bottom.Kappa, rim, slope), rim
}

// radii gives each node the radius rim − slope·ln(κ/κ₀), kept within the disk.
func radii(kappas []float64, rim, slope float64) []float64 {
	least := minKappa(kappas)
	radii := make([]float64, len(kappas))
	for node, kappa := range kappas {
		radii[node] = max(0, min(rim, rim-slope*math.Log(kappa/least)))
	}
	return radii
}

func (s *Sphere) check() error {
	if err := checkSizes(len(s.Top.Kappa), len(s.Bottom.Kappa)); err != nil {
		return err
	}
	if err := cmp.Or(checkGeometry(s.Dim, s.Beta), checkMu(s.Mu)); err != nil {
		return err
	}
	for side, nodes := range []SphereNodes{s.Top, s.Bottom} {
		if err := cmp.Or(checkKappas(nodes.Kappa), nodes.checkDirections(s.Dim)); err != nil {
			return fmt.Errorf("%v side: %w", bigraph.Side(side), err)
		}
	}
	return nil
}

func (n SphereNodes) checkDirections(dim int) error {
	if len(n.Direction) != len(n.Kappa) {
		return fmt.Errorf("there are %d directions for %d nodes", len(n.Direction), len(n.Kappa))
	}
	const tolerance = 1e-4 // admits vectors that were stored as float32, or printed to six digits
	for node, direction := range n.Direction {
		isUnit := math.Abs(floats.Dot(direction, direction)-1) < tolerance
		if len(direction) != dim+1 || !isUnit {
			return fmt.Errorf("node %d has direction %v: it must be a unit vector of %d numbers",
				node, direction, dim+1)
		}
	}
	return nil
}
