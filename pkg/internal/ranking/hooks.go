// Package ranking finds the best nodes of a list.
//
// A [Shortlist] keeps the best nodes that it is offered, and a [Batch] is many
// lists to fill. The plain way to fill them is [Batch.Scan], which scores whole
// rows. The project's own scorers have faster ways to the same lists, which they
// offer through [Hooks] so that their public methods stay few.
package ranking

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/proximity"
)

// Hooks are what a scorer can do besides Score and ScoreRows. A scorer embeds
// them under a private name, and leaves nil those that it lacks.
type Hooks struct {
	// Owner is the scorer whose scores the hooks give.
	Owner any
	// Fill fills those lists that it can fill faster than a scan, and returns the others.
	// The lists are for nodes of the given side.
	Fill func(ctx context.Context, side bigraph.Side, batch Batch) (rest Batch, err error)
	// Columns scores each of bottoms against every top node, a row of dst for each.
	Columns func(dst []float32, bottoms []int32)
	// History scores every bottom node for a top node that has these edges.
	History func(dst []float32, history History)
	// Reasons has a row for each of bottoms, with what each edge of history adds to its score.
	Reasons func(history History, bottoms []int32) linalg.Matrix
	// Fallback scores every bottom node for a top node with no edge.
	Fallback func() []float32
	// RawWeights is true if History and Reasons take weights as they are, with NaN for one that
	// is not known. Otherwise they need positive ones.
	RawWeights bool
	// Again changes the embedding.Method that fitted this scorer into one that keeps the settings it chose.
	Again func(method any) any
	// Local scores the nodes that the scorer's vectors do not hold.
	Local *proximity.Local
}

func (h *Hooks) rankingHooks() *Hooks { return h }

// HooksOf returns a scorer's hooks. A struct that embeds a scorer may override its
// scores, so it gets only the hooks that give no score of a pair.
func HooksOf(scorer any) Hooks {
	holder, ok := scorer.(interface{ rankingHooks() *Hooks })
	if !ok {
		return Hooks{}
	}
	hooks := holder.rankingHooks()
	if hooks.Owner != scorer {
		return Hooks{Reasons: hooks.Reasons, RawWeights: hooks.RawWeights, Local: hooks.Local}
	}
	return *hooks
}

// Fallback scores every bottom node of g for a top node with no edge: as the scorer says, or else by degree.
func Fallback(scorer any, g *bigraph.Graph) []float32 {
	if fallback := HooksOf(scorer).Fallback; fallback != nil {
		return fallback()
	}
	return Popularity(g)
}
