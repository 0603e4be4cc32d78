package structure

import (
	"context"
	"fmt"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding/latent"
	"github.com/twomode-go/twomode/pkg/internal/heldout"
	"github.com/twomode-go/twomode/pkg/internal/sphere"
)

// families are the three kinds of model in one contest.
type families struct {
	options                   Options
	degrees, blocks, geometry *heldout.Family

	configurations map[*bigraph.Graph]*sphere.Predictor // by training graph, as the block models build on them

	// The number of blocks that the description length picks, and the most that fit.
	mdlBlocks, mostBlocks int
}

func newFamilies(contest *heldout.Contest, options Options) *families {
	f := &families{options: options, configurations: map[*bigraph.Graph]*sphere.Predictor{}}
	f.degrees = contest.Family(f.fitDegrees)
	f.blocks, f.geometry = contest.Family(f.fitBlocks), contest.Family(f.fitGeometry)
	return f
}

func (f *families) fitGeometry(ctx context.Context, train *bigraph.Graph, dim int) (heldout.Scorer, error) {
	stage := fmt.Sprintf("fitting a geometry of dimension %d", dim)
	report := func(_ string, done, total int) { f.options.Progress.Report(stage, done, total) }
	return latent.Method{Dim: dim, Posterior: true, Chains: 1, Seed: f.options.Seed, Progress: report}.Fit(ctx, train)
}

// run finds the best model of each family. While that leaves the verdict open, it fits them to more folds.
func (f *families) run(ctx context.Context) (s bestModels, err error) {
	if s.degrees, err = f.searchDegrees(ctx); err != nil {
		return s, err
	}
	if s.blocks, err = f.searchBlocks(ctx); err != nil {
		return s, err
	}
	if err := f.geometry.Grow(ctx, 1, sphere.MaxDim); err != nil {
		return s, err
	}
	// The dimensions in between are worth their time only if a geometry could still win.
	const hopeless = 0.1 // bits
	if best := f.geometry.Best(); !s.blocks.Beats(best, hopeless) && !s.degrees.Beats(best, hopeless) {
		if err := f.geometry.Search(ctx, 1, sphere.MaxDim); err != nil {
			return s, err
		}
	}
	s.geometry = f.geometry.Best()
	for s.winner() == Undecided && s.geometry.CanExtend() {
		if err := s.extend(ctx, s.geometry.Folds+1); err != nil {
			return s, err
		}
	}
	if s.winner() == Geometry {
		if err := f.geometry.Settle(ctx); err != nil {
			return s, err
		}
		s.geometry = f.geometry.Best()
		s.rivalDims = f.geometry.Rivals()
	}
	return s, s.extend(ctx, s.geometry.Folds)
}

// table lists every model that was tried.
func (f *families) table(baseline *heldout.Entry) (models []Model) {
	kinds := []Kind{Degrees, Blocks, Geometry}
	for i, family := range []*heldout.Family{f.degrees, f.blocks, f.geometry} {
		for _, e := range family.Entries {
			if family == f.blocks && e.Size == 1 {
				continue // one block is the configuration model
			}
			gain, stdErr := e.Scores.Over(baseline.Scores)
			models = append(models, Model{kinds[i], e.Size, gain, stdErr, e.Scores.Edges()})
		}
	}
	return models
}
