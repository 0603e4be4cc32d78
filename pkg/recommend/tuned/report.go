package tuned

import (
	"fmt"
	"strings"

	"github.com/twomode-go/twomode/pkg/eval"
)

// A Report says what a fit chose, and how well that did.
type Report struct {
	Weighing normalization    `json:"weighing"`
	Filter   filterParameters `json:"filter"`
	Rank     int              `json:"rank"`   // the number of eigenvectors
	Trials   int              `json:"trials"` // the number of weighings tried
	termSet
	Reranked bool `json:"reranked"` // whether the learned ranker helped

	// Validation and Popularity are the full-ranking figures at 20 of the recommender and
	// of popularity, on the held-out edges of top nodes that no choice was made on. They
	// have no Users if the graph was too small or too large to tune on.
	Validation eval.Metrics `json:"validation"`
	Popularity eval.Metrics `json:"popularity"`
}

// A termSet says whether the filter has the terms in P, and how they are found.
type termSet struct {
	Walks bool `json:"walks"` // false if the budget left only the low-rank term
	// Formed is true if the bottom nodes are so few that P is kept as a matrix. The
	// ranker then does not see which top nodes are near.
	Formed bool `json:"formed"`
}

func (r Report) String() string {
	var text strings.Builder
	w, f := r.Weighing, r.Filter
	fmt.Fprintf(&text, "weights^%g, degree exponents %g and %g with share %g, rank %d", w.Power, w.Top, w.Bottom, w.Share, r.Rank)
	if r.Walks {
		fmt.Fprintf(&text, ", walks %.2g", f.Walks)
	}
	fmt.Fprintf(&text, ", low-rank steps %.2g, popularity %.2g with exponent %.2g", f.LowRank, f.Popularity, f.Exponent)
	if r.Reranked {
		text.WriteString(", reranked")
	}
	if r.Validation.Users == 0 {
		return "starting values, as the graph is too small or too large to tune on: " + text.String()
	}
	return fmt.Sprintf("on held-out edges of %d top nodes, recall@%d %.3f and NDCG %.3f, where popularity has %.3f and %.3f; it chose %s",
		r.Validation.Users, eval.DefaultN, r.Validation.Recall, r.Validation.NDCG, r.Popularity.Recall, r.Popularity.NDCG, &text)
}
