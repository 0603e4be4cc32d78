package report

import (
	"embed"
	"html/template"
	"io"
	"strings"

	"github.com/twomode-go/twomode/gonbutil"
	"github.com/twomode-go/twomode/gonbutil/internal/live"
)

//go:embed page.html page.css
var files embed.FS

// render writes the named part of page.html.
func (r *Report) render(w io.Writer, part string) error {
	page, err := template.New("").Funcs(template.FuncMap{
		"answer":  Section.answer,
		"outputs": Section.outputs,
		"markup":  func(o gonbutil.Output) template.HTML { return template.HTML(o.HTML) }, // it has escaped its text
		"script":  func() template.HTML { return template.HTML(live.Script()) },
	}).ParseFS(files, "page.html", "page.css")
	if err != nil {
		return err
	}
	return page.ExecuteTemplate(w, part, r)
}

// answer is the section's line on the first screen, if it has one.
func (s Section) answer() string {
	if s.Finding == "" && s.Failure != "" {
		return s.failureNote()
	}
	return s.Finding
}

// WriteHTML writes the report as one web page, which needs no network.
func (r *Report) WriteHTML(w io.Writer) error { return r.render(w, "page.html") }

// String is the report's first screen as plain text.
func (r *Report) String() string {
	lines := []string{r.Title + ": " + r.Overview}
	for _, s := range r.Sections {
		if answer := s.answer(); answer != "" {
			lines = append(lines, s.Title+". "+answer)
		}
	}
	return strings.Join(lines, "\n")
}

func (r *Report) findings() (gonbutil.Output, error) {
	var markup strings.Builder
	err := r.render(&markup, "findings")
	return gonbutil.Output{HTML: markup.String(), Text: r.String()}, err
}
