package table

import (
	"errors"
	"slices"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// A weightColumn says how cells become weights: as numbers, or by the kind of event that they name.
type weightColumn struct {
	cell.Notation
	kinds map[string]float64 // nil for numbers
}

func (t *Sheet) weightColumn(d scan.Dialect, sample []string) weightColumn {
	notation := cell.NotationOf(t.Options.Decimal, d.Delimiter, sample)
	notation.Signed = t.Options.Net
	return weightColumn{notation, t.Options.Weigh}
}

func (w *weightColumn) read(text []byte) (float32, error) {
	if w.kinds == nil {
		return w.Weight(text)
	}
	if weight, found := w.kinds[cell.Whole(string(text))]; found {
		return float32(weight), nil
	}
	return 0, scan.Because("a kind with no weight",
		fault.Errorf("%v gives no weight for %s", setting("Weigh", nil), phrase.Quote(string(text))))
}

// kindsColumn finds the column of the kinds of event that the options weigh: the one that has most of them.
func (h heading) kindsColumn(c Columns, width int, kinds map[string]float64) (int, error) {
	best, bestFound := -1, 0
	for i := range width {
		found := countIf(unique(h.body.column(i)), func(text string) bool {
			_, weighed := kinds[cell.Whole(text)]
			return weighed
		})
		if i != c.Top && i != c.Bottom && found > bestFound {
			best, bestFound = i, found
		}
	}
	if best < 0 {
		return 0, fault.Errorf("no column of the first rows has a value that %v names: give it as the third of %v",
			setting("Weigh", nil), setting("Columns", nil))
	}
	return best, nil
}

// maxKinds is the most distinct values that a column of event types is likely to have.
const maxKinds = 8

// weighExample is a setting that gives every kind in a sample the weight 1, and whether the sample is of a few kinds.
func weighExample(sample []string) (fault.Setting, bool) {
	var example []string
	for _, kind := range unique(sample) {
		example = append(example, kind+"=1")
	}
	few := len(example) > 0 && len(example) <= maxKinds
	return setting("Weigh", example), few && !slices.ContainsFunc(sample, cell.LooksLikeAmount)
}

// adviseOnWeight adds to the error of an edge's weight the options that would help.
func (l *edgeLayout) adviseOnWeight(err error) error {
	switch {
	case scan.IsFatal(err), l.weights.kinds != nil:
		return err
	case errors.Is(err, cell.ErrNegative):
		advice := l.forNegatives(l.Weight)
		purpose := map[string]string{"Where": "to leave out such rows", "Net": "to subtract them, as returns"}
		return scan.Advised("a negative weight", fault.Errorf("%w: pass %v %s, or %v %s",
			err, advice[0], purpose[advice[0].Option], advice[1], purpose[advice[1].Option]))
	case l.ofKinds:
		return scan.Advised("a bad weight",
			fault.Errorf("%w: give each kind of event a weight, as in %v", err, l.weighExample))
	}
	return l.options.AdviseOnWeight(err)
}
