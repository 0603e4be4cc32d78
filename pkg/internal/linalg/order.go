package linalg

import (
	"context"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
)

// ClusterRows returns an order in which rows that share columns are near each other, at
// the cost of about five pairs of products. Columns need no order: a column's part of
// a panel is one cache line, wherever it lies.
func ClusterRows(ctx context.Context, g *bigraph.Graph) ([]int32, error) {
	// Weights are left out, as every edge costs the same line.
	s, err := NewStream(ctx, g.Unweighted().Rows(), g.NumBottom())
	if err != nil {
		return nil, err
	}
	sketch, err := s.sketch(ctx)
	if err != nil {
		return nil, err
	}
	order := g.TopNodes()
	return order, cluster(ctx, sketch, order)
}

// sketch gives each row a unit vector, such that rows that share columns get near
// ones: noise on the columns, averaged over neighbors a few times.
func (s *Stream) sketch(ctx context.Context) (Matrix, error) {
	const roundTrips = 2
	byRow, byColumn := NewMatrix(len(s.rows.Offsets)-1, lanes), NewMatrix(len(s.degrees), lanes)
	Randomize(byColumn, 1)
	for trip := 0; ; trip++ {
		if err := s.Mul(ctx, byRow, byColumn); err != nil {
			return byRow, err
		}
		ForRows(byRow, func(lo, hi int) {
			for row := lo; row < hi; row++ {
				kernel.Scale(float32(1/max(1e-20, Norm(byRow.Row(row)))), byRow.Row(row), byRow.Row(row))
			}
		})
		if trip == roundTrips {
			return byRow, nil
		}
		if err := s.TransposedMul(ctx, byColumn, byRow); err != nil {
			return byRow, err
		}
		centerMeans(byColumn, s.degrees)
	}
}

// centerMeans turns sums of counts terms into means, less the mean of all terms.
func centerMeans(sums Matrix, counts []int32) {
	total, terms := make([]float32, lanes), 0
	for i, count := range counts {
		kernel.Axpy(1, sums.Row(i), total)
		terms += int(count)
	}
	ForRows(sums, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			kernel.Scale(1/float32(max(1, counts[i])), sums.Row(i), sums.Row(i))
			kernel.Axpy(-1/float32(terms), total, sums.Row(i))
		}
	})
}

// cluster puts near points next to each other, by splitting them in two again and
// again. It moves the entries of order along with them.
func cluster(ctx context.Context, points Matrix, order []int32) error {
	const leafSize, threadSize = 128, 1 << 16
	if points.Rows <= leafSize || ctx.Err() != nil {
		return ctx.Err()
	}
	normal, offset := twoMeans(points)
	cut := 0
	for i := range points.Rows {
		if kernel.Dot(normal, points.Row(i)) < offset {
			a, b := (*[lanes]float32)(points.Row(i)), (*[lanes]float32)(points.Row(cut))
			*a, *b = *b, *a
			order[i], order[cut] = order[cut], order[i]
			cut++
		}
	}
	if least := points.Rows / 32; cut < least || cut > points.Rows-least { // the depth must stay logarithmic
		cut = points.Rows / 2
	}
	var threads sync.WaitGroup
	defer threads.Wait()
	first := func() { _ = cluster(ctx, points.Slice(0, cut), order[:cut]) }
	if cut > threadSize {
		threads.Go(first)
	} else {
		first()
	}
	return cluster(ctx, points.Slice(cut, points.Rows), order[cut:])
}

// twoMeans returns the plane normal·x = offset between two clusters of a sample of the points.
func twoMeans(points Matrix) (normal []float32, offset float32) {
	const rounds, mostSamples = 6, 512
	stride := max(4, points.Rows/mostSamples)
	means, normal := NewMatrix(2, lanes), make([]float32, lanes)
	for round := range rounds {
		clear(means.Data)
		var counts [2]float32
		for i := 0; i < points.Rows; i += stride {
			side := i / stride % 2
			if round > 0 {
				side = 0
				if kernel.Dot(normal, points.Row(i)) >= offset {
					side = 1
				}
			}
			kernel.Axpy(1, points.Row(i), means.Row(side))
			counts[side]++
		}
		kernel.ScaleRows(means.Data, means.Data, []float32{1 / max(1, counts[0]), 1 / max(1, counts[1])})
		copy(normal, means.Row(1))
		kernel.Axpy(-1, means.Row(0), normal)
		offset = (kernel.Dot(normal, means.Row(0)) + kernel.Dot(normal, means.Row(1))) / 2
	}
	return normal, offset
}
