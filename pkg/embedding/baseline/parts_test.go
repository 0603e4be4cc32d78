package baseline

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/twomode-go/twomode/pkg/internal/autodiff"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/sample"
)

// Top nodes 0 to 4, of which 2 has no edge, and bottom nodes 5 to 9.
const smallGraph = "a v; a w; a x; b v; b w; lone; c x; c y; d z"

func dense(n nodes) *mat.Dense {
	m := mat.NewDense(n.count, n.count, nil)
	for node := range n.count {
		for i, neighbor := range n.neighbors(node) {
			m.Set(node, int(neighbor), float64(n.Weight(int(n.Offsets[node])+i)))
		}
	}
	return m
}

func TestAdjacencyAndItsTranspose(t *testing.T) {
	n := join(t.Context(), fixture.Parse(smallGraph))
	walk := n.adjacency(1, 0, 0)
	forward, transposed := dense(nodes{walk.Forward, n.tops, n.count, n.ctx}), dense(nodes{walk.Transposed, n.tops, n.count, n.ctx})
	if !mat.Equal(forward.T(), transposed) || forward.At(1, 5) != 0.5 || forward.At(9, 4) != 1 {
		t.Errorf("D⁻¹A is\n%.2f\nand its transpose\n%.2f", mat.Formatted(forward), mat.Formatted(transposed))
	}
}

func TestBatchesSampleEvenly(t *testing.T) {
	n := join(t.Context(), fixture.Parse(smallGraph))
	for byTop, want := range map[bool][]float64{false: {3.0 / 8, 0.25, 0, 0.25, 1.0 / 8}, true: {0.25, 0.25, 0, 0.25, 0.25}} {
		const draws, size = 2000, 13
		b, shares := newBatch(n, trainer{Training: Training{Batch: size}, defaults: defaults{byTop: byTop}}), make([]float64, n.tops)
		wrongStrangers := 0
		for range draws {
			b.draw()
			for i, negative := range b.negatives(b.tops) {
				neighbors := n.neighbors(int(b.tops[i]))
				if shares[b.tops[i]] += 1.0 / draws / size; !slices.Contains(neighbors, b.bottoms[i]) {
					t.Fatalf("%d and %d are not joined", b.tops[i], b.bottoms[i])
				}
				if slices.Contains(neighbors, negative) || int(negative) < n.tops {
					wrongStrangers++
				}
			}
		}
		// A search gives up with chance 0.6¹⁶ for the node that has three of five.
		if !floats.EqualApprox(shares, want, 0.01) || wrongStrangers > 10 {
			t.Errorf("by top %v: shares %.3f, want %.3f; %d negatives are not", byTop, shares, want, wrongStrangers)
		}
	}
}

func TestQuantiles(t *testing.T) {
	g := fixture.Parse("a x 7; a y 0.5; b x 2; b y 2; c x 1e9; c y 3; d x 4")
	if got, want := quantiles(t.Context(), g, 3), []float32{2, 4}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := quantiles(t.Context(), g.Unweighted(), 2); got[0] != 1 {
		t.Errorf("the median of ones is %v", got)
	}
}

func TestProjectedStepIsUniform(t *testing.T) {
	s := sample.NewSource(1, 0)
	corpus, err := newProjectedCorpus(join(t.Context(), fixture.Parse(smallGraph)), 1, s)
	if err != nil {
		t.Fatal(err)
	}
	const draws = 10000
	shares := make([]float64, 5)
	for range draws {
		to, _ := corpus.step(s, 0) // a shares two neighbors with b, and one with c
		shares[to] += 1.0 / draws
	}
	if _, found := corpus.step(s, 4); found || !floats.EqualApprox(shares, []float64{0, 0.5, 0, 0.5, 0}, 0.02) {
		t.Errorf("a steps to %.3f, and d, which shares nothing, steps: %v", shares, found)
	}
}

