package community

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

const (
	kMeansRestarts = 10
	// The restarts use a sample of the points: this many, and so many more for each cluster.
	sampledPoints     = 10_000
	sampledPerCluster = 100
	// Lloyd's steps end when the sum of squares falls by less than this share.
	kMeansTolerance = 1e-4
	mostLloydSteps  = 100
)

// A clustering is the state of k-means.
type clustering struct {
	points, centers linalg.Matrix
	labels          []int32
	distances       []float32 // squared, from each point to its center
	sumOfSquares    float64
}

// kMeans labels points of length 1 with k clusters, none of them empty. There must be at least k points.
func kMeans(ctx context.Context, points linalg.Matrix, k int, seed uint64) ([]int32, error) {
	sample := points
	if size := sampledPoints + sampledPerCluster*k; size < points.Rows {
		rows := identity(points.Rows)
		rng := rand.New(rand.NewPCG(seed, kMeansRestarts))
		rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		sample = linalg.Pick(points, rows[:size])
	}
	restarts := make([]*clustering, kMeansRestarts)
	err := parallel.For(ctx, len(restarts), 1, func(_, i, _ int) {
		restarts[i] = lloyd(ctx, sample, seedCenters(ctx, sample, k, rand.New(rand.NewPCG(seed, uint64(i)))))
	})
	if err != nil {
		return nil, err
	}
	best := slices.MinFunc(restarts, func(a, b *clustering) int { return cmp.Compare(a.sumOfSquares, b.sumOfSquares) })
	return lloyd(ctx, points, best.centers).labels, ctx.Err()
}

// seedCenters is greedy k-means++ (Arthur and Vassilvitskii, 2007). Each center is the best of a few points,
// which are drawn with a chance in proportion to their squared distance from the centers so far.
func seedCenters(ctx context.Context, points linalg.Matrix, k int, rng *rand.Rand) linalg.Matrix {
	const farthest = 4 // the squared distance between opposite unit vectors
	distances := slices.Repeat([]float32{farthest}, points.Rows)
	cumulative, chosen := make([]float64, points.Rows), make([]int32, k)
	trials := make([]int32, 2+int(math.Log(float64(k))))
	cosines := linalg.NewMatrix(len(trials), points.Rows)
	for center := 0; center < k && ctx.Err() == nil; center++ {
		total := 0.0
		for i, distance := range distances {
			total += float64(distance)
			cumulative[i] = total
		}
		for t := range trials {
			point, _ := slices.BinarySearch(cumulative, rng.Float64()*total)
			trials[t] = int32(point)
		}
		clear(cosines.Data)
		linalg.MulTransposedAdd(cosines, linalg.Pick(points, trials), points)

		best, least := 0, math.Inf(1)
		for t := range trials {
			row, total := cosines.Row(t), 0.0
			for i, cosine := range row {
				row[i] = max(0, min(distances[i], 2-2*cosine))
				total += float64(row[i])
			}
			if total < least {
				best, least = t, total
			}
		}
		chosen[center] = trials[best]
		copy(distances, cosines.Row(best))
	}
	return linalg.Pick(points, chosen)
}

// lloyd takes turns at giving each point its nearest center, and moving each center to the mean of its points.
func lloyd(ctx context.Context, points, centers linalg.Matrix) *clustering {
	c := &clustering{points, centers, make([]int32, points.Rows), make([]float32, points.Rows), math.Inf(1)}
	for step := 0; step < mostLloydSteps && ctx.Err() == nil; step++ {
		before := c.sumOfSquares
		c.assign()
		c.recenter()
		if c.sumOfSquares >= (1-kMeansTolerance)*before {
			break
		}
	}
	return c
}

func (c *clustering) assign() {
	halfSquares := make([]float32, c.centers.Rows)
	for center := range halfSquares {
		halfSquares[center] = kernel.Dot(c.centers.Row(center), c.centers.Row(center)) / 2
	}
	linalg.ForRows(c.points, func(lo, hi int) {
		// The nearest center has the largest x·c − |c|²/2.
		scores := linalg.NewMatrix(hi-lo, c.centers.Rows)
		linalg.MulTransposedAdd(scores, c.points.Slice(lo, hi), c.centers)
		for point := lo; point < hi; point++ {
			nearest, highest := 0, float32(math.Inf(-1))
			for center, product := range scores.Row(point - lo) {
				if score := product - halfSquares[center]; score > highest {
					nearest, highest = center, score
				}
			}
			c.labels[point], c.distances[point] = int32(nearest), max(0, 1-2*highest)
		}
	})
	c.sumOfSquares = 0
	for _, distance := range c.distances {
		c.sumOfSquares += float64(distance)
	}
}

// recenter first gives each empty cluster the farthest point that another can spare.
func (c *clustering) recenter() {
	sizes := make([]int, c.centers.Rows)
	for _, label := range c.labels {
		sizes[label]++
	}
	for center := range sizes {
		for sizes[center] == 0 {
			point := argMax(c.distances)
			c.distances[point] = -1
			if donor := c.labels[point]; sizes[donor] > 1 {
				c.labels[point] = int32(center)
				sizes[donor]--
				sizes[center]++
			}
		}
	}
	clear(c.centers.Data)
	for point, label := range c.labels {
		kernel.Axpy(1/float32(sizes[label]), c.points.Row(point), c.centers.Row(int(label)))
	}
}
