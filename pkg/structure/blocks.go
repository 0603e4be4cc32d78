package structure

import (
	"context"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/community"
	"github.com/twomode-go/twomode/pkg/internal/heldout"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/sphere"
)

// searchBlocks starts from the number of blocks of minimum description length. More blocks often predict
// better, so it doubles the number while they do. A larger model becomes the best only if it beats the smaller.
func (f *families) searchBlocks(ctx context.Context) (best *heldout.Entry, err error) {
	if best, err = f.blocks.Try(ctx, 0); err != nil {
		return nil, err
	}
	best.Size = f.mdlBlocks
	// On a small network the description length picks one block, and a few more would gain nothing yet.
	const leastRival = 8
	for last := best; max(leastRival, 2*last.Size) <= f.mostBlocks; {
		next, err := f.blocks.Try(ctx, max(leastRival, 2*last.Size))
		if err != nil {
			return nil, err
		}
		if next.Beats(best, 0) {
			best = next
		}
		if gain, _ := next.Scores.Over(last.Scores); gain < margin/2 && last != f.blocks.Entries[0] {
			break
		}
		last = next
	}
	return best, nil
}

// fitBlocks fits so many blocks on each side, or for 0 as many as the description length picks.
func (f *families) fitBlocks(ctx context.Context, train *bigraph.Graph, count int) (heldout.Scorer, error) {
	degrees, err := f.fitConfiguration(ctx, train)
	if err != nil {
		return nil, err
	}
	f.mostBlocks = min(community.MaxBlocks, train.NumTop(), train.NumBottom())
	options := community.BlockOptions{K: min(count, f.mostBlocks), Seed: f.options.Seed, Progress: f.options.Progress}
	fitted, err := community.FitBlocks(ctx, train, options)
	if err != nil {
		return nil, err
	}
	if count == 0 {
		f.mdlBlocks = fitted.Count
	}
	return newBlockScorer(fitted, degrees), nil
}

// A blockScorer multiplies the odds that the degrees give a pair by the affinity of its nodes' blocks.
type blockScorer struct {
	*community.BlockModel
	odds    *sphere.Predictor
	bottoms linalg.Matrix // the memberships
}

func newBlockScorer(fitted *community.BlockModel, degrees *sphere.Predictor) blockScorer {
	shares := fitted.Membership[bigraph.Bottom]
	bottoms := linalg.Matrix{Rows: len(shares), Cols: fitted.Blocks[bigraph.Bottom], Data: slices.Concat(shares...)}
	return blockScorer{fitted, &sphere.Predictor{Draws: degrees.Draws}, bottoms}
}

func (s blockScorer) ScoreRows(dst []float32, tops []int32) {
	toBlocks, affinities := linalg.NewMatrix(len(tops), s.bottoms.Cols), make([]float32, s.bottoms.Cols)
	for block, row := range s.Affinity {
		for other, affinity := range row {
			affinities[other] = float32(affinity)
		}
		for i, top := range tops {
			if share := s.Membership[bigraph.Top][top][block]; share > 0 {
				kernel.Axpy(share, affinities, toBlocks.Row(i))
			}
		}
	}
	factors := linalg.NewMatrix(len(tops), s.bottoms.Rows)
	linalg.MulTransposedAdd(factors, toBlocks, s.bottoms)
	s.odds.ScoreRows(dst, tops)
	for pair, factor := range factors.Data {
		odds := dst[pair] * factor
		dst[pair] = odds / (1 + heldout.Share*odds)
	}
}
