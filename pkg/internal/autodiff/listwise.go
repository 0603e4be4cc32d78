package autodiff

import (
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// Listwise adds to the loss the mean over rows of −Σ gains·log softmax(logits).
func (t *Tape) Listwise(logits *Var, gains linalg.Matrix) {
	slopes := t.scratch(logits.Rows, logits.Cols)
	t.eachRow(slopes, func(i int, row []float32) {
		highest := slices.Max(logits.Row(i))
		for j, logit := range logits.Row(i) {
			row[j] = logit - highest
		}
		kernel.Exp(row, row)
		var odds, gain float32
		for j := range row {
			odds, gain = odds+row[j], gain+gains.Row(i)[j]
		}
		kernel.Blend(row, row, gains.Row(i), gain/odds, -1)
	})
	t.addScaled(logits, 1/float32(logits.Rows), slopes.Data)
}
