package table

import (
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
)

// A column holds lists if listShare of its distinct cells have several pieces, and recurShare of all the
// pieces are repeats. In a short sample of a large file few names recur, and in a short file none may:
// there, lists divided by semicolons show by having listLengths different lengths.
const (
	listShare   = 0.2
	recurShare  = 0.01
	listLengths = 3
)

// separatorOf returns the text that divides the values of a column into several names, or "" if none seems to.
func separatorOf(values []string) string {
	occurs := func(separator string) bool {
		return slices.ContainsFunc(values, func(text string) bool { return strings.Contains(text, separator) })
	}
	for _, separator := range []string{";", "|", ","} {
		if occurs(separator) && !occurs(ListMark) && holdsLists(unique(values), separator) {
			return separator
		}
	}
	return ""
}

func holdsLists(values []string, separator string) bool {
	least := 2
	if separator == "," { // Names such as "Smith, J." and "Smith, J., Jr." hold commas.
		least = 4
	}
	var pieces []string
	lists, lengths := 0, map[int]bool{}
	for _, text := range values {
		parts := strings.Split(text, separator)
		if len(parts) >= least && !cell.IsNumber(text) || len(parts) > 1 && isBracketed([]byte(text)) {
			lists++
			lengths[len(parts)] = true
		}
		for _, part := range parts {
			if piece := strings.Trim(part, ` []'"`); piece != "" {
				pieces = append(pieces, piece)
			}
		}
	}
	if lists < 2 || float64(lists) < listShare*float64(len(values)) {
		return false
	}
	repeats := len(pieces) - len(unique(pieces))
	return float64(repeats) > recurShare*float64(len(pieces)) || separator == ";" && len(lengths) >= listLengths
}

// strayShare is how often a side's cells may hold the separator, beside the other side's, and still be
// single names: a few titles have a semicolon, where most lists of authors do.
const strayShare = 1.0 / 3

// setSeparators says which of the two sides are cut into several names, and fails if that should be and was not said.
func (t *Sheet) setSeparators(h heading, places [2]int, sides *[2]nameColumn) error {
	separator := t.Options.Separate
	if separator == "" && t.Names != nil && t.Columnar == nil {
		sides[0].separator, sides[1].separator = []byte(ListMark), []byte(ListMark)
	}
	if separator == "none" || separator == "" && h.isOwn() {
		return nil
	}
	var lists [2]int
	for side, place := range places {
		values := h.body.values(place)
		lists[side] = countIf(values, func(text string) bool { return strings.Contains(text, separator) })
		if separator != "" {
			continue
		}
		if found := separatorOf(values); found != "" {
			example := values[slices.IndexFunc(values, func(text string) bool { return strings.Contains(text, found) })]
			advice := fault.Errorf("%v", separating(found))
			if len(values) < len(h.body) && !t.Options.SkipBadRows {
				advice = fault.Errorf("%w %v (some are empty)", advice, collect.SkipBadRows)
			}
			return fault.Errorf("the cells of %s seem to hold several names, as in %s: "+
				"pass %w to cut them apart, or %v if each cell is one name",
				h.label(place), phrase.Quote(example), advice, setting("Separate", "none"))
		}
	}
	for side := range sides {
		if separator != "" && float64(lists[side]) >= strayShare*float64(lists[1-side]) {
			sides[side].separator = []byte(separator)
		}
	}
	return nil
}

// separating is the setting that cuts cells at a separator. A bare comma would be lost in a sentence.
func separating(separator string) fault.Setting {
	return setting("Separate", strings.Replace(separator, ",", "comma", 1))
}
