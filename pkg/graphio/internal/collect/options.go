package collect

import (
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/progress"
)

// Options are the settings that the readers of all formats obey.
type Options struct {
	Weights     bool // if false, the weights are left unread, whatever they hold
	Unweighted  bool // was asked for, so no message should advise it
	Net         bool // negative weights are subtracted
	Times       bool // must be there
	TimesIfAny  bool
	SkipBadRows bool
	Progress    progress.Func
}

// SkipBadRows is the setting under which a bad row is no error.
var SkipBadRows = fault.Setting{Option: "SkipBadRows", Value: true}

// AdviseOnWeight adds to the error of a listed edge's weight that weights need not be read.
func (o *Options) AdviseOnWeight(err error) error {
	if err == nil || o.Unweighted || scan.IsFatal(err) {
		return err
	}
	return fault.Errorf("%w: mend it, or pass %v", err, fault.Setting{Option: "Unweighted", Value: true})
}

// A Tally counts what a reading left out.
type Tally struct {
	Skipped  map[string]int // bad rows, by cause
	Excluded map[string]int // rows, by the condition that they fail
	Missing  int            // cells of a matrix or a list
}

// Exclude counts a row that fails a condition.
func (t *Tally) Exclude(condition string) { increase(&t.Excluded, condition, 1) }

// badRow returns the error of a row, or nil if it has none or is counted as skipped.
func (t *Tally) badRow(err error, skip bool) error {
	if err == nil || scan.IsFatal(err) {
		return err
	}
	cause, advised := scan.CauseOf(err)
	switch {
	case skip:
		increase(&t.Skipped, cause, 1)
		return nil
	case advised:
		return err
	}
	return fault.Errorf("%w; %v skips such rows", err, SkipBadRows)
}

func (t *Tally) add(other Tally) {
	for cause, n := range other.Skipped {
		increase(&t.Skipped, cause, n)
	}
	for condition, n := range other.Excluded {
		increase(&t.Excluded, condition, n)
	}
	t.Missing += other.Missing
}

func increase(counts *map[string]int, key string, n int) {
	if *counts == nil {
		*counts = map[string]int{}
	}
	(*counts)[key] += n
}

// Total is the sum of some counts.
func Total(counts map[string]int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}
