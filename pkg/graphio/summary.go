package graphio

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
)

// A Summary says what was read, what was chosen and what was left out.
type Summary struct {
	Top, Bottom, Edges int
	Merged             int            // repeats of a pair, added into its edge
	Skipped            int            // bad rows, under SkipBadRows
	Causes             map[string]int // of those, how many had "a missing name", "a negative weight" and so on
	Excluded           map[string]int // rows, by the condition of Where that they fail
	Light              int            // edges under MinWeight
	Nouns              [2]string      // what the top and the bottom nodes are, if that is known
	Notes              []string       // the format, header and columns that were chosen
}

// String is the summary on one line.
func (s Summary) String() string {
	parts := []string{fmt.Sprintf("%s, %s, %s",
		phrase.Count(s.Top, "top node"), phrase.Count(s.Bottom, "bottom node"), phrase.Count(s.Edges, "edge"))}
	if top, bottom := s.Nouns[bigraph.Top], s.Nouns[bigraph.Bottom]; top != "" && bottom != "" {
		parts = append(parts, top+" × "+bottom)
	}
	if s.Merged > 0 {
		parts = append(parts, phrase.Count(s.Merged, "repeated pair")+" merged")
	}
	if s.Skipped > 0 {
		parts = append(parts, phrase.Count(s.Skipped, "bad row")+" skipped"+s.causes())
	}
	for _, condition := range slices.Sorted(maps.Keys(s.Excluded)) {
		parts = append(parts, phrase.Count(s.Excluded[condition], "row")+" left out by "+condition)
	}
	if s.Light > 0 {
		parts = append(parts, phrase.Count(s.Light, "edge")+" under the least weight dropped")
	}
	return strings.Join(append(parts, s.Notes...), "; ")
}

func (s Summary) causes() string {
	var counts []string
	for _, cause := range slices.Sorted(maps.Keys(s.Causes)) {
		counts = append(counts, fmt.Sprint(s.Causes[cause], " with ", cause))
	}
	if counts == nil {
		return ""
	}
	return " (" + strings.Join(counts, ", ") + ")"
}
