package tuned

import (
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// A ranker is a network with one hidden layer of rectified units, from a candidate's features to
// its merit. A softmax of the merits is the chance that each candidate comes next.
type ranker struct {
	weights linalg.Matrix // hidden units × features
	output  []float32     // by hidden unit
}

// merits takes a row for each feature. Its result is valid until the workspace is closed.
func (r *ranker) merits(w *workspace, features linalg.Matrix) []float32 {
	hidden := w.matrix(hiddenBuffer, r.weights.Rows, features.Cols)
	clear(hidden.Data)
	linalg.MulAdd(hidden, r.weights, features)
	kernel.Gate(hidden.Data, hidden.Data, hidden.Data, 0)
	merits := w.matrix(meritBuffer, 1, features.Cols).Data
	clear(merits)
	for unit, weight := range r.output {
		kernel.Axpy(weight, hidden.Row(unit), merits)
	}
	return merits
}

// softmax overwrites merits. Exp's limit keeps every chance above 10⁻¹⁶.
func softmax(merits []float32) []float32 {
	highest := slices.Max(merits)
	for i := range merits {
		merits[i] -= highest
	}
	kernel.Exp(merits, merits)
	var total float32
	for _, odds := range merits {
		total += odds
	}
	kernel.Scale(1/total, merits, merits)
	return merits
}
