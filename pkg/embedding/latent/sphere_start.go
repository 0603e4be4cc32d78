package latent

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/spectral"
)

// firstState is where the Langevin sampler starts in any dimension. On a circle nodes cannot go
// around each other, so there it starts from a finished map.
func firstState(
	ctx context.Context, g *bigraph.Graph, options Options,
) (start [2]linalg.Matrix, beta float64, err error) {
	if options.Dim > 1 {
		start, err = firstDirections(ctx, g, options)
		return start, cmp.Or(options.Beta, float64(options.Dim)), err
	}
	m, err := fitMap(ctx, g, options, clusteringOnce(ctx, g, options.Seed))
	if err != nil {
		return start, 0, err
	}
	for _, side := range bothSides {
		directions := m.side(side).Direction
		start[side] = linalg.NewMatrix(len(directions), 2)
		for node, direction := range directions {
			copy(start[side].Row(node), []float32{float32(direction[0]), float32(direction[1])})
		}
	}
	return start, m.Beta, nil
}

// firstDirections spreads the largest component over the sphere, and puts each other one at a random point.
func firstDirections(ctx context.Context, g *bigraph.Graph, options Options) (start [2]linalg.Matrix, err error) {
	options.Progress.Report("laying out the nodes", 0, 0)
	components, dims := g.Components(), float64(options.Dim)
	largest, err := layOut(ctx, g.Unweighted().Subgraph(components.Members(0)), options.Dim+1, options.Seed)
	if err != nil {
		return start, err
	}
	if err := equalizeSphere(ctx, largest, options.Seed); err != nil {
		return start, err
	}
	rng := rand.New(rand.NewPCG(options.Seed, 0))
	centers := linalg.NewMatrix(components.Len(), options.Dim+1)
	for i := range centers.Data {
		centers.Data[i] = float32(rng.NormFloat64())
	}
	// Nodes with the same neighbors would start in one place, so all move by a part of the gap between nodes.
	jitter := math.Pow(float64(largest.Rows), -1/dims) / math.Sqrt(dims) / 2
	next := 0
	for side, numbers := range [2][]int32{components.Top, components.Bottom} {
		start[side] = linalg.Pick(centers, numbers)
		for node, number := range numbers {
			row := start[side].Row(node)
			if number == 0 {
				copy(row, largest.Row(next))
				next++
			}
			toUnit(row)
			for axis := range row {
				row[axis] += float32(jitter * rng.NormFloat64())
			}
		}
	}
	return start, nil
}

// layOut returns a direction for each top node of a connected graph, and then for each bottom node.
//
// On a sphere, the leading singular vectors after the first are the coordinates. But as a network grows,
// their values draw together and the vectors localize on dense spots. So a large network is coarsened
// first, and each finer level smooths the directions that it inherits.
func layOut(ctx context.Context, g *bigraph.Graph, axes int, seed uint64) (linalg.Matrix, error) {
	const mostAcross = 70 // nodes along one dimension, up to which planted networks need no coarsening
	direct := math.Pow(mostAcross, float64(axes-1))
	if float64(g.NumTop()+g.NumBottom()) <= direct {
		return spectralDirections(ctx, g, axes, true, seed)
	}
	levels, err := coarsen(ctx, g, int(direct))
	if err != nil {
		return linalg.Matrix{}, err
	}
	clusters, err := levels[len(levels)-1].graph()
	if err != nil {
		return linalg.Matrix{}, err
	}
	directions, err := spectralDirections(ctx, clusters, axes, false, seed)
	for i := len(levels) - 2; i >= 0 && err == nil; i-- {
		directions, err = levels[i].smooth(ctx, linalg.Pick(directions, levels[i].parent))
	}
	return directions, err
}

// graph has the clusters on both sides. Each is joined to itself as strongly as to all the
// others, which makes the singular values of the graph's matrix its eigenvalues.
func (l *level) graph() (*bigraph.Graph, error) {
	var edges bigraph.EdgeList
	add := func(from, to int32, weight float32) {
		edges.Top, edges.Bottom = append(edges.Top, from), append(edges.Bottom, to)
		edges.Weights = append(edges.Weights, weight)
	}
	for cluster := range int32(l.len()) {
		total := float32(0)
		for _, link := range l.row(int(cluster)) {
			add(cluster, link.to, link.weight)
			total += link.weight
		}
		add(cluster, cluster, total)
	}
	names := bigraph.Numbered("", l.len())
	return bigraph.FromEdges(names, names, edges)
}

