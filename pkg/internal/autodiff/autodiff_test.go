package autodiff

import (
	"math"
	"slices"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/sample"
)

// checkGradient holds the gradients that backward leaves to central differences of loss.
func checkGradient(t *testing.T, p *Params, loss func() float64, backward func()) {
	t.Helper()
	const step, tolerance = 1.0 / 512, 5e-3
	for _, w := range p.weights {
		clear(w.grad)
	}
	backward()
	largest := 0.0
	for which, w := range p.weights {
		for i, value := range w.Data {
			w.Data[i] = value + step
			above := loss()
			w.Data[i] = value - step
			want := (above - loss()) / (2 * step)
			w.Data[i], largest = value, max(largest, math.Abs(want))
			if got := float64(w.grad[i]); !(math.Abs(got-want) <= tolerance*(1+math.Abs(want))) {
				t.Fatalf("element %d of weight %d has gradient %v, want %v", i, which, got, want)
			}
		}
	}
	if largest < 10*tolerance {
		t.Errorf("the largest gradient is %v, too small to check", largest)
	}
}

func TestGradientsOfOperations(t *testing.T) {
	p := NewParams(t.Context(), sample.NewSource(3, 0))
	x, y, w, v := p.New(4, 3, 1), p.New(4, 3, 1), p.New(3, 5, 1), p.New(3, 5, 1)
	own, other, row := p.New(4, 1, 1), p.New(4, 1, 1), p.New(1, 3, 1)
	basis := NewParams(t.Context(), sample.NewSource(4, 0)).New(4, 2, 1).Matrix
	sparse := Operator{
		Forward:    bigraph.Rows{Offsets: []int64{0, 3, 4, 4, 5}, Neighbors: []int32{1, 2, 3, 0, 1}, Weights: []float32{1, 2, 3, 4, 5}},
		Transposed: bigraph.Rows{Offsets: []int64{0, 1, 3, 4, 5}, Neighbors: []int32{1, 0, 3, 0, 0}, Weights: []float32{4, 1, 5, 2, 3}},
	}
	for name, operation := range map[string]func(t *Tape) *Var{
		"Blend":     func(t *Tape) *Var { return t.Blend(2, x, -3, t.Add(x, y)) },
		"Times":     func(t *Tape) *Var { return t.Times(x, t.Times(x, y)) },
		"ReLU":      func(t *Tape) *Var { return t.ReLU(x, 0.2) },
		"Sigmoid":   func(t *Tape) *Var { return t.Sigmoid(x) },
		"Dropout":   func(t *Tape) *Var { return t.Dropout(x, 0.4) },
		"DropRows":  func(t *Tape) *Var { return t.DropRows(x, 0.4) },
		"Normalize": func(t *Tape) *Var { return t.Normalize(x) },
		"ScaleRows": func(t *Tape) *Var { return t.ScaleRows(x, own) },
		"AddRow":    func(t *Tape) *Var { return t.AddRow(x, row) },
		"Concat":    func(t *Tape) *Var { return t.Concat(x, own, y, x) },
		"Stack":     func(t *Tape) *Var { return t.Stack(t.Rows(x, 1, 3), t.Mean(y)) },
		"Gather":    func(t *Tape) *Var { return t.Gather(x, []int32{3, 0, 3}) },
		"Mul":       func(t *Tape) *Var { return t.Mul(x, w) },
		"Mul thin":  func(t *Tape) *Var { return t.Mul(t.Mul(x, t.Reshape(row, 1)), row) },
		"MulSides":  func(t *Tape) *Var { return t.MulSides(x, 1, w, v) },
		"Project":   func(t *Tape) *Var { return t.Expand(basis, t.Project(basis, x)) },
		"Spread":    func(t *Tape) *Var { return t.Spread(sparse, x) },
		"Dots":      func(t *Tape) *Var { return t.Dots(x, []int32{0, 1, 1}, t.Add(x, y), []int32{2, 1, 3}) },
		"Dots self": func(t *Tape) *Var { return t.Dots(x, []int32{0, 1, 1}, x, []int32{2, 1, 3}) },
		"Attend":    func(t *Tape) *Var { return t.Attend(sparse.Forward, x, own, other) },
	} {
		t.Run(name, func(t *testing.T) {
			tape := NewTape(t.Context(), sample.NewSource(1, 0))
			tape.mask(0.4)
			forward := func() *Var {
				tape.Reset(true)
				tape.source = sample.NewSource(2, 0) // the same dropout each time
				return operation(tape)
			}
			probe := func(i int) float64 { return math.Sin(float64(3*i + 1)) }
			checkGradient(t, p, func() (loss float64) {
				for i, value := range forward().Data {
					loss += probe(i) * float64(value)
				}
				return loss
			}, func() {
				grad := tape.gradient(forward()).Data
				for i := range grad {
					grad[i] = float32(probe(i))
				}
				tape.Backward()
			})
		})
	}
}

