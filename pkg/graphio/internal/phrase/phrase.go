// Package phrase words the parts of messages that every reader and writer needs.
package phrase

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// These keep a message to a line or two.
const (
	maxQuoted = 40 // characters of a cell
	maxListed = 12 // names in a list
)

// Count is a number with its noun: "1 row", "2 rows".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Quote shows a cell in a message, cut short if it is long.
func Quote(cell string) string {
	if utf8.RuneCountInString(cell) > maxQuoted {
		return fmt.Sprintf("%.*q…", maxQuoted, cell)
	}
	return strconv.Quote(cell)
}

// List shows the first few names, and counts the rest.
func List(names []string) string {
	var quoted []string
	for _, name := range names[:min(maxListed, len(names))] {
		quoted = append(quoted, Quote(name))
	}
	if len(names) > maxListed {
		quoted = append(quoted, fmt.Sprint(len(names)-maxListed, " more"))
	}
	return strings.Join(quoted, ", ")
}
