// Package pajek reads the two-mode networks of the program Pajek.
package pajek

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
)

// A reader reads a two-mode network: "*Vertices N N1" makes the first N1 of N vertices the top side.
type reader struct {
	section        string
	vertices, tops int
	options        collect.Options
	wanted         string   // the name of the network to read, if it was given
	networks       []string // so far
	labels         map[int]string
	cells          int // read so far in a *Matrix section
	edges          bigraph.EdgeList
}

// entities are how igraph writes what a label cannot hold.
var entities = strings.NewReplacer("&#34;", `"`, "&#39;", "'", "&#38;", "&", "&#10;", "\n", "&#92;", `\`)

// Read reads a network whose first mode is the top side. In a project of several, wanted names one.
func Read(c *collect.Collector, t *scan.Text, wanted string) error {
	p := &reader{labels: map[int]string{}, options: c.Options, wanted: wanted}
	d := scan.Dialect{Delimiter: " ", Quotes: scan.Yes, Comments: scan.Yes}
	err := t.Each(c.Ctx, d, func(s *scan.Scanner) error {
		if s.Line > s.RowLine { // No label has several lines.
			return scan.ErrOpenQuote
		}
		if s.Err != nil { // Skipping the row would lose the label, so it is not advised.
			return c.BadRow(scan.Advised("an open quote", s.Err))
		}
		if first := s.Field(0); len(first) > 0 && first[0] == '*' {
			return p.startSection(s)
		}
		return c.BadRow(p.readRow(s))
	})
	if err == nil {
		err = p.endSection()
	}
	if err == nil && p.tops == 0 && len(p.edges.Top) > 0 {
		err = p.findModes(c)
	}
	if err != nil {
		return err
	}
	if wanted != "" && !slices.Contains(p.networks, wanted) {
		return fault.Errorf("%v names no network: they are %s",
			fault.Setting{Option: "Sheet", Value: wanted}, phrase.List(p.networks))
	}
	c.Note("Pajek, top = the first mode")
	if err := c.AddList(p.edges, source.Position{}); err != nil {
		return err
	}
	return c.DeclareListed(p.side(0, p.tops), p.side(p.tops, p.vertices))
}

var errOneMode = errors.New(`the network is not two-mode: "*Vertices" must give the number of all vertices, ` +
	"and then of those in the first mode")

// findModes divides vertices whose modes are not declared, if every edge leads from the earlier ones to the later.
func (p *reader) findModes(c *collect.Collector) error {
	tops := slices.Max(p.edges.Top) + 1
	if tops > slices.Min(p.edges.Bottom) {
		return errOneMode
	}
	for i := range p.edges.Bottom {
		p.edges.Bottom[i] -= tops
	}
	p.tops = int(tops)
	c.Note("no modes declared, and every edge leaves the first %d vertices", tops)
	return nil
}

// side names vertices by their labels. One that shares its label also gets its number.
func (p *reader) side(lo, hi int) []string {
	uses := map[string]int{}
	for vertex, label := range p.labels {
		if lo <= vertex && vertex < hi {
			uses[label]++
		}
	}
	names := make([]string, hi-lo)
	for node := range names {
		switch label, number := p.labels[lo+node], strconv.Itoa(lo+node+1); {
		case label == "":
			names[node] = number
		case uses[label] > 1:
			names[node] = label + " (" + number + ")"
		default:
			names[node] = label
		}
	}
	return names
}

func (p *reader) endSection() error {
	if want := p.tops * (p.vertices - p.tops); p.section == "*matrix" && p.cells != want {
		return fmt.Errorf("the *Matrix is cut off: it has %d of its %d cells", p.cells, want)
	}
	return nil
}

func (p *reader) startSection(s *scan.Scanner) error {
	if err := p.endSection(); err != nil {
		return err
	}
	switch section := strings.ToLower(string(s.Field(0))); section {
	case "*partition", "*vector", "*permutation", "*cluster", "*hierarchy": // the other parts of a project file
		p.section = "other"
	case "*network", "*net":
		return p.startNetwork(strings.Join(s.Strings()[1:], " "))
	case "*vertices":
		if p.section == "other" {
			return nil
		}
		if p.vertices > 0 {
			return errors.New("the vertices are declared twice")
		}
		p.section, p.vertices, p.tops = section, s.Integer(1), max(0, s.Integer(2))
		if p.tops >= p.vertices {
			return errOneMode
		}
		return collect.CheckDeclared(p.tops, p.vertices-p.tops, 0)
	case "*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix":
		if p.skipping() {
			return nil
		}
		if p.vertices == 0 {
			return errors.New("edges come before *Vertices")
		}
		if p.tops == 0 && section == "*matrix" {
			return errOneMode
		}
		p.section, p.cells = strings.Replace(section, "arcs", "edges", 1), 0
	default:
		return fmt.Errorf("the section %s is not one of Pajek's", phrase.Quote(string(s.Field(0))))
	}
	return nil
}

// startNetwork names a network by its place in the file if it has no name of its own.
func (p *reader) startNetwork(name string) error {
	if name == "" || slices.Contains(p.networks, name) {
		name = strconv.Itoa(len(p.networks) + 1)
	}
	p.networks, p.section = append(p.networks, name), ""
	if p.skipping() {
		p.section = "other"
	} else if p.vertices > 0 {
		return fault.Errorf("a second network, %s, starts here: pick one by its name, as in %v",
			phrase.Quote(name), fault.Setting{Option: "Sheet", Value: p.networks[0]})
	}
	return nil
}

// skipping reports whether the current network is another than the one that is wanted.
func (p *reader) skipping() bool {
	return p.wanted != "" && len(p.networks) > 0 && p.networks[len(p.networks)-1] != p.wanted
}

func (p *reader) readRow(s *scan.Scanner) (err error) {
	switch p.section {
	case "":
		return errors.New("a row comes before *Vertices")
	case "*vertices":
		vertex, err := p.vertex(s, 0)
		if err == nil && len(s.Fields) > 1 {
			p.labels[vertex] = entities.Replace(string(s.Field(1)))
		}
		return err
	case "*edges":
		weight := float32(1)
		// In place of a weight there may be a drawing attribute, such as "c Blue".
		if p.options.Weights && len(s.Fields) > 2 && (len(s.Fields) == 3 || cell.IsNumber(string(s.Field(2)))) {
			if weight, err = cell.Point.Weight(s.Field(2)); err != nil {
				return p.options.AdviseOnWeight(err)
			}
		}
		return p.join(s, 1, weight)
	case "*edgeslist":
		for i := 1; i < len(s.Fields) && err == nil; i++ {
			err = p.join(s, i, 1)
		}
	case "*matrix":
		return p.readCells(s)
	}
	return err
}

func (p *reader) readCells(s *scan.Scanner) error {
	bottoms := p.vertices - p.tops
	for i := range s.Fields {
		weight, err := cell.Point.Weight(s.Field(i))
		if p.cells == p.tops*bottoms {
			err = fmt.Errorf("the *Matrix has more than %d × %d cells", p.tops, bottoms)
		}
		if err != nil {
			return scan.Fatal(err) // without this row, every later cell would be out of place
		}
		if weight > 0 {
			collect.AddEdge(&p.edges, p.cells/bottoms, p.cells%bottoms, weight)
		}
		p.cells++
	}
	return nil
}

func (p *reader) vertex(s *scan.Scanner, field int) (int, error) {
	number := s.Integer(field)
	if number < 1 || number > p.vertices {
		return 0, fmt.Errorf("field %d is not a vertex number from 1 to %d", field+1, p.vertices)
	}
	return number - 1, nil
}

// join adds an edge between the vertices in the first field and another.
func (p *reader) join(s *scan.Scanner, field int, weight float32) error {
	a, err := p.vertex(s, 0)
	if err != nil {
		return err
	}
	b, err := p.vertex(s, field)
	if err != nil {
		return err
	}
	if p.tops > 0 && (a < p.tops) == (b < p.tops) {
		return fmt.Errorf("vertices %d and %d are in the same mode", a+1, b+1)
	}
	collect.AddEdge(&p.edges, min(a, b), max(a, b)-p.tops, weight)
	return nil
}
