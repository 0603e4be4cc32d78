package kernel

// Targets are rows that a step of Contrast learns from: one that was seen, and
// then five negative samples.
type Targets = [6]int32

// contrastInputs is the number of inputs that are scored before any row is changed.
const contrastInputs = 12

// Contrast is a step of skip-gram with negative sampling on two tables, which may
// be the same, whose rows have cols values, a multiple of Lanes. With x a row of in
// and y a row of out, and g = rates[j]·([j = 0] − σ(xᵢ·yⱼ)) for input i and target j,
//
//	xᵢ, yⱼ = keep·xᵢ + Σⱼ g·yⱼ, keep·yⱼ + Σᵢ g·xᵢ
//
// for each dozen of the inputs in turn. The rows are trusted to be in the tables.
func Contrast(in, out []float32, cols int, inputs []int32, targets Targets, rates [8]float32, keep float32) {
	for len(inputs) > 0 {
		var some [contrastInputs]int32 // by value, as a slice would escape to the heap
		count := copy(some[:], inputs)
		contrast(in, out, cols, some, count, targets, rates, keep)
		inputs = inputs[count:]
	}
}

var contrast = func(
	in, out []float32, cols int, inputs [contrastInputs]int32, count int,
	targets Targets, rates [8]float32, keep float32,
) {
	var g [contrastInputs][len(targets)]float32
	for i, input := range inputs[:count] {
		for j, target := range targets {
			g[i][j] = -rates[j] / (1 + boundedExp(-dot(in[int(input)*cols:][:cols], out[int(target)*cols:][:cols])))
		}
		g[i][0] += rates[0]
	}
	for at := 0; at < cols; at += Lanes {
		var old, gain [len(targets)][Lanes]float32
		for j, target := range targets {
			old[j] = [Lanes]float32(out[int(target)*cols+at:])
		}
		for i, input := range inputs[:count] {
			row := (*[Lanes]float32)(in[int(input)*cols+at:])
			for k, x := range row {
				sum := keep * x
				for j, gj := range &g[i] {
					sum += gj * old[j][k]
					gain[j][k] += gj * x
				}
				row[k] = sum
			}
		}
		for j, target := range targets {
			row := (*[Lanes]float32)(out[int(target)*cols+at:])
			for k, y := range row {
				row[k] = keep*y + gain[j][k]
			}
		}
	}
}
