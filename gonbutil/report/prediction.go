package report

import (
	"context"
	"strings"

	"github.com/twomode-go/twomode/gonbutil"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/recommend"
	"github.com/twomode-go/twomode/pkg/recommend/tuned"
	"github.com/twomode-go/twomode/pkg/similar"
)

// listLength is that of a node's recommendations, and of its similar nodes.
const listLength = 5

func (a *analysis) prediction(ctx context.Context, s *Section) (err error) {
	a.recommender, err = recommend.Fit(ctx, a.g, tuned.Method{Seed: a.Seed, Progress: a.Progress})
	if err != nil {
		return err
	}
	a.quality(s, a.recommender.Scorer.(*tuned.Scorer).Report)

	examples := names(a.g.TopNames(), a.examples[bigraph.Top])
	lists, err := a.recommender.For(ctx, recommend.Options{N: listLength, Reasons: 3}, examples...)
	if err != nil {
		return err
	}
	rows := [][]any{{"for", "recommended " + a.nouns[bigraph.Bottom], "because of"}}
	for _, entry := range lists {
		rows = append(rows, []any{entry.Top, entry.Bottom, entry.Because})
	}
	if len(lists) > 0 {
		s.table("Recommendations: the likeliest of the edges that are not there", rows)
	}
	for _, side := range sides {
		if err := a.similarTable(ctx, s, side); err != nil {
			return err
		}
	}
	return nil
}

// quality says how well held-out edges were found, beside the simple methods.
func (a *analysis) quality(s *Section, test tuned.Report) {
	if test.Validation.Users == 0 {
		s.find("The network is too small to hold edges out of, so its recommendations are untested.")
		return
	}
	held, simple, rival := "edges that were hidden at random", "most popular", test.Popularity
	if test.ByTime {
		held = "latest edges, which were hidden"
	}
	if test.Trending.NDCG > rival.NDCG {
		simple, rival = "trending", test.Trending
	}
	if test.Validation == rival {
		s.find("Nothing predicts better than listing %d of the %s %s, which finds %s of the %s.",
			eval.DefaultN, simple, a.nouns[1], percent(rival.Recall), held)
	} else {
		s.find("A list of %d %s for each of the %s finds %s of the %s. Listing the %s %s finds %s.",
			eval.DefaultN, a.nouns[1], a.nouns[0], percent(test.Validation.Recall), held,
			simple, a.nouns[1], percent(rival.Recall))
	}
	s.say("Recall is the share of a node's hidden edges that its list has. " +
		"NDCG is 1 if they lead the list, and less the lower they stand.")
	rows := [][]any{{"method", "recall", "NDCG"}}
	add := func(method string, m eval.Metrics) {
		if m.Users > 0 {
			rows = append(rows, []any{method, m.Recall, m.NDCG})
		}
	}
	add("twomode's recommender", test.Validation)
	add("a three-step walk", test.Walk)
	add("the trending", test.Trending)
	add("the most popular", test.Popularity)
	s.table("Hidden edges found", rows)
}

func (a *analysis) similarTable(ctx context.Context, s *Section, side bigraph.Side) error {
	lists, err := similar.NewIndex(a.g, side).Lists(ctx, a.examples[side], similar.Options{N: listLength})
	if err != nil {
		return err
	}
	names := a.g.Names(side)
	rows := [][]any{{a.nouns[side], "most similar, from 0 to 1"}}
	for i, list := range lists {
		entries := gonbutil.Map(list, func(entry embedding.Scored) string {
			return gonbutil.Text("%s (%.2f)", names.Label(entry.Node), entry.Score)
		})
		rows = append(rows, []any{names.Label(int(a.examples[side][i])), strings.Join(entries, "; ")})
	}
	s.table(gonbutil.Text("Similar %s, by the %s that they share", a.nouns[side], a.nouns[side.Other()]), rows)
	return nil
}
