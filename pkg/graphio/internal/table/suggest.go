package table

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// askForColumns is the error of a table whose columns are not clear. It shows them, and
// suggests all the options that the likeliest choice needs. It uses up the sheet.
func (t *Sheet) askForColumns(ctx context.Context, d scan.Dialect, h heading, width int) error {
	if h.names == nil && t.Options.Header == scan.Detect && h.startsWithUnusualHeader() {
		h = heading{names: h.body[0].cells, above: h.body[0], body: h.body[1:]}
	}
	profiles, whole := t.profile(ctx, d, h, width)
	if len(profiles) < 2 {
		return errors.New("the table has fewer than two columns that hold anything")
	}
	if answers := sharedAnswers(profiles); answers != nil && t.Options.Format == "" {
		return fault.Errorf("the file looks like a matrix of answers: pass %v %v, where 0 is no edge, or name two "+
			"columns with %v%s", asMatrix, setting("Weigh", answers), setting("Columns", nil), show(profiles, whole))
	}
	top, bottom := h.likelySides(profiles)
	separator := cmp.Or(top.lists, bottom.lists)
	columns, weight := []string{h.reference(top.place), h.reference(bottom.place)}, &profile{}
	if likely := h.likelyWeight(profiles, top, bottom); likely != nil && t.Options.Weights && separator == "" {
		columns, weight = append(columns, h.reference(likely.place)), likely
	}
	format := "it is not clear which columns hold the two sides and the weight. A likely choice is %v"
	args := []any{setting("Columns", columns)}
	add := func(wanted bool, s fault.Setting) {
		if wanted {
			format, args = format+" %v", append(args, s)
		}
	}
	add(separator != "" && t.Options.Separate == "", separating(separator))
	add(weight.negative && !t.Options.Net && t.Options.Where == nil, h.forNegatives(weight.place)[0])
	missing := max(top.missing, bottom.missing, weight.missing)
	mustSkip := missing > 0 && !t.Options.SkipBadRows
	add(mustSkip, collect.SkipBadRows)
	if mustSkip {
		format += " (some rows lack a value)"
	}
	if t.Options.Format == "" && h.names == nil {
		format, args = format+"; if a row is a list, pass %v or %v", append(args, asAdjacency, asBaskets)
	}
	return fault.Errorf(format+"%s", append(args, show(profiles, whole))...)
}

// sharedAnswers returns a weight for each word, if most columns hold the same few and one
// is a yes, as in a table of votes. Otherwise it is nil.
func sharedAnswers(profiles []*profile) (weights []string) {
	const maxAnswers = 4 // yes, no, abstained and absent
	var answers []string
	columns := 0
	for _, p := range slices.Backward(profiles) {
		joined := unique(append(slices.Clone(answers), p.values[:min(len(p.values), maxAnswers+1)]...))
		if len(joined) <= maxAnswers && !p.numeric {
			answers, columns = joined, columns+1
		}
	}
	isYes := func(answer string) bool {
		return slices.Contains([]string{"y", "yes", "yea", "aye", "for", "x"}, strings.ToLower(answer))
	}
	if columns < evidentColumns || 2*columns < len(profiles) || !slices.ContainsFunc(answers, isYes) {
		return nil
	}
	for _, answer := range answers {
		if isYes(answer) {
			weights = append(weights, answer+"=1")
		} else if !cell.LooksMissing(answer) {
			weights = append(weights, answer+"=0")
		}
	}
	return weights
}

// startsWithUnusualHeader reports whether the first row is likely a header of unusual names: it is all
// text that occurs nowhere below, though in some column most values occur several times.
func (h heading) startsWithUnusualHeader() bool {
	first, below := h.body[0], h.body[1:]
	repeats := false
	for i, name := range first.cells[:first.filled] {
		column := below.column(i)
		if cell.IsNumber(name) || slices.Contains(column, name) || sharesNumbering(name, column) {
			return false
		}
		repeats = repeats || mostlyRepeats(column) && len(column) > 0
	}
	return repeats
}

