// Package tsne lays an embedding out in the plane, to be looked at.
//
// It is t-SNE (van der Maaten and Hinton, 2008) on the cosines of the vectors:
// nodes with similar vectors land close together. Distances between clusters, and
// the axes, mean nothing. All pairs are summed, so a picture holds only the
// best-connected nodes of a side.
package tsne

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/progress"
)

// The number of nodes in a picture, and its limit.
const (
	DefaultNodes = 1000
	MaxNodes     = 10_000
)

// Options are the settings of Layout.
type Options struct {
	Side     bigraph.Side
	Nodes    int // the most to lay out; 0 for DefaultNodes. Time grows as its square.
	Seed     uint64
	Progress progress.Func
}

// A Picture places node Nodes[i] at (X[i], Y[i]). It is a series for gonum/plot.
type Picture struct {
	Nodes []int32 // by falling degree
	X, Y  []float64
}

// Len is the number of nodes.
func (p *Picture) Len() int { return len(p.Nodes) }

// XY is the place of node Nodes[i].
func (p *Picture) XY(i int) (x, y float64) { return p.X[i], p.Y[i] }

// Layout places the nodes of highest degree among those that have a vector.
func Layout(ctx context.Context, model *embedding.Model, options Options) (*Picture, error) {
	if options.Nodes < 0 || options.Nodes > MaxNodes {
		return nil, fmt.Errorf("a picture holds up to %d nodes, not %d", MaxNodes, options.Nodes)
	}
	embedded, err := model.Vectors()
	if err != nil {
		return nil, err
	}
	vectors, g := embedded.Side(options.Side), model.Graph.From(options.Side)
	patched, _ := model.Scorer.(embedding.Patched)
	degrees, hasVector := make([]float32, g.NumTop()), make([]bool, g.NumTop())
	for node := range degrees {
		degrees[node] = float32(g.Degree(node))
		hasVector[node] = kernel.Dot(vectors.Row(node), vectors.Row(node)) > 0 && (patched == nil || !patched.Misses(options.Side, node))
	}
	picture := &Picture{}
	for _, best := range embedding.Best(degrees, cmp.Or(options.Nodes, DefaultNodes), nil, hasVector) {
		picture.Nodes = append(picture.Nodes, int32(best.Node))
	}
	near, err := affinities(ctx, vectors, picture.Nodes)
	if err != nil {
		return nil, err
	}
	return picture, picture.descend(ctx, near, options)
}

// An affinity is a term of pᵢⱼ: node j is one of node i's nearest.
type affinity struct {
	i, j int
	p    float64
}

// affinities gives each node's nearest neighbors Gaussian weights of a fixed
// perplexity. All weights add up to 1/2, since each acts on both its nodes.
func affinities(ctx context.Context, vectors embedding.Matrix, nodes []int32) ([]affinity, error) {
	n := len(nodes)
	perplexity := min(30, max(1.5, float64(n-1)/3))
	lengths, cosines := make([]float64, n), make([]float32, n)
	for i, node := range nodes {
		lengths[i] = math.Sqrt(float64(kernel.Dot(vectors.Row(int(node)), vectors.Row(int(node)))))
	}
	var all []affinity
	for i, node := range nodes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for j, other := range nodes {
			cosines[j] = float32(float64(kernel.Dot(vectors.Row(int(node)), vectors.Row(int(other)))) / lengths[i] / lengths[j])
		}
		nearest := embedding.Best(cosines, int(3*perplexity), []int32{int32(i)}, nil)
		for k, weight := range gaussian(nearest, perplexity) {
			all = append(all, affinity{i, nearest[k].Node, weight / float64(2*n)})
		}
	}
	return all, nil
}

// gaussian returns weights ∝ exp(sharpness · cosine), with the sharpness found by
// bisection at which their entropy is ln perplexity.
func gaussian(nearest []embedding.Scored, perplexity float64) []float64 {
	weights := make([]float64, len(nearest))
	for low, high := -5.0, 15.0; high-low > 0.01 && len(nearest) > 0; {
		middle := (low + high) / 2
		for k, neighbor := range nearest {
			weights[k] = math.Exp(math.Exp(middle) * float64(neighbor.Score-nearest[0].Score))
		}
		floats.Scale(1/floats.Sum(weights), weights)
		if stat.Entropy(weights) > math.Log(perplexity) {
			low = middle
		} else {
			high = middle
		}
	}
	return weights
}

// descend minimizes KL(p‖q), where qᵢⱼ ∝ 1/(1 + dᵢⱼ²), by gradient descent with
// momentum. Early steps exaggerate p, which lets clusters form before they settle.
func (p *Picture) descend(ctx context.Context, near []affinity, options Options) error {
	const steps, earlySteps = 400, 100
	n := p.Len()
	random := rand.New(rand.NewPCG(options.Seed, 0))
	p.X, p.Y = make([]float64, n), make([]float64, n)
	for i := range n {
		p.X[i], p.Y[i] = 1e-3*random.NormFloat64(), 1e-3*random.NormFloat64()
	}
	pushX, pushY, speedX, speedY := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	for step := 0; step < steps && n > 1; step++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		exaggeration, momentum := 1.0, 0.8
		if step < earlySteps {
			exaggeration, momentum = 4, 0.5
		}
		p.repel(pushX, pushY)
		for _, a := range near {
			dx, dy := p.X[a.i]-p.X[a.j], p.Y[a.i]-p.Y[a.j]
			pull := exaggeration * a.p / (1 + dx*dx + dy*dy)
			pushX[a.i], pushY[a.i] = pushX[a.i]-pull*dx, pushY[a.i]-pull*dy
			pushX[a.j], pushY[a.j] = pushX[a.j]+pull*dx, pushY[a.j]+pull*dy
		}
		rate := float64(n) / exaggeration // a node's weights add up to about 1/n, so this is the largest stable step
		for i := range n {
			speedX[i], speedY[i] = momentum*speedX[i]+rate*pushX[i], momentum*speedY[i]+rate*pushY[i]
			p.X[i], p.Y[i] = p.X[i]+speedX[i], p.Y[i]+speedY[i]
		}
		options.Progress.Report("laying out", step+1, steps)
	}
	return nil
}

// repel sets the push on each node to Σⱼ qᵢⱼ·(yᵢ − yⱼ)/(1 + dᵢⱼ²).
func (p *Picture) repel(pushX, pushY []float64) {
	total := 0.0
	for i := range p.X {
		x, y, sumX, sumY := p.X[i], p.Y[i], 0.0, 0.0
		for j := range i {
			dx, dy := x-p.X[j], y-p.Y[j]
			q := 1 / (1 + dx*dx + dy*dy)
			total, sumX, sumY = total+2*q, sumX+q*q*dx, sumY+q*q*dy
			pushX[j], pushY[j] = pushX[j]-q*q*dx, pushY[j]-q*q*dy
		}
		pushX[i], pushY[i] = sumX, sumY
	}
	floats.Scale(1/total, pushX)
	floats.Scale(1/total, pushY)
}
