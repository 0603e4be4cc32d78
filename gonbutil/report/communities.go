package report

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/gonbutil"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/community"
	"github.com/twomode-go/twomode/pkg/model"
)

// significant is the p-value up to which a difference from randomized networks is reported as one.
const significant = 0.05

func (a *analysis) communities(ctx context.Context, s *Section) error {
	options := community.LeidenOptions{Seed: a.Seed, Progress: a.Progress}
	partition, err := community.Leiden(ctx, a.g, options)
	if err != nil {
		return err
	}
	annotated, err := partition.Annotate(a.g)
	if err != nil {
		return err
	}
	a.g, a.partition = annotated, partition
	s.say("A community is a group of nodes, of both sides, with more edges among them than their degrees would give. "+
		"Modularity is the share of all weight that lies within communities, "+
		"less the share that chance would put there. Here it is %.3f.", partition.Modularity)
	verdict, err := a.modularityVerdict(ctx, s)
	if err != nil {
		return err
	}
	s.find("%s %s", a.communitySizes(), verdict)
	a.communityTable(s)
	if max(a.g.NumTop(), a.g.NumBottom()) <= maxSmallNodes {
		return a.drawWhole(ctx, s)
	}
	return nil
}

func (a *analysis) communitySizes() string {
	const most = 0.9
	p := a.partition
	sizes := make([]int, p.Count)
	for _, c := range slices.Concat(p.Top, p.Bottom) {
		sizes[c]++
	}
	large, held := 0, 0
	for ; float64(held) < most*float64(len(p.Top)+len(p.Bottom)); large++ {
		held += sizes[large]
	}
	switch {
	case p.Count == 1:
		return "It is all one community."
	case 2*large > p.Count:
		return gonbutil.Text("It divides into %d communities.", p.Count)
	}
	return gonbutil.Text("It divides into %d communities, and the largest %d hold nine nodes in ten.", p.Count, large)
}

// modularityVerdict says whether the communities are more than chance, since any sparse network seems to have some.
func (a *analysis) modularityVerdict(ctx context.Context, s *Section) (string, error) {
	const fewestSamples = 1/significant - 1 // with fewer, no p-value is significant
	if a.g.NumEdges() > maxCompared {
		return "The network is too large for a report to test them against chance.", nil
	}
	samples := max(fewestSamples, community.DefaultSamples(a.g))
	ensemble := model.Ensemble{Samples: samples, Seed: a.Seed, Progress: a.Progress}
	test, err := community.Significance(ctx, a.g, community.LeidenOptions{Seed: a.Seed}, ensemble)
	if err != nil {
		return "", err
	}
	s.say("Any sparse network seems to have communities, so one quick search, without weights, was also run on %d "+
		"randomized networks that keep every node's degree. It finds %.3f here, and %.3f ± %.3f there (p = %.2g).",
		samples, test.Observed, test.Mean, test.SD, test.PHigh)
	verdict := "They are no more marked than chance would make them"
	if test.PHigh <= significant {
		verdict = "They are more marked than chance would make them"
	}
	subject := "modularity"
	if a.g.Weighted() {
		subject = "modularity without weights"
	}
	const format = "%s: %s is %.2f, against %.2f in randomized networks."
	return gonbutil.Text(format, verdict, subject, test.Observed, test.Mean), nil
}

func (a *analysis) communityTable(s *Section) {
	const listed = 11        // as many as have a color
	var members [2][][]int32 // by side and community, the heaviest first
	for _, side := range sides {
		members[side] = make([][]int32, a.partition.Count)
		for _, node := range byWeight(a.g.From(side)) {
			c := a.partition.Of(side)[node]
			members[side][c] = append(members[side][c], node)
		}
	}
	rows := [][]any{{"", a.nouns[0], a.nouns[1]}}
	for c := range min(listed, a.partition.Count) {
		row := []any{c}
		for _, side := range sides {
			nodes := members[side][c]
			text := strings.Join(labels(a.g.Names(side), first(nodes, usualExamples)), "; ")
			if len(nodes) > usualExamples {
				text += gonbutil.Text(" and %d more", len(nodes)-usualExamples)
			}
			row = append(row, text)
		}
		rows = append(rows, row)
	}
	s.table("The largest communities, by their leading members", rows)
}

// byWeight lists the top nodes by the falling weight of their edges.
func byWeight(g *bigraph.Graph) []int32 {
	weights := make([]float64, g.NumTop())
	for _, edge := range g.Edges() {
		weights[edge.Top] += float64(edge.Weight)
	}
	nodes := g.TopNodes()
	slices.SortStableFunc(nodes, func(a, b int32) int { return cmp.Compare(weights[b], weights[a]) })
	return nodes
}
