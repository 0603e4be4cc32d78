package study

import (
	"context"

	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/gebe"
	"github.com/twomode-go/twomode/pkg/eval"
)

// A Reading is GEBEᵖ's top-10 result under one reading of what the slides leave open.
type Reading struct {
	Edges         string
	Change        string  // from the defaults
	F1, NDCG, MRR float64 `table:",%.3f"`
}

// Readings tries the protocols and settings that the paper's top-10 figures might
// come from, on a dataset that has a published split. It returns nil if that is missing.
func (s Study) Readings(ctx context.Context, name string) ([]Reading, error) {
	g, err := s.open(ctx, name)
	if g == nil {
		return nil, err
	}
	published, err := dataset.LoadSplit(ctx, name)
	if err != nil {
		return nil, err
	}
	core, err := eval.Splits(g, eval.SplitOptions{Core: 10, Repeats: s.splits(g)})
	if err != nil {
		return nil, err
	}
	whole, err := eval.Splits(g, eval.SplitOptions{Repeats: s.splits(g)})
	if err != nil {
		return nil, err
	}
	options, err := s.options()
	if err != nil {
		return nil, err
	}
	splits := map[string][]eval.Split{
		"10-core": core, "all": whole, "published split": {{Train: published.Train, Test: published.Test}},
	}
	var readings []Reading
	for _, try := range []struct {
		edges, change string
		method        gebe.GEBEP
		protocol      eval.Protocol
		showSeen      bool
	}{
		{"10-core", "none", gebe.GEBEP{}, eval.Heaviest, false},
		{"all", "none", gebe.GEBEP{}, eval.Heaviest, false},
		{"published split", "none", gebe.GEBEP{}, eval.Heaviest, false},
		{"10-core", "training items stay on the list", gebe.GEBEP{}, eval.Heaviest, true},
		{"10-core", "every hidden edge is a hit", gebe.GEBEP{}, eval.FullRanking, false},
		{"10-core", "symmetric normalization", gebe.GEBEP{Normalize: gebe.Symmetric}, eval.Heaviest, false},
		{"10-core", "spectral normalization", gebe.GEBEP{Normalize: gebe.Spectral}, eval.Heaviest, false},
		{"10-core", "symmetric, k = 16", gebe.GEBEP{Normalize: gebe.Symmetric, Dim: 16}, eval.Heaviest, false},
		{"10-core", "symmetric, λ = 4", gebe.GEBEP{Normalize: gebe.Symmetric, Lambda: 4}, eval.Heaviest, false},
	} {
		options.Protocols, options.N, options.ShowSeen = []eval.Protocol{try.protocol}, 10, try.showSeen
		results, err := eval.CompareOn(ctx, splits[try.edges], []embedding.Method{try.method}, options)
		if err != nil {
			return nil, err
		}
		m := results[0].Mean
		readings = append(readings, Reading{try.edges, try.change, m.F1, m.NDCG, m.MRR})
	}
	return readings, nil
}
