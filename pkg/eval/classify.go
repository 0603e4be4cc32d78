package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
	"github.com/twomode-go/twomode/pkg/progress"
)

// ClassifyOptions say how Classify describes a pair to its logistic regression.
type ClassifyOptions struct {
	// Hadamard takes the element-wise product of the two vectors, with each feature
	// scaled to variance 1. The default puts the vectors end to end, as they are.
	Hadamard bool
	// C weighs the summed log-loss against ½‖w‖², as in scikit-learn; 0 for 1.
	C        float64
	Progress progress.Func
}

// Classify fits a logistic regression to the vectors of the training pairs, and
// measures how well it tells the edges among the test pairs from the non-edges. A
// scorer is judged on its own scores if it has no vectors, or one number a node, or
// a method ScoresByRow(), which also says that it is best asked for whole rows.
func Classify(
	ctx context.Context, scorer embedding.Scorer, train, test *bigraph.Graph, options ClassifyOptions,
) (Metrics, error) {
	if err := (Split{Train: train, Test: test}).checkScorer(scorer); err != nil {
		return Metrics{}, err
	}
	if _, saved := scorer.(savedScorer); saved {
		return Metrics{}, errors.New(
			"a saved model can be tested only on its lists: use the ranking or heaviest protocol")
	}
	if !(options.C >= 0) || math.IsInf(options.C, 0) {
		return Metrics{}, fmt.Errorf("the weight of the loss is %v: C must be finite and above 0", options.C)
	}
	scores := make([]float32, test.NumEdges())
	if err := scorePairs(ctx, scores, scorer, train, test, options); err != nil {
		return Metrics{}, err
	}
	var positives, negatives []float32
	for index, score := range scores {
		if test.Rows().Weight(index) > 0 {
			positives = append(positives, score)
		} else {
			negatives = append(negatives, score)
		}
	}
	if len(positives) == 0 || len(negatives) == 0 {
		return Metrics{}, errors.New("the test pairs need both edges, of weight 1, and non-edges, of weight 0")
	}
	roc, pr := auc(positives, negatives)
	return Metrics{AUCROC: roc, AUCPR: pr, Pairs: len(scores)}, nil
}

// A rowScorer works out a whole row to score one pair, so any vectors that it has
// are only a part of what it knows.
type rowScorer interface{ ScoresByRow() }

// scorePairs writes a score for each test pair to dst.
func scorePairs(
	ctx context.Context, dst []float32, scorer embedding.Scorer, train, test *bigraph.Graph, options ClassifyOptions,
) error {
	vectorizer, ok := scorer.(embedding.Vectorizer)
	if _, byRow := scorer.(rowScorer); byRow || !ok || vectorizer.Vectors().Dim() <= 1 {
		return ownScores(ctx, dst, scorer, test)
	}
	describe := concatenate
	if options.Hadamard {
		describe = multiply
	}
	model := regression{
		c:           cmp.Or(options.C, 1),
		standardize: options.Hadamard,
		report:      options.Progress.Counter("classifying", mostIterations),
	}
	weights, err := model.fit(ctx, describe, vectorizer.Vectors(), train)
	if err != nil {
		return err
	}
	describe(ctx, vectorizer.Vectors(), test).apply(dst, weights)
	return ctx.Err()
}

func ownScores(ctx context.Context, dst []float32, scorer embedding.Scorer, pairs *bigraph.Graph) error {
	_, byRow := scorer.(rowScorer)
	tops, bottoms := linked(pairs), pairs.NumBottom()
	rowsAtOnce := ranking.RowsAtOnce(bottoms)
	buffers := parallel.PerWorker[[]float32]()
	return parallel.For(ctx, len(tops), rowsAtOnce, func(worker, lo, hi int) {
		if byRow {
			if buffers[worker] == nil {
				buffers[worker] = make([]float32, rowsAtOnce*bottoms)
			}
			scorer.ScoreRows(buffers[worker][:(hi-lo)*bottoms], tops[lo:hi])
		}
		for row, top := range tops[lo:hi] {
			scores := dst[pairs.Rows().Offsets[top]:]
			for i, bottom := range pairs.Neighbors(int(top)) {
				if byRow {
					scores[i] = buffers[worker][row*bottoms+int(bottom)]
				} else {
					scores[i] = scorer.Score(int(top), int(bottom))
				}
			}
		}
	})
}
