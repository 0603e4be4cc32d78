package projection

import (
	"cmp"
	"context"
	"fmt"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
	"github.com/twomode-go/twomode/pkg/internal/wedge"
)

// tooManyLinks is the error for a projection past the limit. The size is an estimate, so the
// message gives it in round numbers, and %.0w wraps the exact figures without printing them.
func (o Options) tooManyLinks(links, bytes, limit float64) error {
	stricter := option("Backbone")
	switch o.Backbone {
	case Hypergeometric:
		stricter = Configuration.setting()
	case Configuration, Curveball:
		stricter = fault.Setting{Option: "FalseDiscovery", Value: cmp.Or(o.FalseDiscovery, defaultFalseDiscovery) / 10}
	}
	return fault.Errorf("the projection is too large: about %s links (%sB as text) against a limit of %s; "+
		"shrink it with %v, %v or %v, or raise %v%.0w",
		inWords(links), rounded(bytes, " ", " k", " M", " G", " T", " P"), inWords(limit),
		option("MinCommon"), option("TopK"), stricter, option("MaxLinks"),
		&fault.TooLargeError{What: "links", Size: links, Limit: limit})
}

func inWords(x float64) string {
	return rounded(x, "", " thousand", " million", " billion", " trillion")
}

// rounded gives three digits, and the unit for that power of 1000.
func rounded(x float64, units ...string) string {
	for ; x >= 999.5 && len(units) > 1; units = units[1:] {
		x /= 1000
	}
	return fmt.Sprintf("%.3g%s", x, units[0])
}

// checkWork refuses rows that would take too long, however few links they leave. A
// MaxLinks above the default allows more in proportion.
func (o Options) checkWork(index *wedge.Index) error {
	work, limit := index.TotalWork(), o.maxWork()
	if work <= limit {
		return nil
	}
	return fault.Errorf("the projection would take too long: about %s steps against a limit of %s; "+
		"raise %v, project the other side, or raise %v, which the limit grows with%.0w",
		inWords(work), inWords(limit), option("MinCommon"), option("MaxLinks"),
		&fault.TooLargeError{What: "steps", Size: work, Limit: limit})
}

// checkSamplingWork refuses a sampled backbone whose networks would take too long to draw and count.
func (o Options) checkSamplingWork(g *bigraph.Graph) error {
	if o.Backbone != Curveball {
		return nil
	}
	const stepsPerEdge = 200 // to randomize it once more, as measured on a million edges
	each := stepsPerEdge*float64(g.NumEdges()) + wedge.NewIndex(g, wedge.Query{Least: 2, Full: true}).TotalWork()
	work := each * float64(o.samples())
	if work <= o.maxWork() {
		return nil
	}
	return fault.Errorf("%d randomized networks would take too long: about %s steps against a limit of %s; "+
		"use %v, lower %v, or raise %v, which the limit grows with%.0w",
		o.samples(), inWords(work), inWords(o.maxWork()), Configuration.setting(),
		option("Samples"), option("MaxLinks"), &fault.TooLargeError{What: "steps", Size: work, Limit: o.maxWork()})
}

func (o Options) maxWork() float64 {
	return wedge.MaxWork * max(1, float64(o.MaxLinks)/defaultMaxLinks)
}

const sizeBudget = 5e7 // steps, or about a tenth of a second

func (p *Projection) checkSize(ctx context.Context) error {
	limit := cmp.Or(p.options.MaxLinks, defaultMaxLinks)
	least, most := p.bounds()
	if most <= float64(limit) {
		return nil
	}
	links, err := p.estimate(ctx, sizeBudget)
	links = min(max(links, least), most)
	if err != nil || links <= float64(limit) {
		return err
	}
	text, _ := rawgraph.Packed(p.Names())
	const restOfLine, fractionDigits = 4, 16 // two tabs, a digit and a newline; more for a weight that is no count
	line := 2*float64(len(text))/float64(p.graph.NumTop()) + restOfLine
	if cmp.Or(p.options.Weight, Count) != Count {
		line += fractionDigits
	}
	return p.options.tooManyLinks(links, links*line, float64(limit))
}

func pairs(n int) float64 { return float64(n) * float64(n-1) / 2 }

// bounds brackets the number of links without walking a wedge.
func (p *Projection) bounds() (least, most float64) {
	o := p.options
	most, least = wedge.Total(p.graph)
	most = min(most/float64(o.MinCommon), pairs(p.graph.NumTop()))
	if o.MinCommon > 1 {
		least = 0
	}
	if p.backbone != nil {
		least, most = p.backbone.links, p.backbone.links
	}
	if o.TopK > 0 {
		least, most = 0, min(most, float64(o.TopK)*float64(p.graph.NumTop()))
	}
	return least, most
}

// estimate counts the links of rows that take about budget steps. Under TopK it
// errs on the high side, by counting twice the links that both ends choose.
func (p *Projection) estimate(ctx context.Context, budget float64) (float64, error) {
	var sample wedge.Sample
	if p.index.TotalWork() > budget {
		sample = p.index.Sample(budget, 0)
	}
	type sums struct{ links, wedges float64 }
	var total sums
	err := wedge.Sweep[sums]{
		Nodes: sample.Nodes,
		Gather: func(s *sums, row wedge.Row) {
			if p.backbone != nil {
				row = p.backbone.filter(row)
			}
			links := len(row.Others)
			if p.options.TopK > 0 {
				links = min(links, p.options.TopK)
			}
			s.links += float64(links) / sample.Chance(row.Node)
			if sample.Nodes != nil {
				s.wedges += float64(p.index.Wedges(row.Node)) / sample.Chance(row.Node)
			}
		},
		Emit: func(s *sums) error {
			total, *s = sums{total.links + s.links, total.wedges + s.wedges}, sums{}
			return nil
		},
	}.Run(ctx, p.index)
	if p.options.TopK == 0 && total.wedges > 0 { // a sample that is short of wedges is short of links too
		wedges, _ := wedge.Total(p.graph)
		total.links *= wedges / total.wedges
	}
	return total.links, err
}
