package model

import (
	"cmp"
	"fmt"
	"math"

	"github.com/twomode-go/twomode/pkg/model/internal/fermi"
)

// Nodes are the coordinates of one side, by node number.
type Nodes struct {
	Kappa []float64 // hidden variables: κ on top, λ at the bottom; a node with 0 gets no edge
	Theta []float64 // angles
}

// A Ring is a set of nodes placed on the circle, with all that Eq. 4 needs to join them.
// The circle has radius R = N/2π.
type Ring struct {
	Top, Bottom Nodes
	Beta, Mu    float64
}

// radius is R = N/2π.
func (r *Ring) radius() float64 { return float64(len(r.Top.Kappa)) / (2 * math.Pi) }

// Probability is the chance that two nodes are joined: 1/(1 + (RΔθ/μκλ)^β), Eq. 4.
func (r *Ring) Probability(top, bottom int) float64 {
	scale := r.Mu * r.Top.Kappa[top] * r.Bottom.Kappa[bottom]
	if scale == 0 {
		return 0
	}
	angle := AngularDistance(r.Top.Theta[top], r.Bottom.Theta[bottom])
	return fermi.At(r.radius()*angle/scale, r.Beta)
}

// AngularDistance is the angle between two directions, from 0 to π.
func AngularDistance(a, b float64) float64 { return math.Abs(math.Remainder(a-b, 2*math.Pi)) }

// Hidden variables and μ stay within these bounds, so that no product of them
// overflows or underflows.
const (
	smallestValue = 1e-90
	largestValue  = 1e90
)

func (r *Ring) check() error {
	if err := checkSizes(len(r.Top.Kappa), len(r.Bottom.Kappa)); err != nil {
		return err
	}
	if err := checkBeta(r.Beta); err != nil {
		return err
	}
	if err := checkMu(r.Mu); err != nil {
		return err
	}
	if err := r.Top.check(); err != nil {
		return fmt.Errorf("top side: %w", err)
	}
	if err := r.Bottom.check(); err != nil {
		return fmt.Errorf("bottom side: %w", err)
	}
	return nil
}

func checkMu(mu float64) error {
	if !(mu >= smallestValue && mu <= largestValue) {
		return fmt.Errorf("mu is %v: it must lie between %v and %v", mu, smallestValue, largestValue)
	}
	return nil
}

func (n Nodes) check() error { return cmp.Or(checkKappas(n.Kappa), checkAngles(n.Theta, len(n.Kappa))) }

func checkKappas(kappas []float64) error {
	for node, kappa := range kappas {
		if kappa != 0 && !(kappa >= smallestValue && kappa <= largestValue) {
			return fmt.Errorf("node %d has hidden variable %v: it must be 0, or lie between %v and %v",
				node, kappa, smallestValue, largestValue)
		}
	}
	return nil
}

func checkAngles(angles []float64, nodes int) error {
	if len(angles) != nodes {
		return fmt.Errorf("there are %d angles for %d nodes", len(angles), nodes)
	}
	for node, theta := range angles {
		if math.IsNaN(theta) || math.IsInf(theta, 0) {
			return fmt.Errorf("node %d has angle %v: it must be finite", node, theta)
		}
	}
	return nil
}

// Model returns the model that has exactly this ring's hidden variables and μ, and
// leaves only the angles to chance.
func (r *Ring) Model() Model {
	return Model{
		N: len(r.Top.Kappa), Top: Values(r.Top.Kappa),
		M: len(r.Bottom.Kappa), Bottom: Values(r.Bottom.Kappa),
		Beta: r.Beta, Mu: r.Mu,
	}
}

// minKappa is κ₀, the least hidden variable above 0.
func minKappa(kappas []float64) float64 {
	least := math.Inf(1)
	for _, kappa := range kappas {
		if kappa > 0 {
			least = min(least, kappa)
		}
	}
	return least
}
