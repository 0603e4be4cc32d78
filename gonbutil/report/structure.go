package report

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/gonbutil"
	"github.com/twomode-go/twomode/pkg/metric/geometry"
	"github.com/twomode-go/twomode/pkg/structure"
)

// maxCompared is the most edges for which a report fits rival models and a sphere, and searches randomized
// networks, which takes some minutes.
const maxCompared = 3_000_000

func (a *analysis) structure(ctx context.Context, s *Section) error {
	if a.g.NumEdges() > maxCompared {
		const reason = "it is skipped beyond %d edges, for the time that it takes. " +
			"The structure command has no such limit"
		return errors.New(gonbutil.Text(reason, maxCompared))
	}
	result, err := structure.Compare(ctx, a.g, structure.Options{Seed: a.Seed, Progress: a.Progress})
	if err != nil {
		return err
	}
	a.dim = result.Dim
	s.Finding = a.explanation(result)
	s.say("%s", result.Verdict)
	if len(result.Models) > 0 {
		s.say("Three kinds of model were fitted to nine tenths of the edges, and asked to predict the rest. " +
			"In the first, only the degrees matter. In the second, each node belongs to a block. " +
			"In the third, each has a place in a hidden space, and links to those nearby. " +
			"A gain of one bit makes a hidden edge twice as likely. Twins are networks drawn from the winning model.")
		if err := s.draw(gainChart(result.Models)); err != nil {
			return err
		}
	}

	a.clustering, err = geometry.Test(ctx, a.g, geometry.Options{Seed: a.Seed, Progress: a.Progress})
	if err != nil {
		return err
	}
	s.say("Clustering is the share of paths that close into squares. Blocks and a geometry both raise it, "+
		"so it does not tell them apart. %v", a.clustering)
	return s.draw(clusteringCharts(a.clustering, a.nouns[0])...)
}

// explanation is the verdict in plain words.
func (a *analysis) explanation(result *structure.Result) (text string) {
	switch result.Structure {
	case structure.Geometry:
		space := gonbutil.Text("A hidden space of %d dimensions", result.Dim)
		if result.Dim == 1 {
			space = "A hidden circle"
		}
		text = gonbutil.Text("%s, in which %s link to the %s near them. "+
			"That predicts edges better than blocks or degrees do.", space, a.nouns[0], a.nouns[1])
	case structure.Blocks:
		text = gonbutil.Text("%d blocks: %s of one block link to the same kinds of %s. "+
			"That predicts edges better than a hidden space or degrees do.", result.Blocks, a.nouns[0], a.nouns[1])
	case structure.Degrees:
		text = "Degrees alone. Given how many edges each node has, " +
			"neither blocks nor a hidden space help to predict them."
	default:
		reason, _, _ := strings.Cut(result.Verdict, ". ")
		return sentence(reason)
	}
	if !result.Twins.Reproduced {
		text += " It is not the whole story, as networks drawn from that model differ from this one."
	}
	return text
}

func gainChart(models []structure.Model) *gonbutil.Chart {
	models = slices.DeleteFunc(slices.Clone(models), func(m structure.Model) bool {
		return m.Kind == structure.Degrees
	})
	bar := func(m structure.Model) (category, series string, gain float64) {
		if m.Kind == structure.Blocks {
			return gonbutil.Text("%d blocks", m.Size), "blocks", m.Gain
		}
		return gonbutil.Text("dimension %d", m.Size), "geometry", m.Gain
	}
	return gonbutil.Bars("How well each model predicts hidden edges", "gain over degrees alone, in bits", models, bar).
		Errors(gonbutil.Map(models, func(m structure.Model) float64 { return m.StdErr }))
}

func clusteringCharts(test *geometry.Result, noun string) []*gonbutil.Chart {
	compare := func(title, x, y string, curves geometry.Curves) *gonbutil.Chart {
		return gonbutil.LogLog(title+noun, x, y).
			Points("observed", curves.Observed).
			Points("randomized", curves.Randomized).Hollow()
	}
	return []*gonbutil.Chart{
		compare("Common neighbors of ", "common neighbors m", "share of pairs P(m)", test.CommonNeighbors),
		compare("Clustering of ", "degree k", "mean clustering", test.ClusteringByDegree),
	}
}

// SaveClustering saves the charts of common neighbors and clustering, as gonbutil.Figure.Save does.
func (r *Report) SaveClustering(path string) error {
	if r.Clustering == nil {
		return errors.New("the report has no test of clustering to save")
	}
	return gonbutil.Panels(clusteringCharts(r.Clustering, r.Nouns[0])...).Save(path)
}
