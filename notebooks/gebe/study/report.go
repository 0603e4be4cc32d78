package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/pkg/eval"
)

// A Report is every method's results on one network.
type Report struct {
	Dataset            string `table:"-"`
	Network            string // the dataset, as the task prepared it
	Top, Bottom, Edges int
	Splits             int
	Paper              string `table:"in the paper"` // the paper's network that this is, or stands in for

	task    Task
	results []eval.Result
}

// Reports are those of several networks.
type Reports []Report

// Of returns the report on a dataset. If there is none, all its figures are NaN.
func (rs Reports) Of(dataset string) Report {
	if at := slices.IndexFunc(rs, func(r Report) bool { return r.Dataset == dataset }); at >= 0 {
		return rs[at]
	}
	return Report{Dataset: dataset}
}

// A Figure is one method's result on one network. Numbers that are lacking are NaN.
type Figure struct {
	Network, Method string
	Kind            Kind
	Ours, Spread    float64 // the mean over the splits, and the standard deviation
	Paper           float64 // on the paper's own network, which may be another
	CPUSeconds      float64 // of our fit
}

// String is our figure with any spread, or a dash.
func (f Figure) String() string {
	if f.Spread > 0 {
		return fmt.Sprintf("%.3f ± %.3f", f.Ours, f.Spread)
	}
	return threeDigits(f.Ours)
}

func threeDigits(x float64) string {
	if math.IsNaN(x) {
		return "–"
	}
	return fmt.Sprintf("%.3f", x)
}

// Figure returns the result of the method that package method has by this name.
func (r Report) Figure(protocol eval.Protocol, metric eval.Metric, method string) Figure {
	nan, row := math.NaN(), rowOf(method)
	f := Figure{
		Network: r.Network, Method: row.label, Kind: row.kind,
		Ours: nan, Spread: nan, Paper: nan, CPUSeconds: nan,
	}
	for _, result := range r.results {
		if result.Protocol != protocol || result.Method != method {
			continue
		}
		if protocol == r.task.protocols[0] {
			f.Paper = r.task.paper(counterparts[r.Dataset].name, f.Method, metric)
		}
		if !result.Skipped() {
			f.Ours, f.Spread, f.CPUSeconds = result.Mean.Get(metric), result.Spread.Get(metric), result.CPUSeconds
		}
	}
	return f
}

// Figures returns the results of the methods of the given kinds, or of all.
func (r Report) Figures(protocol eval.Protocol, metric eval.Metric, kinds ...Kind) (figures []Figure) {
	for _, row := range rows {
		if len(kinds) == 0 || slices.Contains(kinds, row.kind) {
			figures = append(figures, r.Figure(protocol, metric, row.name))
		}
	}
	return figures
}

// Best returns the highest of Figures.
func (r Report) Best(protocol eval.Protocol, metric eval.Metric, kinds ...Kind) Figure {
	figures := r.Figures(protocol, metric, kinds...)
	return slices.MaxFunc(figures, func(a, b Figure) int { return cmp.Compare(a.Ours, b.Ours) })
}

// Lead is how far a method is ahead of the best rival that has a figure.
func (r Report) Lead(protocol eval.Protocol, metric eval.Metric, method string) float64 {
	return r.Figure(protocol, metric, method).Ours - r.Best(protocol, metric, Rival).Ours
}

// Wins is the share of the cells of the paper's table in which a method is ahead
// of every rival.
func (rs Reports) Wins(method string) float64 {
	var wins, cells float64
	for _, r := range rs {
		for _, metric := range r.task.metrics {
			cells++
			if r.Lead(r.task.protocols[0], metric, method) > 0 {
				wins++
			}
		}
	}
	return wins / cells
}

// Times returns each method's result under the paper's protocol, for its CPUSeconds.
func (r Report) Times(kinds ...Kind) []Figure {
	return r.Figures(r.task.protocols[0], r.task.metrics[0], kinds...)
}

// Speedup is the geometric mean, over the methods of a kind that ran, of their CPU
// time divided by that of GEBEᵖ.
func (r Report) Speedup(over Kind) float64 {
	gebep := r.Figure(r.task.protocols[0], r.task.metrics[0], "gebep")
	var ratios []float64
	for _, f := range r.Times(over) {
		if f.CPUSeconds > 0 && f.Method != gebep.Method {
			ratios = append(ratios, f.CPUSeconds/gebep.CPUSeconds)
		}
	}
	return stat.GeometricMean(ratios, nil)
}

var headings = map[eval.Metric]string{
	eval.Recall: "recall", eval.Precision: "precision", eval.F1: "F1", eval.NDCG: "NDCG", eval.MRR: "MRR",
	eval.AUCROC: "AUC-ROC", eval.AUCPR: "AUC-PR",
}

// Table is the paper's table for this network, headings first: our figures, and
// then the paper's if it has this network or one that this stands in for.
func (r Report) Table() [][]string {
	t, protocol := newTable(), r.task.protocols[0]
	for _, metric := range r.task.metrics {
		t.add(headings[metric], r.Figures(protocol, metric), Figure.String)
	}
	if paper := counterparts[r.Dataset].name; slices.Contains(r.task.table[0], paper+" "+string(r.task.metrics[0])) {
		for _, metric := range r.task.metrics {
			t.add(fmt.Sprintf("paper’s %s on %s", headings[metric], paper), r.Figures(protocol, metric),
				func(f Figure) string { return threeDigits(f.Paper) })
		}
	}
	return t
}

// Table has our figures alone, headings first, with a column for each network and metric.
func (rs Reports) Table(protocol eval.Protocol, metrics ...eval.Metric) [][]string {
	t := newTable()
	for _, r := range rs {
		for _, metric := range metrics {
			t.add(r.Dataset+" "+headings[metric], r.Figures(protocol, metric), Figure.String)
		}
	}
	return t
}

type table [][]string

func newTable() table {
	t := table{{"method"}}
	for _, row := range rows {
		t = append(t, []string{row.label})
	}
	return t
}

func (t table) add(heading string, figures []Figure, cell func(Figure) string) {
	t[0] = append(t[0], heading)
	for i, f := range figures {
		t[i+1] = append(t[i+1], cell(f))
	}
}