// smooth moves each cluster toward the mean of its neighbors a few times. Far ones count less, as in the model.
func (l *level) smooth(ctx context.Context, directions linalg.Matrix) (linalg.Matrix, error) {
	const sweeps, blurGaps = 3, 30 // more sweeps, or a blur of fewer gaps between clusters, make clumps
	blur := float32(math.Pow(blurGaps*math.Pow(float64(l.len()), -1/float64(directions.Cols-1)), 2))
	moved := linalg.NewMatrix(directions.Rows, directions.Cols)
	for range sweeps {
		err := parallel.For(ctx, l.len(), 1024, func(_, lo, hi int) {
			for cluster := lo; cluster < hi; cluster++ {
				own, mean, total := directions.Row(cluster), moved.Row(cluster), float32(0)
				clear(mean)
				for _, link := range l.row(cluster) {
					other := directions.Row(int(link.to))
					weight := link.weight / (blur + max(0, 2-2*kernel.Dot(own, other)))
					kernel.Axpy(weight, other, mean)
					total += weight
				}
				kernel.Axpy(total*(1-damping)/damping, own, mean)
				toUnit(mean)
			}
		})
		if err != nil {
			return linalg.Matrix{}, err
		}
		directions, moved = moved, directions
	}
	return directions, nil
}

// spectralDirections has a row for each top node, and if asked for each bottom node. Hubs and dense groups
// have singular vectors of their own, so it takes the principal components of more vectors than it needs.
func spectralDirections(
	ctx context.Context, g *bigraph.Graph, axes int, bottoms bool, seed uint64,
) (linalg.Matrix, error) {
	const spareVectors, heat = 8, 2.5 // tuned on planted networks
	scaling, options := spectral.Symmetric, spectral.Options{Rank: 2*axes + spareVectors, Seed: seed}
	if bottoms {
		scaling.Share = 1 // keeps the vectors off dangling trees, which clusters do not have
		options.Tolerance = 0.01
	}
	svd, err := spectral.Normalize(g, scaling).SVD(ctx, options)
	if err != nil {
		return linalg.Matrix{}, err
	}
	rows := svd.Left
	if bottoms {
		rows.Rows, rows.Data = rows.Rows+svd.Right.Rows, slices.Concat(rows.Data, svd.Right.Data)
	}
	// As in a heat kernel, the weights fall with the singular values, by a factor of exp(heat) in all.
	weights, second := make([]float32, rows.Cols), svd.Values[min(1, len(svd.Values)-1)]
	span := second - slices.Min(svd.Values) + 1e-9
	for k, value := range svd.Values {
		weights[k] = float32(math.Exp(heat * min(0, value-second) / span))
	}
	linalg.ScaleColumns(rows, weights)
	for node := range rows.Rows {
		toUnit(rows.Row(node))
	}
	directions := principalComponents(rows, axes)
	for node := range rows.Rows {
		toUnit(directions.Row(node))
	}
	return directions, nil
}

// principalComponents centers the rows, and returns their leading components, scaled to equal variance.
func principalComponents(rows linalg.Matrix, count int) linalg.Matrix {
	mean, covariance := make([]float32, rows.Cols), linalg.NewMatrix(rows.Cols, rows.Cols)
	for node := range rows.Rows {
		kernel.Axpy(1/float32(rows.Rows), rows.Row(node), mean)
	}
	for node := range rows.Rows {
		kernel.Axpy(-1, mean, rows.Row(node))
		for k, value := range rows.Row(node) {
			kernel.Axpy(value, rows.Row(node), covariance.Row(k))
		}
	}
	eigen := linalg.NewEigen(covariance, rows.Cols)
	axes, components := eigen.Vectors(min(count, rows.Cols)), linalg.NewMatrix(rows.Rows, count)
	for k := range axes.Rows {
		const leastVariance = 1e-4 // so that rounding errors are not scaled up
		scale := float32(1 / math.Sqrt(max(eigen.Values[k], leastVariance)))
		for node := range rows.Rows {
			components.Row(node)[k] = scale * kernel.Dot(axes.Row(k)[:rows.Cols], rows.Row(node))
		}
	}
	return components
}

// toUnit scales a vector to length 1, unless it is about 0.
func toUnit(x []float32) {
	const leastLength = 1e-30 // whose inverse fits a float32
	if length := linalg.Norm(x); length > leastLength {
		kernel.Scale(float32(1/length), x, x)
	}
}
