package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/model/internal/fermi"
	"github.com/twomode-go/twomode/pkg/progress"
)

// Model is the S¹×S¹ model of Section III A.
type Model struct {
	N, M        int     // the numbers of top and bottom nodes
	Top, Bottom Law     // ρ(κ) and ρ(λ); λ is an expected degree if N·mean κ = M·mean λ
	Beta        float64 // above 1; the larger, the fewer long edges

	// At most one of these sets the density. With neither, μ is the paper's
	// (Eq. 13), which makes κ the expected degree in an infinite network. A finite
	// one falls short of that, and by far when γ is near 2 or β near 1.
	Mu         float64 // μ itself
	MeanDegree float64 // tune μ, for the hidden variables drawn, to this expected mean top degree
}

// Options are the settings that every sampler takes.
type Options struct {
	Seed     uint64
	Progress progress.Func // nil for none
}

// A Network is a sampled graph with the true coordinates of its nodes.
type Network struct {
	Graph *bigraph.Graph
	*Ring
}

// Sample draws a network.
func (m Model) Sample(ctx context.Context, options Options) (*Network, error) {
	ring, err := m.Place(ctx, options)
	if err != nil {
		return nil, err
	}
	graph, err := ring.Connect(ctx, options)
	if err != nil {
		return nil, err
	}
	return &Network{graph, ring}, nil
}

// Place draws the nodes' angles and hidden variables, and settles μ.
func (m Model) Place(ctx context.Context, options Options) (*Ring, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	if err := checkMemory(m.N, m.M, 1, m.MeanDegree*float64(m.N)); err != nil {
		return nil, err
	}
	ring := &Ring{Beta: m.Beta, Mu: m.nominalMu()}
	var err error
	if ring.Top, err = place(ctx, m.N, m.Top, options.Seed, bigraph.Top); err != nil {
		return nil, err
	}
	if ring.Bottom, err = place(ctx, m.M, m.Bottom, options.Seed, bigraph.Bottom); err != nil {
		return nil, err
	}
	if err := ring.check(); err != nil {
		return nil, err
	}
	if m.MeanDegree != 0 {
		if ring.Mu, err = tuneMu(ring.Mu, m.MeanDegree*float64(m.N), ring.edgesByMu()); err != nil {
			return nil, err
		}
	}
	return ring, nil
}

func place(ctx context.Context, n int, law Law, seed uint64, side bigraph.Side) (nodes Nodes, err error) {
	if nodes.Theta, err = draw(ctx, n, uniformAngle, seed, topAngles+purpose(side)); err != nil {
		return Nodes{}, err
	}
	nodes.Kappa, err = drawKappas(ctx, n, law, seed, side)
	return nodes, err
}

func drawKappas(ctx context.Context, n int, law Law, seed uint64, side bigraph.Side) ([]float64, error) {
	quantile := law.Quantile
	switch law := law.(type) {
	case Values:
		return slices.Clone(law), nil
	case PowerLaw:
		quantile = law.quantile()
	}
	return draw(ctx, n, quantile, seed, topValues+purpose(side))
}

// NominalMu is Mu if that is set, and otherwise the paper's μ = πR/(M·I·mean λ),
// Eq. 13, with the mean λ scaled to match MeanDegree if that is set.
// The error says why the model cannot be sampled, if it cannot.
func (m Model) NominalMu() (float64, error) {
	if err := m.check(); err != nil {
		return 0, err
	}
	return m.nominalMu(), nil
}

func (m Model) nominalMu() float64 {
	if m.Mu != 0 {
		return m.Mu
	}
	mu := float64(m.N) / (2 * float64(m.M) * fermi.Integral(m.Beta) * m.Bottom.Mean())
	if m.MeanDegree != 0 {
		mu *= m.MeanDegree / m.Top.Mean()
	}
	return mu
}

// Transpose returns the same model with its sides swapped.
func (m Model) Transpose() Model {
	swapped := Model{N: m.M, M: m.N, Top: m.Bottom, Bottom: m.Top, Beta: m.Beta}
	if m.MeanDegree != 0 {
		swapped.MeanDegree = m.MeanDegree * float64(m.N) / float64(m.M)
	} else if m.Bottom != nil { // a missing law is reported when the model is used
		swapped.Mu = m.nominalMu() * float64(m.M) / float64(m.N) // the ring's radius follows the top side
	}
	return swapped
}

func (m Model) check() error { return cmp.Or(checkBeta(m.Beta), m.checkDegrees()) }

// checkDegrees checks all but β.
func (m Model) checkDegrees() error {
	if err := checkSizes(m.N, m.M); err != nil {
		return err
	}
	switch {
	case m.Mu != 0 && m.MeanDegree != 0:
		return errors.New("both mu and the mean degree are given: each fixes the other, so give one")
	case m.Mu != 0 && !positive(m.Mu):
		return fmt.Errorf("mu is %v: it must be a finite number above 0", m.Mu)
	case m.MeanDegree != 0 && !positive(m.MeanDegree):
		return fmt.Errorf("the mean degree is %v: it must be a finite number above 0", m.MeanDegree)
	}
	if err := checkLaw(m.Top, m.N); err != nil {
		return fmt.Errorf("top side: %w", err)
	}
	if err := checkLaw(m.Bottom, m.M); err != nil {
		return fmt.Errorf("bottom side: %w", err)
	}
	if degree := cmp.Or(m.MeanDegree, m.Top.Mean()); m.Mu == 0 && degree > float64(m.M) {
		return fmt.Errorf("a mean degree of %.6g is impossible with %d bottom nodes: lower it, or add bottom nodes",
			degree, m.M)
	}
	return nil
}

// checkMemory refuses a network that cannot be sampled in the memory that is free.
func checkMemory(tops, bottoms, dim int, edges float64) error {
	const bytesPerNode, bytesPerEdge = 70, 13 // the measured peak of Sample
	const bytesPerDimension = 44              // a coordinate, its copies in a k-d tree, and its share of the boxes
	nodes := float64(tops) + float64(bottoms)
	perNode := bytesPerNode + bytesPerDimension*float64(dim-1)
	return memory.Check("generating this network", perNode*nodes+bytesPerEdge*edges)
}

func checkSizes(tops, bottoms int) error {
	if min(tops, bottoms) < 1 {
		return fmt.Errorf("there are %d top and %d bottom nodes: each side needs at least 1", tops, bottoms)
	}
	if larger := max(tops, bottoms); larger > bigraph.MaxNodes {
		return &fault.TooLargeError{What: "nodes on one side", Size: float64(larger), Limit: bigraph.MaxNodes}
	}
	return nil
}

func checkBeta(beta float64) error {
	if !(beta > 1) || math.IsInf(beta, 1) {
		return fmt.Errorf("beta is %v: it must be a finite number above 1", beta)
	}
	return nil
}
