package autodiff

import "github.com/twomode-go/twomode/pkg/internal/kernel"

// Training needs only the gradient of a loss, so these compute no value.

// Logistic adds to the loss weight times the mean cross-entropy of σ(x) and a
// label that is 0 or 1.
func (t *Tape) Logistic(x *Var, label, weight float32) {
	slopes := t.scratch(x.Rows, x.Cols).Data
	kernel.Sigmoid(slopes, x.Data)
	for i := range slopes {
		slopes[i] -= label
	}
	t.addScaled(x, weight/float32(len(slopes)), slopes)
}

// Hinge adds to the loss weight times the mean of max(0, margin − x).
func (t *Tape) Hinge(x *Var, margin, weight float32) {
	dx := t.gradient(x).Data
	for i, value := range x.Data {
		if value < margin {
			dx[i] -= weight / float32(len(dx))
		}
	}
}

// Softmax adds to the loss the mean cross-entropy of each row's class. Class 0
// has the logit 0, and class c above 0 has the logit in column c − 1.
func (t *Tape) Softmax(logits *Var, classes []int32) {
	slopes := t.scratch(logits.Rows, logits.Cols)
	kernel.Exp(slopes.Data, logits.Data)
	t.eachRow(slopes, func(i int, row []float32) {
		total := float32(1)
		for _, odds := range row {
			total += odds
		}
		for c := range row {
			row[c] /= total
		}
		if classes[i] > 0 {
			row[classes[i]-1]--
		}
	})
	t.addScaled(logits, 1/float32(logits.Rows), slopes.Data)
}

// Penalize adds to the loss, for each list of rows, weight/2 times the mean
// squared length of those rows of x.
func (t *Tape) Penalize(x *Var, weight float32, lists ...[]int32) {
	weights := t.scratch(x.Rows, 1).Data
	clear(weights)
	for _, rows := range lists {
		each := weight / float32(len(rows))
		for _, row := range rows {
			weights[row] += each
		}
	}
	t.eachRow(t.gradient(x), func(i int, row []float32) {
		if weights[i] != 0 {
			kernel.Axpy(weights[i], x.Row(i), row)
		}
	})
}
