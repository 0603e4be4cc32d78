package graphio

import (
	"fmt"
	"strings"

	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
)

// A Summary says what was read, what was chosen and what was left out.
type Summary struct {
	Top, Bottom, Edges int
	Merged             int      // repeats of a pair, added into its edge
	Skipped            int      // bad rows, under SkipBadRows
	Light              int      // edges under MinWeight
	Notes              []string // the format, header and columns that were chosen
}

// String is the summary on one line.
func (s Summary) String() string {
	parts := []string{fmt.Sprintf("%s, %s, %s",
		phrase.Count(s.Top, "top node"), phrase.Count(s.Bottom, "bottom node"), phrase.Count(s.Edges, "edge"))}
	if s.Merged > 0 {
		parts = append(parts, phrase.Count(s.Merged, "repeated pair")+" merged")
	}
	if s.Skipped > 0 {
		parts = append(parts, phrase.Count(s.Skipped, "bad row")+" skipped")
	}
	if s.Light > 0 {
		parts = append(parts, phrase.Count(s.Light, "edge")+" under the least weight dropped")
	}
	return strings.Join(append(parts, s.Notes...), "; ")
}
