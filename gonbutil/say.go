package gonbutil

import (
	"fmt"
	"io"
	"reflect"
	"strings"
	"time"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/twomode-go/twomode/gonbutil/internal/scene"
)

// Say shows a paragraph with computed values in it. The format is Markdown with
// the verbs of [Text], and the values stay plain text whatever they hold.
func Say(format string, values ...any) {
	display(&protocol.DisplayData{Data: bundle{
		protocol.MIMETextMarkdown: fill(format, values, escapeMarkdown),
		protocol.MIMETextPlain:    Text(format, values...),
	}})
}

// Text is fmt.Sprintf for readers, as in a title or a series' name: %d groups
// thousands, and %v writes a float or a duration to three digits, and a slice as a list.
func Text(format string, values ...any) string {
	return fill(format, values, func(text string) string { return text })
}

func fill(format string, values []any, escape func(string) string) string {
	return fmt.Sprintf(format, Map(values, func(value any) any { return argument{value, escape} })...)
}

// An argument is a value of Say or Text, which formats itself for readers.
type argument struct {
	value  any
	escape func(string) string
}

func (a argument) Format(state fmt.State, verb rune) {
	format := fmt.FormatString(state, verb)
	text := fmt.Sprintf(format, a.value)
	if value := reflect.ValueOf(a.value); format == "%v" || format == "%d" && value.CanInt() {
		text = cellText(value, 3)
	}
	_, _ = io.WriteString(state, a.escape(text)) // writing to fmt's buffer never fails
}

// escapeMarkdown writes as character references the signs that Markdown or
// MathJax could act on.
func escapeMarkdown(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		switch {
		case r == '$' || r == '\\':
			fmt.Fprintf(&escaped, "<span>&#%d;</span>", r)
		case r < ' ':
			escaped.WriteByte(' ')
		case strings.ContainsRune("`*_[]<>&|~#!:@", r):
			fmt.Fprintf(&escaped, "&#%d;", r)
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// cellText writes a value for people, a float to the given significant digits.
func cellText(value reflect.Value, digits int) string {
	if !value.IsValid() || (value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface) && value.IsNil() {
		return "–"
	}
	switch v := value.Interface().(type) {
	case time.Duration:
		if v < time.Second {
			return scene.Number(v.Seconds()*1000, 3) + " ms"
		}
		return scene.Number(v.Seconds(), 3) + " s"
	case fmt.Stringer, error:
		return fmt.Sprint(v)
	case bool:
		if v {
			return "yes"
		}
		return "no"
	}
	switch {
	case value.CanInt():
		return scene.Integer(value.Int())
	case value.CanUint() && value.Uint() < 1<<63:
		return scene.Integer(int64(value.Uint()))
	case value.CanFloat():
		return scene.Number(value.Float(), digits)
	case value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface:
		return cellText(value.Elem(), digits)
	case value.Kind() == reflect.Slice || value.Kind() == reflect.Array:
		items := make([]string, value.Len())
		for i := range items {
			items[i] = cellText(value.Index(i), digits)
		}
		return strings.Join(items, "; ")
	}
	return fmt.Sprint(value.Interface())
}
