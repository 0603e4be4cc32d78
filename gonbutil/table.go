package gonbutil

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/twomode-go/twomode/gonbutil/internal/scene"
)

// A TableView is a table that is ready to show.
type TableView struct {
	title   string
	columns []column
	rows    int
	limit   int
	upright bool // one struct: a line for each field
}

const (
	defaultRowLimit = 100
	tableDigits     = 4 // significant, of a float
)

type column struct {
	field, heading string
	cell           func(row int) string
	numeric        bool
}

// Table makes a table of one of these:
//
//   - a slice of structs, with a column for each exported field;
//   - one struct, with a line for each;
//   - a slice of slices, such as [][]string or [][]any, whose first holds the headings.
//
// Field MeanDegree is headed "mean degree". The tag `table:"⟨k⟩"` sets a heading,
// `table:"AUC,%.3f"` also a format, and `table:"-"` hides the field. Floats have
// four significant digits, and NaN is a dash.
func Table(title string, rows any) *TableView {
	t := &TableView{title: title, limit: defaultRowLimit}
	list := reflect.Indirect(reflect.ValueOf(rows))
	if list.Kind() == reflect.Struct {
		list = reflect.Append(reflect.Zero(reflect.SliceOf(list.Type())), list)
		t.upright = true
	}
	row := reflect.TypeFor[any]()
	if list.Kind() == reflect.Slice {
		row = pointee(list.Type().Elem())
	}
	switch {
	case row.Kind() == reflect.Struct:
		t.rows, t.columns = list.Len(), fieldColumns(list, row)
	case row.Kind() == reflect.Slice && list.Len() > 0:
		t.rows, t.columns = list.Len()-1, listColumns(list)
	default:
		const allowed = "a struct, a slice of structs, or a slice of slices with headings"
		Check(fmt.Errorf("table %q: the rows are %T, but must be %s", title, rows, allowed))
	}
	return t
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

var wordStart = regexp.MustCompile(`[A-Z][a-z]+`)

// heading turns MeanDegree into "mean degree", and leaves NDCG and F1 as they are.
func heading(field string) string {
	words := strings.Fields(wordStart.ReplaceAllString(field, " $0 "))
	return strings.Join(Map(words, func(word string) string {
		if word == strings.ToUpper(word) {
			return word
		}
		return strings.ToLower(word)
	}), " ")
}

func fieldColumns(list reflect.Value, row reflect.Type) []column {
	var columns []column
	for _, field := range reflect.VisibleFields(row) {
		name, format, _ := strings.Cut(field.Tag.Get("table"), ",%")
		if !field.IsExported() || name == "-" || field.Anonymous && pointee(field.Type).Kind() == reflect.Struct {
			continue
		}
		columns = append(columns, column{field.Name, cmp.Or(name, heading(field.Name)), func(i int) string {
			var value reflect.Value
			if item := reflect.Indirect(list.Index(i)); item.IsValid() {
				value, _ = item.FieldByIndexErr(field.Index) // a dash behind a nil pointer
			}
			if format == "" || !value.IsValid() || value.CanFloat() && math.IsNaN(value.Float()) {
				return cellText(value, tableDigits)
			}
			return fmt.Sprintf("%"+format, value.Interface())
		}, isNumber(reflect.Zero(field.Type))})
	}
	return columns
}

func listColumns(list reflect.Value) []column {
	columns := make([]column, list.Index(0).Len())
	for j := range columns {
		at := func(i int) (value reflect.Value) {
			if i < list.Len() && j < list.Index(i).Len() {
				value = reflect.ValueOf(list.Index(i).Index(j).Interface())
			}
			return value
		}
		name := cellText(at(0), tableDigits)
		cell := func(i int) string { return cellText(at(i+1), tableDigits) }
		columns[j] = column{name, name, cell, isNumber(at(1))}
	}
	return columns
}

func isNumber(value reflect.Value) bool { return value.CanInt() || value.CanUint() || value.CanFloat() }

// Columns keeps only the named fields, in the order given.
func (t *TableView) Columns(fields ...string) *TableView {
	t.columns = Map(fields, func(field string) column {
		i := slices.IndexFunc(t.columns, func(c column) bool { return c.field == field })
		if i < 0 {
			known := Map(t.columns, func(c column) string { return c.field })
			Check(fmt.Errorf("table %q has no column %q, only %q", t.title, field, known))
		}
		return t.columns[i]
	})
	return t
}

// Limit sets how many rows are shown, 100 by default. A last line counts the rest.
func (t *TableView) Limit(rows int) *TableView { t.limit = max(rows, 0); return t }

// Show displays the table in the notebook.
func (t *TableView) Show() { t.Output().Show() }

// Output writes the table, for a page or a cell.
func (t *TableView) Output() Output {
	lines := [][]string{Map(t.columns, func(c column) string { return c.heading })}
	numeric := Map(t.columns, func(c column) bool { return c.numeric })
	for i := range min(t.rows, t.limit) {
		lines = append(lines, Map(t.columns, func(c column) string { return c.cell(i) }))
	}
	if t.upright {
		lines = Map(t.columns, func(c column) []string { return []string{c.heading, c.cell(0)} })
		numeric = []bool{false, false}
	}

	var page, text strings.Builder
	page.WriteString(`<table class="tex2jax_ignore mathjax_ignore" style="margin-left:0;table-layout:auto">`)
	if t.title != "" {
		const style = "caption-side:top;text-align:left;font-weight:bold;color:inherit"
		fmt.Fprintf(&page, `<caption style="%s">%s</caption>`, style, escape(t.title))
		fmt.Fprintln(&text, t.title)
	}
	aligned := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for i, line := range lines {
		tag := "td"
		if i == 0 && !t.upright {
			tag = "th"
		}
		page.WriteString("<tr>")
		for j, cell := range line {
			align := "left"
			if numeric[j] {
				align = "right"
			}
			fmt.Fprintf(&page, `<%s style="text-align:%s">%s</%[1]s>`, tag, align, escape(cell))
		}
		page.WriteString("</tr>")
		_, _ = fmt.Fprintln(aligned, strings.Join(line, "\t")) // writing to a Builder never fails
	}
	_ = aligned.Flush()
	page.WriteString("</table>")
	if t.rows > t.limit {
		rest := fmt.Sprintf("… and %s more", scene.Integer(int64(t.rows-t.limit)))
		page.WriteString("<p>" + rest + "</p>")
		text.WriteString(rest)
	}
	return Output{HTML: page.String(), Text: strings.TrimSuffix(text.String(), "\n")}
}