func TestNRPAtFullRankIsPageRank(t *testing.T) {
	g := fixture.Parse(smallGraph)
	n := join(t.Context(), g)
	x, y, err := NRP{Options: Options{Dim: 20}}.pageRank(t.Context(), g, n)
	if err != nil {
		t.Fatal(err)
	}
	var got, term mat.Dense
	got.Mul(x, y.T())
	want := mat.NewDense(n.count, n.count, nil)
	for length := 1; length <= 20; length++ {
		term.Pow(dense(n.normalized(1, 0, 0)), length)
		term.Scale(0.15*math.Pow(0.85, float64(length)), &term)
		want.Add(want, &term)
	}
	if !mat.EqualApprox(&got, want, 1e-4) {
		t.Errorf("got\n%.4f\nwant\n%.4f", mat.Formatted(&got), mat.Formatted(want))
	}
}

func TestReweightIsCoordinateDescent(t *testing.T) {
	const penalty = 0.5
	n, p := join(t.Context(), fixture.Parse(smallGraph)), autodiff.NewParams(t.Context(), sample.NewSource(1, 0))
	x, y := p.New(n.count, 3, 1).Matrix, p.New(n.count, 3, 1).Matrix
	objective := func(w []float32) (sum float64) {
		rows, columns := make([]float64, n.count), make([]float64, n.count)
		for u := range n.count {
			for v := range n.count {
				if entry := float64(w[v]) * float64(kernel.Dot(x.Row(u), y.Row(v))); u != v {
					rows[u], columns[v] = rows[u]+entry, columns[v]+entry
				}
			}
		}
		for v := range n.count {
			degree := float64(n.degree(v))
			row, column := rows[v]-degree, columns[v]-degree
			sum += row*row + column*column + penalty*float64(w[v]*w[v])
		}
		return sum
	}
	got, want := slices.Repeat([]float32{1}, n.count), slices.Repeat([]float32{1}, n.count)
	reweight(n, got, y, x, penalty)
	for v := range want { // the vertex of the parabola through three points
		at := func(w float32) float64 { want[v] = w; return objective(want) }
		left, middle, right := at(-1), at(0), at(1)
		if want[v] = float32(max(0.1, (left-right)/2/(left-2*middle+right))); math.Abs(float64(got[v]-want[v])) > 1e-4 {
			t.Errorf("weight %d is %v, want %v", v, got[v], want[v])
		}
	}
}

func TestPerceptronScoresAsItsTowerTrains(t *testing.T) {
	n, p := join(t.Context(), fixture.Parse(smallGraph)), autodiff.NewParams(t.Context(), sample.NewSource(1, 0))
	tape, inputs, tower := autodiff.NewTape(t.Context(), nil), p.New(n.count, 4, 1), newTower(p, n, 4, 9, 7)
	for _, bias := range tower.biases {
		copy(bias.Data, p.New(1, bias.Cols, 0.5).Data)
	}
	got := make([]float32, 5)
	tower.scorer(tape, inputs, inputs).ScoreRows(got, []int32{3})
	want := tower.score(tape, tower.entries(tape, inputs), []int32{3, 3, 3, 3, 3}, []int32{5, 6, 7, 8, 9})
	if !mat.EqualApprox(linalg.Matrix{Rows: 5, Cols: 1, Data: got}, want, 1e-5) {
		t.Errorf("got %v, want %v", got, want.Data)
	}
}

func TestCorpusWalksAlongEdges(t *testing.T) {
	g := fixture.Parse(smallGraph)
	n, starts := join(t.Context(), g), make([]int, 10)
	corpus, walk := Walking{Walks: 3, Length: 6}.corpus(join(t.Context(), g), 0, 1), make([]int32, 6)
	for i := range corpus.Walks {
		corpus.Walk(i, walk)
		starts[walk[0]]++
		for i := range 5 {
			if !slices.Contains(n.neighbors(int(walk[i])), walk[i+1]) {
				t.Fatalf("%v is not a walk", walk)
			}
		}
	}
	if want := []int{3, 3, 0, 3, 3, 3, 3, 3, 3, 3}; !slices.Equal(starts, want) {
		t.Errorf("walks from each node: %v, want %v", starts, want)
	}
}
