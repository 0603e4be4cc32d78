package format1

import (
	"math"
	"sync"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/proximity"
)

const (
	lanes      = kernel.Lanes
	walkOrders = 2
)

// cutoffs are the ranks at which g steps down. The last takes in all that are left.
var cutoffs = [...]int{2, 8, 32, 128, 256, 4096}

// A filter is the coefficients of the score.
type filter struct {
	Popularity float32 `json:"popularity"` // c₀
	// Walks are c₁ and c₂.
	Walks [walkOrders]float32 `json:"walks"`
	// LowRank weighs the projections on the first 2, 8, 32, 128 and 256 eigenvectors, and on all. Their sum is g.
	LowRank  [len(cutoffs)]float32 `json:"low_rank"`
	Exponent float32               `json:"exponent"` // b
}

// gains returns g for each of dim eigenvectors.
func (f *filter) gains(dim int) []float32 {
	gains := make([]float32, dim)
	for cutoff, rank := range cutoffs {
		for i := range min(rank, dim) {
			gains[i] += f.LowRank[cutoff]
		}
	}
	return gains
}

// A linear is a filter with its decomposition, ready to score.
type linear struct {
	*decomposition
	filter
	gains  []float32
	boosts []float32  // dᵇ
	walks  *sync.Pool // of *walk; nil if the filter has no terms in P
	// local scores the components that the vectors do not hold.
	local *proximity.Local
}

func newLinear(s *decomposition, f filter, walks bool) *linear {
	v := &linear{decomposition: s, filter: f, gains: f.gains(s.vectors.Dim())}
	v.boosts = make([]float32, len(s.degrees))
	for bottom, degree := range s.degrees {
		v.boosts[bottom] = float32(math.Pow(float64(degree), float64(f.Exponent)))
	}
	if walks {
		v.walks = &sync.Pool{New: func() any { return walkOn(s.matrix()) }}
	}
	return v
}

// spread fills a row of dst with x·(c₁P + c₂P² + Q·g·Qᵀ) for each query, and calls
// then on each while its walk is at hand.
func (v *linear) spread(dst []float32, queries []query, then func(row int, scores []float32, w walked)) {
	scores := linalg.Matrix{Rows: len(queries), Cols: len(v.boosts), Data: dst[:len(queries)*len(v.boosts)]}
	vectors := linalg.NewMatrix(len(queries), len(v.gains))
	for row, q := range queries {
		kernel.Times(vectors.Row(row), q.vector, v.gains)
	}
	linalg.MulTransposedWide(scores, vectors, v.basis)

	var w *walk
	if v.walks != nil {
		w = v.walks.Get().(*walk)
		defer v.walks.Put(w)
	}
	for first := 0; first < len(queries); first += lanes {
		end := min(first+lanes, len(queries))
		if w != nil {
			kernel.Axpy(1, w.run(queries[first:end], v.Walks).Data, scores.Slice(first, end).Data)
		}
		for row := first; row < end; row++ {
			v.patch(scores.Row(row), queries[row])
			then(row, scores.Row(row), walked{w, row - first})
		}
	}
}

// patch rewrites a query's scores in the components that the vectors do not hold.
func (v *linear) patch(scores []float32, q query) {
	exact := map[int32]float32{}
	v.local.Spread(q.bottoms, func(edge int, bottoms []int32, h []float32) {
		for j, bottom := range bottoms {
			exact[bottom] += q.x[edge] * h[j]
		}
	})
	for bottom, score := range exact {
		scores[bottom] = score
	}
}

// score is spread with the degrees of the bottom nodes taken into account.
func (v *linear) score(dst []float32, queries []query, then func(row int, scores []float32, w walked)) {
	v.spread(dst, queries, func(row int, scores []float32, w walked) {
		kernel.Multiply(v.boosts, scores)
		kernel.Axpy(v.popularity(queries[row].sum), v.counts, scores)
		then(row, scores, w)
	})
}

// popularity is never quite 0, so that it orders the nodes that nothing else reaches.
func (f *filter) popularity(sum float32) float32 { return max(f.Popularity, 1e-9) * sum }

// termCount is the number of terms that dᵇ multiplies.
const termCount = walkOrders + len(cutoffs)

// terms returns a row for each term, the walks first, with its value for each of bottoms before any coefficient.
func (v *linear) terms(q query, bottoms []int32, w walked) linalg.Matrix {
	terms := linalg.NewMatrix(termCount, len(bottoms))
	for i, bottom := range bottoms {
		for order := 0; order < walkOrders && w.walk != nil; order++ {
			terms.Row(order)[i] = w.orders[order].Row(int(bottom))[w.lane]
		}
		vector, sum, done := v.basis.Row(int(bottom)), float32(0), 0
		for cutoff, rank := range cutoffs {
			rank = min(rank, len(vector))
			if rank > done {
				sum += kernel.Dot(q.vector[done:rank], vector[done:])
				done = rank
			}
			terms.Row(walkOrders + cutoff)[i] = sum
		}
	}
	return terms
}
