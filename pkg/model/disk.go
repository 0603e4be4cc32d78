package model

import (
	"context"
	"fmt"
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// Hyperbolic is the H²×H² model of Appendix D.
type Hyperbolic struct {
	N, M int // the numbers of top and bottom nodes

	// A side's radii have density ∝ exp(αr) on [0, Radius], which gives degrees the
	// exponent γ = 1 + 2α/ζ. An α of +Inf puts the side on the rim, with Poisson degrees.
	AlphaTop, AlphaBottom float64

	Radius float64 // R_H
	Zeta   float64 // the curvature is −ζ²
	Beta   float64 // above 1
}

// Place draws the nodes' coordinates.
func (h Hyperbolic) Place(ctx context.Context, options Options) (*Disk, error) {
	disk := &Disk{Radius: h.Radius, Zeta: h.Zeta, Beta: h.Beta}
	if err := disk.checkShape(h.N, h.M); err != nil {
		return nil, err
	}
	err := checkMemory(h.N, h.M, 1, 0)
	if err != nil {
		return nil, err
	}
	if disk.Top, err = h.place(ctx, h.N, h.AlphaTop, options.Seed, bigraph.Top); err != nil {
		return nil, err
	}
	if disk.Bottom, err = h.place(ctx, h.M, h.AlphaBottom, options.Seed, bigraph.Bottom); err != nil {
		return nil, err
	}
	return disk, nil
}

func (h Hyperbolic) place(ctx context.Context, n int, alpha float64, seed uint64, side bigraph.Side) (Points, error) {
	if !(alpha > 0) {
		return Points{}, fmt.Errorf("%v side: alpha is %v: it must be above 0", side, alpha)
	}
	angles, err := draw(ctx, n, uniformAngle, seed, topAngles+purpose(side))
	if err != nil {
		return Points{}, err
	}
	mass := -math.Expm1(-alpha * h.Radius)
	radius := func(p float64) float64 { return max(0, h.Radius+math.Log1p(-p*mass)/alpha) }
	radii, err := draw(ctx, n, radius, seed, topValues+purpose(side))
	return Points{radii, angles}, err
}

// Points are the polar coordinates of one side, by node number.
type Points struct{ Radius, Theta []float64 }

// A Disk is a set of nodes placed in the hyperbolic plane, with all that Eq. D1 needs to join them.
type Disk struct {
	Top, Bottom Points
	Radius      float64 // R_H
	Zeta        float64 // the curvature is −ζ²
	Beta        float64
}

// Disk maps the ring into the hyperbolic plane of curvature −ζ², by Eqs. D3 and D4:
//
//	r = R_H − (2/ζ) ln(κ/κ₀), with R_H = (2/ζ) ln(2R/(μκ₀λ₀)),
//
// where κ₀ and λ₀ are each side's least hidden variable above 0. A node too heavy
// for the disk goes to its center, and one with κ = 0 to its rim. The angles are shared.
// It panics unless ζ is finite and above 0.
func (r *Ring) Disk(zeta float64) *Disk {
	if err := checkZeta(zeta); err != nil {
		panic("model: " + err.Error())
	}
	kappa0, lambda0 := minKappa(r.Top.Kappa), minKappa(r.Bottom.Kappa)
	rim := 2 / zeta * math.Log(2*r.radius()/(r.Mu*kappa0*lambda0))
	points := func(nodes Nodes) Points { return Points{radii(nodes.Kappa, rim, 2/zeta), nodes.Theta} }
	return &Disk{points(r.Top), points(r.Bottom), rim, zeta, r.Beta}
}

// Ring is the inverse of [Ring.Disk]. Nodes on the rim get the hidden variables
// kappa0 and lambda0, which only set the units: μ makes up for them.
// It panics unless both are finite and above 0.
func (d *Disk) Ring(kappa0, lambda0 float64) *Ring {
	if !positive(kappa0) || !positive(lambda0) {
		panic(fmt.Sprintf("model: kappa0 and lambda0 are %v and %v: they must be finite and above 0", kappa0, lambda0))
	}
	hidden := func(least float64) func(float64) float64 {
		return func(radius float64) float64 { return least * math.Exp(d.Zeta*(d.Radius-radius)/2) }
	}
	ring := &Ring{Top: d.Top.nodes(hidden(kappa0)), Bottom: d.Bottom.nodes(hidden(lambda0)), Beta: d.Beta}
	ring.Mu = 2 * ring.radius() * math.Exp(-d.Zeta*d.Radius/2) / (kappa0 * lambda0)
	return ring
}

func (p Points) nodes(hidden func(radius float64) float64) Nodes {
	kappas := make([]float64, len(p.Radius))
	for node, radius := range p.Radius {
		kappas[node] = hidden(radius)
	}
	return Nodes{kappas, p.Theta}
}

// distance is the hyperbolic distance between two nodes, Eq. D2.
func (d *Disk) distance(top, bottom int) float64 {
	// The half-angle form of the law of cosines, which loses no digits between near nodes.
	a, b := d.Zeta*d.Top.Radius[top], d.Zeta*d.Bottom.Radius[bottom]
	radial := math.Sinh((a - b) / 2)
	angular := math.Sin((d.Top.Theta[top] - d.Bottom.Theta[bottom]) / 2)
	return 2 / d.Zeta * math.Asinh(math.Sqrt(radial*radial+math.Sinh(a)*math.Sinh(b)*angular*angular))
}

// probability is the chance that two nodes at distance x are joined:
// 1/(1 + exp(βζ(x − R_H)/2)), the choice that makes Eq. D5 hold.
func (d *Disk) probability(top, bottom int) float64 {
	return 1 / (1 + math.Exp(d.Beta*d.Zeta*(d.distance(top, bottom)-d.Radius)/2))
}

// Connect joins each top and bottom node independently, with the probability
// 1/(1 + exp(βζ(x − R_H)/2)). It uses the true distance x, and not the approximation of Eq. D6.
func (d *Disk) Connect(ctx context.Context, options Options) (*bigraph.Graph, error) {
	if err := d.check(); err != nil {
		return nil, err
	}
	// exp(ζx/2) ≥ 2√(sinh ζr₁ sinh ζr₂) Δθ/π, so every pair is at least as likely
	// on this ring as in the disk. Its edges are thinned by the ratio.
	hidden := func(radius float64) float64 { return min(largestValue, 1/math.Sqrt(math.Sinh(d.Zeta*radius))) }
	cover := &Ring{Top: d.Top.nodes(hidden), Bottom: d.Bottom.nodes(hidden), Beta: d.Beta}
	cover.Mu = math.Pi / 2 * cover.radius() * math.Exp(d.Zeta*d.Radius/2)
	graph, err := cover.Connect(ctx, options)
	if err != nil {
		return nil, err
	}
	keep, offsets := make([]bool, graph.NumEdges()), graph.Rows().Offsets
	const nodesPerStream = 256
	err = parallel.For(ctx, graph.NumTop(), nodesPerStream, func(_, lo, hi int) {
		random := stream(options.Seed, thinning, lo)
		for top := lo; top < hi; top++ {
			for i, bottom := range graph.Neighbors(top) {
				bound := cover.Probability(top, int(bottom))
				keep[int(offsets[top])+i] = random.uniform()*bound < d.probability(top, int(bottom))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return graph.FilterEdges(func(index int, _ bigraph.Edge) bool { return keep[index] }), nil
}

// widestDisk bounds ζr, far above the 2 ln N that a network needs.
const widestDisk = 300

func checkZeta(zeta float64) error {
	if !positive(zeta) {
		return fmt.Errorf("zeta is %v: it must be a finite number above 0", zeta)
	}
	return nil
}

func (d *Disk) checkShape(tops, bottoms int) error {
	if err := checkZeta(d.Zeta); err != nil {
		return err
	}
	if !(d.Radius > 0 && d.Zeta*d.Radius <= widestDisk) {
		return fmt.Errorf("the disk's radius is %v: it must be above 0 and at most %d/zeta", d.Radius, widestDisk)
	}
	if err := checkSizes(tops, bottoms); err != nil {
		return err
	}
	return checkBeta(d.Beta)
}

func (d *Disk) check() error {
	if err := d.checkShape(len(d.Top.Radius), len(d.Bottom.Radius)); err != nil {
		return err
	}
	for side, points := range []Points{d.Top, d.Bottom} {
		for node, radius := range points.Radius {
			if !(radius >= 0 && radius <= d.Radius) {
				return fmt.Errorf("%v side: node %d has radius %v: it must lie between 0 and %v",
					bigraph.Side(side), node, radius, d.Radius)
			}
		}
	}
	return nil
}
