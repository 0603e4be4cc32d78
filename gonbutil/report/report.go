// Package report analyzes a network and says what it found, in one web page or in
// the cells of a notebook.
//
//	r, err := report.New(ctx, g, report.Options{Title: "films.csv"})
//	…
//	err = r.WriteHTML(file) // or r.Show("findings"), in a cell
//
// A report has the sections "findings", "map", "structure", "communities", "hubs",
// "prediction" and "input". One that fails or is skipped says why, and the others
// still appear. Every figure in it is of the whole network, but the map keeps only
// the best-connected nodes of a very large one, and says so.
package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/gonbutil"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/community"
	"github.com/twomode-go/twomode/pkg/metric/geometry"
	"github.com/twomode-go/twomode/pkg/progress"
	"github.com/twomode-go/twomode/pkg/recommend"
)

// Options are the settings of [New].
type Options struct {
	Title string // what the network is called, such as the name of its file
	Read  string // how the file was understood: a graphio.Summary as text

	// The nodes to print lists for, by name or label. With none, they are three hubs.
	TopNodes, BottomNodes []string

	Seed     uint64
	Progress progress.Func
}

// A Report is an analysis, ready to show. It holds only data, so gonbutil.Cached can keep it.
type Report struct {
	Title    string
	Overview string // what was read, in a sentence
	Sections []Section

	Nouns      [2]string        // what the nodes of each side are called
	Clustering *geometry.Result // nil if its section is missing
}

// A Section answers one question.
type Section struct {
	Name, Title string
	Finding     string // the answer, for the first screen; the map and the input have none
	Failure     string // why the section is missing or ends early, if it does
	Blocks      []gonbutil.Output
}

// An analysis is what the sections share. Each may leave a result for the map.
type analysis struct {
	Options
	g        *bigraph.Graph // with its communities, once they are found
	nouns    [2]string
	examples [2][]int32

	maxNodes int // on the page

	clustering  *geometry.Result
	partition   *community.Partition
	dim         int // of the geometry that explains the network, or 0
	recommender *recommend.Recommender
}

var sides = [2]bigraph.Side{bigraph.Top, bigraph.Bottom}

// A step fills one section.
type step struct {
	name, title string
	fill        func(*analysis, context.Context, *Section) error
}

const structureTitle = "What explains it"

// steps are in the order of the work. The map comes last there, and first in the report.
var steps = []step{
	{"structure", structureTitle, (*analysis).structure},
	{"communities", "Communities", (*analysis).communities},
	{"hubs", "Hubs", (*analysis).hubs},
	{"prediction", "Prediction", (*analysis).prediction},
	{"input", "What was read", (*analysis).input},
	{"map", "Explore", (*analysis).explore},
}

// New analyzes g. It fails only if g has no edge, a node of the options is unknown, or ctx ends.
func New(ctx context.Context, g *bigraph.Graph, options Options) (*Report, error) {
	return run(ctx, g, options, steps, maxPageNodes)
}

func run(ctx context.Context, g *bigraph.Graph, options Options, steps []step, maxNodes int) (*Report, error) {
	if g.NumEdges() == 0 {
		return nil, errors.New("the network has no edge to report on")
	}
	a := &analysis{Options: options, g: g, nouns: nounsOf(g), maxNodes: maxNodes}
	if err := a.chooseExamples(); err != nil {
		return nil, err
	}
	r := &Report{Title: cmp.Or(options.Title, "A two-mode network"), Overview: a.overview(), Nouns: a.nouns}
	for _, step := range steps {
		section := Section{Name: step.name, Title: step.title}
		if err := a.runStep(ctx, step, &section); err != nil {
			section.Failure = sentence(err.Error())
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		r.Sections = append(r.Sections, section)
	}
	r.Clustering = a.clustering
	last := len(r.Sections) - 1
	r.Sections = slices.Concat(r.Sections[last:], r.Sections[:last])
	return r, nil
}

// runStep fills a section. It returns a panic as an error, so that the other sections still appear.
func (a *analysis) runStep(ctx context.Context, step step, section *Section) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a fault in twomode stopped this section: %v", cause)
		}
	}()
	return step.fill(a, ctx, section)
}

// nounsOf is what each side's nodes are called.
func nounsOf(g *bigraph.Graph) (nouns [2]string) {
	for _, side := range sides {
		nouns[side] = cmp.Or(g.Names(side).Noun(), side.String()+" nodes")
	}
	return nouns
}

const usualExamples = 3

func (a *analysis) chooseExamples() error {
	for side, names := range [2][]string{a.TopNodes, a.BottomNodes} {
		for _, name := range names {
			node, err := a.g.Names(sides[side]).Find(name)
			if err != nil {
				return fmt.Errorf("among the %s: %w", a.nouns[side], err)
			}
			a.examples[side] = append(a.examples[side], int32(node))
		}
		if len(names) == 0 {
			a.examples[side] = first(byDegree(a.g.From(sides[side])), usualExamples)
		}
	}
	return nil
}

// byDegree lists the top nodes, the best connected first.
func byDegree(g *bigraph.Graph) []int32 {
	nodes := g.TopNodes()
	slices.SortStableFunc(nodes, func(a, b int32) int { return g.Degree(int(b)) - g.Degree(int(a)) })
	return nodes
}

func first[T any](items []T, n int) []T { return items[:min(n, len(items))] }

// Show displays sections in a notebook, by name. The notebook's own text gives their titles.
func (r *Report) Show(names ...string) {
	for _, name := range names {
		if name == "findings" {
			gonbutil.Must(r.findings()).Show()
			continue
		}
		i := slices.IndexFunc(r.Sections, func(s Section) bool { return s.Name == name })
		if i < 0 {
			known := gonbutil.Map(r.Sections, func(s Section) string { return s.Name })
			gonbutil.Check(fmt.Errorf("a report has no section %q, only findings, %s", name, strings.Join(known, ", ")))
		}
		gonbutil.Output{HTML: `<span id="` + name + `"></span>`}.Show() // the findings link to it
		for _, block := range r.Sections[i].outputs() {
			block.Show()
		}
	}
}
