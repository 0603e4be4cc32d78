package tuned

import (
	"fmt"

	"github.com/twomode-go/twomode/pkg/eval"
)

// A Report says what a model serves, and how well that did.
type Report struct {
	// Served is "ranker", or the simple method that did better on held-out
	// edges: "walk" (the first stage alone), "trending" or "popularity".
	Served string `json:"served"`
	// ByTime is true if the held-out edges were the latest, and false if they were a random sample.
	ByTime bool `json:"by_time"`
	// Reused is true if the settings, and so these figures, come from an earlier model.
	Reused bool `json:"reused,omitempty"`

	// Validation is the full-ranking figures at 20 of what is served, on held-out edges of top nodes
	// that the ranker was not taught on. It has no Users if the graph was too small to tune on.
	Validation eval.Metrics `json:"validation"`
	// These are the same figures of the simple methods. Trending has none without times.
	Popularity eval.Metrics `json:"popularity"`
	Trending   eval.Metrics `json:"trending"`
	Walk       eval.Metrics `json:"walk"`
}

// String is one sentence for a person to read.
func (r Report) String() string {
	if r.Validation.Users == 0 {
		return "the network is too small to hold edges out of, so its lists come from shared neighbors and are untested"
	}
	held := "edges held out at random"
	if r.ByTime {
		held = "the latest edges"
	}
	text := fmt.Sprintf("in a test on %s, %d lists of %d found %.1f%% of them (NDCG %.3f)",
		held, r.Validation.Users, eval.DefaultN, 100*r.Validation.Recall, r.Validation.NDCG)
	if r.Reused {
		text = "it reuses an earlier model's settings; " + text
	}
	baseline, name := r.Popularity, "the most popular"
	if r.Trending.NDCG > baseline.NDCG {
		baseline, name = r.Trending, "the trending"
	}
	if r.Served == byPopularity || r.Served == byTrend {
		return fmt.Sprintf("%s by listing %s nodes, which is what it serves, as nothing personal did better",
			text, name)
	}
	return fmt.Sprintf("%s, where listing %s nodes found %.1f%% (%.3f)", text, name, 100*baseline.Recall, baseline.NDCG)
}
