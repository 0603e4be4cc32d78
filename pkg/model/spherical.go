package model

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// MaxDim is the largest dimension of a [Sphere].
const MaxDim = 16

// Spherical is the Sᴰ×Sᴰ model: [Model] on a sphere of any dimension D, and for any β ≥ 0.
// Above β = D edges keep to near nodes. Below it the geometry is weak, and at β = 0 it plays no
// part, which is the soft configuration model. See Jankowski et al., Mapping bipartite networks
// into multidimensional hyperbolic spaces (2025).
type Spherical struct {
	N, M        int // the numbers of top and bottom nodes
	Top, Bottom Law // of the hidden variables
	Dim         int // from 1, the circle, to MaxDim
	Beta        float64
	MeanDegree  float64 // the expected mean top degree, to which μ is tuned; 0 for Top.Mean()
}

// Sample draws a network, and returns it with the true coordinates of its nodes.
func (m Spherical) Sample(ctx context.Context, options Options) (*bigraph.Graph, *Sphere, error) {
	sphere, err := m.Place(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	g, err := sphere.Connect(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	return g, sphere, nil
}

// Place draws the nodes' directions and hidden variables, and tunes μ.
func (m Spherical) Place(ctx context.Context, options Options) (*Sphere, error) {
	if err := checkGeometry(m.Dim, m.Beta); err != nil {
		return nil, err
	}
	degrees := Model{N: m.N, M: m.M, Top: m.Top, Bottom: m.Bottom, MeanDegree: m.MeanDegree}
	kappas, edges, err := drawHidden(ctx, degrees, m.Dim, options.Seed)
	if err != nil {
		return nil, err
	}
	s := &Sphere{Dim: m.Dim, Beta: m.Beta}
	for side, nodes := range []*SphereNodes{&s.Top, &s.Bottom} {
		nodes.Kappa = kappas[side]
		nodes.Direction, err = drawDirections(ctx, len(nodes.Kappa), m.Dim, options.Seed, topAngles+purpose(side))
		if err != nil {
			return nil, err
		}
	}
	s.Mu, err = tuneMu(1/m.Bottom.Mean(), edges, s.edgesByMu())
	if err != nil {
		return nil, err
	}
	return s, nil
}

// drawHidden checks the sizes, laws and mean degree of m, and draws each side's hidden variables.
// It also returns the number of edges to aim at. The nodes will have dim+1 coordinates each.
func drawHidden(ctx context.Context, m Model, dim int, seed uint64) (kappas [2][]float64, edges float64, err error) {
	if err := m.checkDegrees(); err != nil {
		return kappas, 0, err
	}
	edges = cmp.Or(m.MeanDegree, m.Top.Mean()) * float64(m.N)
	if err := checkMemory(m.N, m.M, dim, edges); err != nil {
		return kappas, 0, err
	}
	sizes := [2]int{m.N, m.M}
	for side, law := range []Law{m.Top, m.Bottom} {
		if kappas[side], err = drawKappas(ctx, sizes[side], law, seed, bigraph.Side(side)); err != nil {
			return kappas, 0, err
		}
		if err := checkKappas(kappas[side]); err != nil {
			return kappas, 0, fmt.Errorf("%v side: %w", bigraph.Side(side), err)
		}
	}
	return kappas, edges, nil
}

// drawDirections draws unit vectors, uniformly, as normal vectors over their lengths.
func drawDirections(ctx context.Context, n, dim int, seed uint64, use purpose) ([][]float64, error) {
	directions := slices.Collect(slices.Chunk(memory.Make[float64](n*(dim+1)), dim+1))
	err := parallel.For(ctx, n, nodeGrain, func(_, lo, hi int) {
		rng := rand.New(stream(seed, use, lo))
		for _, direction := range directions[lo:hi] {
			for axis := range direction {
				direction[axis] = rng.NormFloat64()
			}
			floats.Scale(1/math.Sqrt(floats.Dot(direction, direction)), direction)
		}
	})
	return directions, err
}

func checkGeometry(dim int, beta float64) error {
	if dim < 1 || dim > MaxDim {
		return fmt.Errorf("the dimension is %d: it must be from 1 to %d", dim, MaxDim)
	}
	if beta != 0 && !positive(beta) {
		return fmt.Errorf("beta is %v: it must be a finite number, 0 or more", beta)
	}
	return nil
}
