package eval

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/twomode-go/twomode/pkg/embedding"
)

// A Protocol is a way to score a fitted method on the test edges.
type Protocol string

// The protocols.
const (
	// FullRanking lists 20 of the bottom nodes that a top node has no training edge
	// to, and counts every test edge as a hit.
	FullRanking Protocol = "ranking"
	// Heaviest lists 10, and counts only the node's 10 heaviest test edges: the
	// GEBE paper's top-10 recommendation.
	Heaviest Protocol = "heaviest"
	// Links is the GEBE paper's link prediction: uniform non-edges, and logistic
	// regression on concatenated vectors. It measures little but degree.
	Links Protocol = "links"
	// HardLinks is link prediction that degrees cannot win: degree-matched
	// non-edges, and logistic regression on the Hadamard product.
	HardLinks Protocol = "hard-links"
)

const heaviestN = 10 // the length of a list in the GEBE paper

// Ranks reports whether the protocol scores ranked lists.
func (p Protocol) Ranks() bool { return p == FullRanking || p == Heaviest }

// Metrics lists what the protocol measures.
func (p Protocol) Metrics() []Metric {
	if p.Ranks() {
		return []Metric{Recall, Precision, F1, NDCG, MRR, Coverage}
	}
	return []Metric{AUCROC, AUCPR}
}

// A trial is a protocol made ready for one split.
type trial struct {
	settings string // all that the figures depend on, but for the split and the method
	score    func(embedding.Scorer) (Metrics, error)
}

func (p Protocol) trial(ctx context.Context, split Split, options Options) (trial, error) {
	switch p {
	case FullRanking, Heaviest:
		rank := RankOptions{N: p.listLength(options.N), ShowSeen: options.ShowSeen, Progress: options.Progress}
		if p == Heaviest {
			rank.Truth = rank.N
		}
		score := func(scorer embedding.Scorer) (Metrics, error) { return Rank(ctx, scorer, split, rank) }
		return trial{fmt.Sprint(p, rank.N, rank.ShowSeen), score}, nil
	case Links, HardLinks:
		pairs := sync.OnceValues(func() (cases Split, err error) { // not needed if all is cached
			cases.Train, cases.Test, err = p.Pairs(ctx, split)
			return cases, err
		})
		classify := ClassifyOptions{Hadamard: p == HardLinks, Progress: options.Progress}
		return trial{string(p), func(scorer embedding.Scorer) (Metrics, error) {
			cases, err := pairs()
			if err != nil {
				return Metrics{}, err
			}
			return Classify(ctx, scorer, cases.Train, cases.Test, classify)
		}}, nil
	}
	return trial{}, fmt.Errorf("there is no protocol %q: use %s, %s, %s or %s",
		p, FullRanking, Heaviest, Links, HardLinks)
}

// listLength is n, or for 0 the protocol's own length of a list.
func (p Protocol) listLength(n int) int {
	switch p {
	case FullRanking:
		return cmp.Or(n, DefaultN)
	case Heaviest:
		return cmp.Or(n, heaviestN)
	}
	return 0
}