// Points for the likeliest sides. They only order the suggestions, and were set so that a name
// counts for more than the values, and the values for more than a column's place.
var rolePoints = map[role]float64{
	topRole: 5, bottomRole: 5, nodeRole: 4, occasionRole: 1.5, attributeRole: -3, weightRole: -8, timeRole: -8,
}

const (
	partPoints    = 0.75  // of a role's points, where it is one word of the name
	keyPoints     = 1.5   // the name ends in id, name or the like
	numberPoints  = -2    // numbers under any other name
	listPoints    = -5    // cells hold several names, and the other column does not name each row once
	unfitPoints   = -8    // one value alone, fractions, dates or prose
	missingPoints = -0.3  // some rows lack a value
	sharePoints   = -3    // times the share of rows that do
	placePoints   = -0.02 // for each column to its left
	starPoints    = -3    // one column determines the other
	synonymPoints = -9    // each column determines the other
	// proseLength is the length in bytes beyond which a value is prose and not a name.
	proseLength = 100
	// shortlist is how many of the best columns are tried in pairs.
	shortlist = 12
)

// sidePoints says how much a column looks like a side.
func (h heading) sidePoints(p *profile) float64 {
	points := rolePoints[roleOf(p.name)]
	if roleOf(p.name) == unknownRole {
		for _, word := range words(p.name) {
			points = max(points, partPoints*rolePoints[usualRole(word)])
		}
	}
	switch {
	case isKeyName(p.name) && points >= 0:
		points += keyPoints
	case p.numeric && points <= 0 && (h.names != nil || p.place > 1):
		points += numberPoints
	}
	some := p.values[:min(len(p.values), maxSample)]
	isProse := func(text string) bool { return len(text) > proseLength }
	isConstant := len(some) < 2 && len(p.codes) > 2
	isMeasure := most(some, cell.IsFraction) || most(some, isTimeOfDay) || h.isTime(p.place)
	if p.lists == "" && (isConstant || isMeasure || most(some, isProse)) {
		points += unfitPoints
	}
	if p.missing > 0 {
		points += missingPoints + sharePoints*float64(p.missing)/float64(len(p.codes))
	}
	return points + math.Log10(float64(1+len(p.values))) + placePoints*float64(p.place)
}

func isTimeOfDay(text string) bool {
	_, err := time.Parse("15:04", text[:min(len(text), len("15:04"))])
	return err == nil
}

// likelySides picks the pair of columns that looks most like a network.
func (h heading) likelySides(profiles []*profile) (top, bottom *profile) {
	points := map[*profile]float64{}
	for _, p := range profiles {
		points[p] = h.sidePoints(p)
	}
	ranked := slices.SortedStableFunc(slices.Values(profiles), func(a, b *profile) int {
		return cmp.Compare(points[b], points[a])
	})
	ranked = ranked[:min(len(ranked), shortlist)]
	best := math.Inf(-1)
	for i, a := range ranked {
		for _, b := range ranked[:i] {
			if total := points[a] + points[b] + pairPoints(a, b); total > best {
				best, top, bottom = total, a, b
			}
		}
	}
	if top.place > bottom.place {
		top, bottom = bottom, top
	}
	if usualRole(bottom.name) == topRole && usualRole(top.name) != topRole {
		top, bottom = bottom, top
	}
	return top, bottom
}

// nearlyDetermined is the most partners that a column's values have on average where it
// determines another column but for misspellings, as a product's code does its description.
const nearlyDetermined = 1.1

