package community

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/spectral"
	"github.com/twomode-go/twomode/pkg/progress"
)

// SpectralOptions are the settings of [Spectral].
type SpectralOptions struct {
	K        int // the number of communities, from 1 to MaxBlocks
	Seed     uint64
	Progress progress.Func // nil for none
}

const (
	// There are vectorsPerCommunity singular vectors for each community, as in HOPE (Yang and Shi, 2024),
	// but no more than mostSpareVectors beyond one each.
	vectorsPerCommunity = 5
	mostSpareVectors    = 128

	// regularization is the share of the mean degree that is added to every degree, so that the leading
	// vectors do not lie on dangling trees. Of 0, 0.3, 1 and 3, it was the best on planted networks.
	regularization = 0.3

	// svdTolerance is the relative error of a singular value. On planted networks, 0.001 gave the same NMI.
	svdTolerance = 0.03

	shortestRow = 1e-30 // whose inverse is a float32
)

// Spectral cuts a network into exactly K communities. It groups the top nodes by k-means on their rows of the
// leading singular vectors, and then moves each to the community whose neighbors it is likeliest to have. A bottom
// node joins the community to which it has the most weight beyond that expected. It uses the weights.
func Spectral(ctx context.Context, g *bigraph.Graph, options SpectralOptions) (*Partition, error) {
	if options.K == 0 {
		return nil, fault.Errorf("spectral co-clustering needs the number of communities: set %v",
			fault.Setting{Option: "K"})
	}
	if err := checkCount(g, options.K, MaxBlocks); err != nil {
		return nil, err
	}
	original, g := g, g.Positive()
	points, tops, err := spectralPoints(ctx, g, options)
	if err != nil {
		return nil, err
	}
	clusters, err := kMeans(ctx, points, options.K, options.Seed)
	if err != nil {
		return nil, err
	}
	labels := make([]int32, g.NumTop())
	for i, top := range tops {
		labels[top] = clusters[i]
	}
	m := newMixture(g, labels, options.K)
	if err := m.refine(ctx); err != nil {
		return nil, err
	}
	return newPartition(original, append(labels, m.bottomLabels()...)), nil
}

// spectralPoints returns the rows of UΣ, at length 1, with the top nodes that they belong to.
func spectralPoints(ctx context.Context, g *bigraph.Graph, options SpectralOptions) (linalg.Matrix, []int32, error) {
	matrix := spectral.Normalize(g, spectral.Scaling{Top: 0.5, Bottom: 0.5, Share: regularization})
	svd, err := matrix.SVD(ctx, spectral.Options{
		Rank: min(vectorsPerCommunity*options.K, options.K+mostSpareVectors), LargeFirst: true,
		Tolerance: svdTolerance, Seed: options.Seed, Progress: options.Progress,
	})
	if err != nil {
		return linalg.Matrix{}, nil, err
	}
	values := make([]float32, len(svd.Values))
	for i, value := range svd.Values {
		values[i] = float32(value)
	}
	points := svd.Left
	linalg.ScaleColumns(points, values)

	// The nodes of a small component may have no part in any vector.
	var held, others []int32
	for top := range points.Rows {
		if length := linalg.Norm(points.Row(top)); length > shortestRow {
			kernel.Scale(float32(1/length), points.Row(top), points.Row(top))
			held = append(held, int32(top))
		} else if g.Degree(top) > 0 {
			others = append(others, int32(top))
		}
	}
	held = append(held, others[:max(0, options.K-len(held))]...)
	return linalg.Pick(points, held), held, nil
}
