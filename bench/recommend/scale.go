package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/recommend/tuned"
)

const (
	meanDegree = 20
	// testedUsers are scored at every size.
	testedUsers = 20_000
	// mostListed edges still get every user's list. Beyond, the time is that of the tested users' lists.
	mostListed = 2e7
)

// scale fits generated networks of one shape. It holds out a fifth of the edges of a sample of users,
// and then times the fit and the lists of all users.
func scale(ctx context.Context) {
	harness.Header("Edges", "Recall / NDCG", "Served", "Fit, s", "Lists", "Their time, s")
	for size := range strings.SplitSeq(*edges, ",") {
		count := harness.Must(strconv.ParseFloat(size, 64))
		nodes, degrees := int(count/meanDegree), model.ScaleFree(2.5, meanDegree)
		shape := model.Model{N: nodes, M: nodes, Top: degrees, Bottom: degrees, Beta: 2, MeanDegree: meanDegree}
		g := harness.Must(shape.Sample(ctx, model.Options{Seed: 1})).Graph
		v := eval.NewValidation(g, eval.ValidationOptions{Users: testedUsers, Share: 0.2, Seed: 99})

		var scorer *tuned.Scorer
		tops := v.Train.TopNodes()
		if count > mostListed {
			tops = v.Tops
		}
		fitting := harness.Best(1, func() { scorer = harness.Must(tuned.Method{}.Fit(ctx, v.Train)).(*tuned.Scorer) })
		listing := harness.Best(1, func() {
			harness.Must(embedding.TopN(ctx, scorer, v.Train, tops, embedding.TopNOptions{N: 20}))
		})
		metrics := harness.Must(eval.Rank(ctx, scorer, v.Split, eval.RankOptions{}))
		harness.Row(fmt.Sprint(g.NumEdges()), cell(metrics), scorer.Report.Served, fitting, len(tops), listing)
	}
}