// pairPoints is 0 for columns that make a network. It is less if one determines the other, so that
// they make a set of stars, and much less if each is only another name for the other.
func pairPoints(a, b *profile) float64 {
	if a.lists != "" || b.lists != "" {
		namesRows := func(p *profile) bool {
			return p.lists == "" && nearlyDetermined*float64(len(p.values)) >= float64(len(p.codes))
		}
		if namesRows(a) || namesRows(b) {
			return 0
		}
		return listPoints
	}
	switch joined := float64(pairs(a, b)); {
	case joined <= nearlyDetermined*float64(min(len(a.values), len(b.values))):
		return synonymPoints
	case joined <= nearlyDetermined*float64(max(len(a.values), len(b.values))):
		return starPoints
	}
	return 0
}

// likelyWeight picks a column of numbers that is named as a weight or a count, or nil.
// Without a header, it takes one that follows both sides.
func (h heading) likelyWeight(profiles []*profile, top, bottom *profile) *profile {
	var numeric []int
	byPlace := map[int]*profile{}
	for _, p := range profiles {
		if p != top && p != bottom && p.numeric && !h.isTime(p.place) {
			numeric, byPlace[p.place] = append(numeric, p.place), p
		}
	}
	named := slices.DeleteFunc(slices.Clone(numeric), func(i int) bool { return roleOf(h.name(i)) != weightRole })
	if weight, _ := h.namedWeight(named); weight >= 0 {
		return byPlace[weight]
	}
	for _, i := range numeric {
		parts := words(h.name(i))
		isCount := len(parts) > 0 && slices.Contains([]string{"n", "no", "num", "number", "total"}, parts[0])
		if isCount || h.names == nil && i == max(top.place, bottom.place)+1 && h.isWeight(i) {
			return byPlace[i]
		}
	}
	return nil
}

// forNegatives lists the settings that deal with negative weights in a column, the likelier first.
func (h heading) forNegatives(weight int) []fault.Setting {
	positive := setting("Where", []string{h.reference(weight) + ">0"})
	isGoods := func(word string) bool { return slices.Contains([]string{"quantity", "qty", "amount", "units"}, word) }
	if slices.ContainsFunc(words(h.name(weight)), isGoods) {
		return []fault.Setting{netReturns, positive}
	}
	return []fault.Setting{positive, netReturns}
}

// askForLists is the error of rows that differ in length, or nil if they do not.
func (t *Sheet) askForLists(h heading) error {
	divided := h.body.divided()
	_, agreeing := divided.width()
	uneven := h.names == nil && len(divided) > 2 && 3*agreeing < 2*len(divided)
	if t.Options.Format != "" || t.Options.Columns != nil || !uneven && !h.isPadded() {
		return nil
	}
	const (
		asNeighbors = "%v if a row is a node and then its neighbors"
		asGroups    = "%v if a row is a set of items with no name"
	)
	var advice error
	isDescription := func(text string) bool { return strings.Contains(text, "://") }
	switch {
	case most(h.body.column(1), isDescription):
		advice = fault.Errorf("%v if a row is a set's name, its description and its members", setting("Format", "gmt"))
	case distinct(h.body.column(0)):
		advice = fault.Errorf(asNeighbors+", or "+asGroups, asAdjacency, asBaskets)
	default:
		advice = fault.Errorf(asGroups+", or "+asNeighbors, asBaskets, asAdjacency)
	}
	first := h.body[0]
	odd := h.body[max(0, slices.IndexFunc(h.body, func(r row) bool { return r.filled != first.filled }))]
	return t.ErrorAt(odd.line, fault.Errorf("it has %s where the first row has %d: pass %w",
		phrase.Count(odd.filled, "field"), first.filled, advice))
}

// isPadded reports whether the rows are lists that a spreadsheet has made equally long: they end at three
// or more places, have no gap before that, and the third column has values of the second.
func (h heading) isPadded() bool {
	ends := map[int]bool{}
	for _, r := range h.body {
		if slices.Contains(r.cells[:r.filled], "") {
			return false
		}
		ends[r.filled] = true
	}
	seconds := h.body.column(1)
	isShared := func(text string) bool { return !cell.IsNumber(text) && slices.Contains(seconds, text) }
	return len(ends) >= 3 && slices.ContainsFunc(h.body.column(2), isShared)
}