func TestGradientsOfLosses(t *testing.T) {
	p := NewParams(t.Context(), sample.NewSource(3, 0))
	x, classes := p.New(3, 2, 1), []int32{2, 0, 1}
	mean := func(f func(x float64) float64) func() float64 {
		return func() (sum float64) {
			for _, value := range x.Data {
				sum += f(float64(value))
			}
			return sum / float64(len(x.Data))
		}
	}
	square := func(row int) float64 { return math.Pow(math.Hypot(x.At(row, 0), x.At(row, 1)), 2) }
	tape := NewTape(t.Context(), nil)
	checkGradient(t, p, mean(func(x float64) float64 { return 2 * math.Log1p(math.Exp(-x)) }), func() { tape.Logistic(x, 1, 2) })
	checkGradient(t, p, mean(func(x float64) float64 { return 2 * math.Log1p(math.Exp(x)) }), func() { tape.Logistic(x, 0, 2) })
	checkGradient(t, p, mean(func(x float64) float64 { return 2 * max(0, 0.3-x) }), func() { tape.Hinge(x, 0.3, 2) })
	checkGradient(t, p, func() float64 { return square(0) + (square(0)+square(2))/2 },
		func() { tape.Penalize(x, 2, []int32{0}, []int32{0, 2}) })
	checkGradient(t, p, func() (loss float64) {
		for i, class := range classes {
			odds := []float64{1, math.Exp(x.At(i, 0)), math.Exp(x.At(i, 1))}
			loss -= math.Log(odds[class]/(odds[0]+odds[1]+odds[2])) / 3
		}
		return loss
	}, func() { tape.Softmax(x, classes) })
}

func TestDropoutKeepsTheMeanAndOnlyTrains(t *testing.T) {
	x, tape := NewParams(t.Context(), sample.NewSource(1, 0)).Ones(3*grain+5), NewTape(t.Context(), sample.NewSource(1, 0))
	tape.Reset(true)
	if dropped := tape.Dropout(x, 0.75); slices.Max(dropped.Data) != 4 || math.Abs(tape.Mean(dropped).At(0, 0)-1) > 0.05 {
		t.Errorf("largest %v and mean %v, want 4 and 1", slices.Max(dropped.Data), tape.Mean(dropped).Data)
	}
	if tape.Reset(false); tape.Dropout(x, 0.75) != x {
		t.Error("dropout outside training")
	}
}

func TestAdamFindsAMinimumAndResumes(t *testing.T) {
	p, tape := NewParams(t.Context(), sample.NewSource(1, 0)), NewTape(t.Context(), nil)
	x := p.New(1, 1, 0)
	for step := range 500 { // the minimum is at σ(x) = ¾
		tape.Reset(true)
		tape.Logistic(x, 1, 3)
		tape.Logistic(x, 0, 1)
		if err := p.Adam(0.1); err != nil {
			t.Fatal(err)
		}
		if step == 0 {
			p.Keep()
		}
	}
	resumed := NewParams(t.Context(), sample.NewSource(1, 0))
	first := resumed.New(1, 1, 0)
	resumed.Resume(p)
	if math.Abs(x.At(0, 0)-math.Log(3)) > 1e-3 || math.Abs(first.At(0, 0)-0.1) > 1e-5 {
		t.Errorf("the first step went to %v and the last to %v, want 0.1 and log 3", first.Data, x.Data)
	}
}
