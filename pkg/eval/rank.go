package eval

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
	"github.com/twomode-go/twomode/pkg/progress"
)

// DefaultN is the length of the lists of full ranking.
const DefaultN = 20

// RankOptions say how Rank scores lists. The zero value is full ranking.
type RankOptions struct {
	N        int  // the length of a list; 0 for DefaultN
	Truth    int  // count only this many of a node's test edges, the heaviest; 0 for all
	ShowSeen bool // let training edges take places in the lists, and count repeats as hits
	Progress progress.Func
}

// Rank lists the N best bottom nodes for each top node that has test edges, and
// scores the lists against those edges. With h hits among t test edges, precision
// is h/N and recall h/t. NDCG is Σ 1/log₂(rank+1) over the hits, divided by its
// value for min(t, N) leading hits. MRR is 1/rank of the first hit, or 0.
//
// The lists are those that package recommend serves: a top node with no training edge gets the fallback.
func Rank(ctx context.Context, scorer embedding.Scorer, split Split, options RankOptions) (Metrics, error) {
	if err := split.checkScorer(scorer); err != nil {
		return Metrics{}, err
	}
	if options.N < 0 || options.Truth < 0 {
		return Metrics{}, errors.New("the length of a list and the number of test edges to count cannot be negative")
	}
	if err := split.checkTruth(options.ShowSeen); err != nil {
		return Metrics{}, err
	}
	options.N = cmp.Or(options.N, DefaultN)
	truth := split.truth(options.ShowSeen)
	tops := linked(truth)
	listOf, err := lists(ctx, scorer, split.Train, tops, options)
	if err != nil {
		return Metrics{}, err
	}
	s := newListScorer(options.N, split.Test.NumBottom())
	for i, top := range tops {
		if i%nodesAtOnce == 0 && ctx.Err() != nil {
			return Metrics{}, ctx.Err()
		}
		hidden := split.Train.Neighbors(int(top))
		if options.ShowSeen {
			hidden = nil
		}
		s.add(listOf(i), hidden, heaviest(truth, int(top), options.Truth))
	}
	m := s.sums
	for _, sum := range m.figures() {
		*sum /= float64(m.Users)
	}
	m.Coverage = s.coverage()
	if m.Recall > 0 {
		m.F1 = 2 * m.Precision * m.Recall / (m.Precision + m.Recall)
	}
	return m, nil
}

// lists returns a list for each of tops, which has its N best and may have hidden nodes and more.
func lists(
	ctx context.Context, scorer embedding.Scorer, train *bigraph.Graph, tops []int32, options RankOptions,
) (func(i int) []embedding.Scored, error) {
	if saved, ok := scorer.(savedScorer); ok {
		scorer, train = saved.Scorer, saved.graph
	}
	// One positive number for each top node, as the baselines have, gives them all the same order.
	if e, ok := scorer.(*embedding.Embedding); ok && e.Dim() == 1 && slices.Min(e.Top.Data) > 0 {
		length := min(options.N, train.NumBottom()) + slices.Max(train.Degrees(bigraph.Top))
		shared := ranking.BestOf[embedding.Scored](e.Bottom.Data, length, nil, nil)
		return func(int) []embedding.Scored { return shared }, nil
	}
	known := slices.DeleteFunc(slices.Clone(tops), func(top int32) bool {
		return int(top) >= train.NumTop() || train.Degree(int(top)) == 0
	})
	own, err := embedding.TopN(ctx, scorer, train, known, embedding.TopNOptions{
		N: options.N, ShowSeen: options.ShowSeen, Progress: options.Progress,
	})
	fallback := ranking.BestOf[embedding.Scored](ranking.Fallback(scorer, train), options.N, nil, nil)
	return func(i int) []embedding.Scored {
		if at, found := slices.BinarySearch(known, tops[i]); found {
			return own[at]
		}
		return fallback
	}, err
}

// linked lists the top nodes that have an edge.
func linked(g *bigraph.Graph) (tops []int32) {
	for top := range g.NumTop() {
		if g.Degree(top) > 0 {
			tops = append(tops, int32(top))
		}
	}
	return tops
}

// heaviest returns, in rising order, the n neighbors with the heaviest edges, or all for 0.
func heaviest(g *bigraph.Graph, top, n int) []int32 {
	neighbors := g.Neighbors(top)
	if n == 0 || len(neighbors) <= n {
		return neighbors
	}
	if !g.Weighted() {
		return neighbors[:n]
	}
	kept := make([]int32, n)
	for i, edge := range ranking.Best(g.Weights(top), n, nil, nil) {
		kept[i] = neighbors[edge.Node]
	}
	slices.Sort(kept)
	return kept
}

// A listScorer adds up the metrics of lists.
type listScorer struct {
	n                 int
	discounts, ideals []float64 // by place: 1/log₂(rank+1), and its sum up to there
	marks             []mark    // by bottom node, for the list in hand
	listed            []bool    // by bottom node, for all lists
	sums              Metrics
}

type mark uint8

const (
	miss mark = iota
	hit
	skip
)

func newListScorer(n, bottoms int) *listScorer {
	discounts := make([]float64, min(n, bottoms))
	for place := range discounts {
		discounts[place] = 1 / math.Log2(float64(place+2))
	}
	ideals := floats.CumSum(slices.Clone(discounts), discounts)
	return &listScorer{
		n: n, discounts: discounts, ideals: ideals,
		marks: make([]mark, bottoms), listed: make([]bool, bottoms),
	}
}

func (s *listScorer) mark(nodes []int32, as mark) {
	for _, node := range nodes {
		s.marks[node] = as
	}
}

func (s *listScorer) coverage() float64 {
	count := 0
	for _, listed := range s.listed {
		if listed {
			count++
		}
	}
	return float64(count) / float64(len(s.listed))
}

// add scores the first n nodes of a list that are not hidden.
func (s *listScorer) add(list []embedding.Scored, hidden, truth []int32) {
	s.mark(truth, hit)
	s.mark(hidden, skip)
	var hits, gain float64
	place := 0
	for i := 0; i < len(list) && place < s.n; i++ {
		node := list[i].Node
		if s.marks[node] == skip {
			continue
		}
		s.listed[node] = true
		if s.marks[node] == hit {
			hits++
			if hits == 1 {
				s.sums.MRR += 1 / float64(place+1)
			}
			gain += s.discounts[place]
		}
		place++
	}
	s.mark(truth, miss)
	s.mark(hidden, miss)
	s.sums.Users++
	s.sums.Precision += hits / float64(s.n)
	s.sums.Recall += hits / float64(len(truth))
	s.sums.NDCG += gain / s.ideals[min(s.n, len(truth))-1]
}
