package report

import (
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/twomode-go/twomode/gonbutil"
	"github.com/twomode-go/twomode/pkg/bigraph"
)

// paragraph is plain text. Its classes keep a notebook from reading a $ in a name as a formula.
func paragraph(text string) gonbutil.Output {
	markup := `<p class="tex2jax_ignore mathjax_ignore">` + html.EscapeString(text) + "</p>"
	return gonbutil.Output{HTML: markup, Text: text}
}

// say adds a paragraph, formatted as by gonbutil.Text.
func (s *Section) say(format string, values ...any) {
	s.Blocks = append(s.Blocks, paragraph(gonbutil.Text(format, values...)))
}

// find gives the section's answer, which is also its first paragraph.
func (s *Section) find(format string, values ...any) {
	s.Finding = gonbutil.Text(format, values...)
	s.Blocks = slices.Insert(s.Blocks, 0, paragraph(s.Finding))
}

// table adds a table whose first row holds the headings.
func (s *Section) table(title string, rows [][]any) {
	s.Blocks = append(s.Blocks, gonbutil.Table(title, rows).Output())
}

func (s *Section) draw(charts ...*gonbutil.Chart) error {
	output, err := gonbutil.Panels(charts...).Output()
	if err == nil {
		s.Blocks = append(s.Blocks, output)
	}
	return err
}

// outputs are the section's blocks, and its failure if it has one.
func (s Section) outputs() []gonbutil.Output {
	if s.Failure == "" {
		return s.Blocks
	}
	return append(slices.Clone(s.Blocks), paragraph(s.failureNote()))
}

func (s Section) failureNote() string {
	if len(s.Blocks) > 0 {
		return "The rest of this section is missing. " + s.Failure
	}
	return "This section is missing. " + s.Failure
}

func capitalized(text string) string {
	initial, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(initial)) + text[size:]
}

func sentence(text string) string { return strings.TrimSuffix(capitalized(text), ".") + "." }

// series joins items as prose does: a, b and c.
func series(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

func names(side *bigraph.Names, nodes []int32) []string {
	return gonbutil.Map(nodes, func(node int32) string { return side.Name(int(node)) })
}

func labels(side *bigraph.Names, nodes []int32) []string {
	return gonbutil.Map(nodes, func(node int32) string { return side.Label(int(node)) })
}

func percent(share float64) string {
	if share < 0.1 || 0.99 < share && share < 1 {
		return gonbutil.Text("%.1f%%", 100*share)
	}
	return gonbutil.Text("%.0f%%", 100*share)
}
