package table

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// A profile sums up a column, so that a user can choose among them.
type profile struct {
	place    int
	name     string
	values   []string // the distinct ones that are not missing, in order of appearance
	codes    []int32  // each row's place in values, or -1
	missing  int      // rows
	numeric  bool
	negative bool
	lists    string // the separator, if cells hold several names
}

// The profile reads this far, which takes about a tenth of a second. Sorted files need it:
// their first few hundred rows may all be of one node.
const (
	maxProfiledCells = 500_000
	maxProfiled      = 100 // columns
)

// profile reads on past the sample, and so uses up the sheet. It also reports whether it reached the end.
func (t *Sheet) profile(ctx context.Context, d scan.Dialect, h heading, width int) (profiles []*profile, whole bool) {
	places := h.dataColumns(min(width, maxProfiled))
	numbers := make([]map[string]int32, len(places))
	for i, place := range places {
		profiles = append(profiles, &profile{place: place, name: h.name(place)})
		numbers[i] = map[string]int32{}
	}
	cells := 0
	t.Skip(h.above.last, h.above.end)
	err := t.Each(ctx, d, func(s *scan.Scanner) error {
		if !s.Marked && s.Err == nil {
			for i, p := range profiles {
				p.add(s, numbers[i])
			}
		}
		cells += width
		if cells >= maxProfiledCells {
			return scan.ErrStop
		}
		return nil
	})
	for _, p := range profiles {
		some := p.values[:min(len(p.values), maxSample)]
		p.numeric = most(some, cell.IsNumber)
		p.negative = p.numeric && slices.ContainsFunc(p.values, isNegative)
		p.lists = separatorOf(some)
		if holdsCountryCodes(some) {
			p.missing = 0
		}
	}
	return profiles, err == nil && cells < maxProfiledCells
}

func isNegative(text string) bool { return text[0] == '-' && cell.IsNumber(text) }

func (p *profile) add(s *scan.Scanner, numbers map[string]int32) {
	if p.place >= len(s.Fields) || isMissing(s, s.Fields[p.place]) {
		p.codes = append(p.codes, -1)
		p.missing++
		return
	}
	code, found := numbers[string(s.Field(p.place))]
	if !found {
		code = int32(len(p.values))
		p.values = append(p.values, string(s.Field(p.place)))
		numbers[p.values[code]] = code
	}
	p.codes = append(p.codes, code)
}

// pairs counts the distinct pairs of values that two columns have in one row.
func pairs(a, b *profile) int {
	var seen []int64
	for row, code := range a.codes {
		if code >= 0 && b.codes[row] >= 0 {
			seen = append(seen, int64(code)<<32|int64(b.codes[row]))
		}
	}
	slices.Sort(seen)
	return len(slices.Compact(seen))
}

// maxShown is the most columns that a message describes.
const maxShown = 40

// show lays out a line for each column: its number and name, how many distinct values it has, and one of them.
func show(profiles []*profile, whole bool) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	distinct := "distinct"
	if !whole && len(profiles) > 0 {
		distinct += " in the first " + phrase.Count(len(profiles[0].codes), "row")
	}
	_, _ = fmt.Fprintf(w, "\n  column\t%s\texample", distinct)
	for _, p := range profiles[:min(len(profiles), maxShown)] {
		name, example := strconv.Itoa(p.place+1), ""
		if p.name != "" {
			name += " " + phrase.Quote(p.name)
		}
		if len(p.values) > 0 {
			example = phrase.Quote(strings.ReplaceAll(p.values[0], ListMark, "; "))
		}
		_, _ = fmt.Fprintf(w, "\n  %s\t%d\t%s", name, len(p.values), example)
	}
	_ = w.Flush()
	if len(profiles) > maxShown {
		text.WriteString("\n  and more")
	}
	return text.String()
}
