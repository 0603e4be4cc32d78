package eval_test

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// blockVectors mark the group of each node of fixture.Blocks.
func blockVectors(g *bigraph.Graph, groups int) *embedding.Embedding {
	marks := func(nodes int) embedding.Matrix {
		m := linalg.NewMatrix(nodes, groups)
		for node := range nodes {
			m.Row(node)[node%groups] = 1
		}
		return embedding.Matrix(m)
	}
	return &embedding.Embedding{Top: marks(g.NumTop()), Bottom: marks(g.NumBottom())}
}

func TestNonEdgesAreNoEdgesAndNotShared(t *testing.T) {
	t.Run("dense", func(t *testing.T) { checkNonEdges(t, fixture.Blocks(60, 40, 4, 12, 1)) })
	t.Run("sparse", func(t *testing.T) { checkNonEdges(t, fixture.Blocks(2000, 1500, 4, 4, 1)) })
}

func checkNonEdges(t *testing.T, g *bigraph.Graph) {
	split := fixture.Must(eval.Splits(g, eval.SplitOptions{}))[0]
	for name, draw := range map[string]func(context.Context, eval.Split) (train, test *bigraph.Graph, err error){
		"uniform": eval.Links.Pairs, "matched": eval.HardLinks.Pairs,
	} {
		train, test, err := draw(t.Context(), split)
		if err != nil {
			t.Fatal(err)
		}
		for pairs, part := range map[*bigraph.Graph]*bigraph.Graph{train: split.Train, test: split.Test} {
			if edges := int(pairs.TotalWeight()); pairs.NumEdges() != 2*edges || edges < part.NumEdges()*95/100 || name == "uniform" && edges != part.NumEdges() {
				t.Errorf("%s: %d of %d pairs are edges, from %v", name, edges, pairs.NumEdges(), part)
			}
			excess := map[[2]int]float32{} // of edges over non-edges, by side and node
			for _, e := range pairs.Edges() {
				if e.Weight == 1 && !part.HasEdge(e.Top, e.Bottom) || e.Weight == 0 && g.HasEdge(e.Top, e.Bottom) ||
					train.HasEdge(e.Top, e.Bottom) && test.HasEdge(e.Top, e.Bottom) {
					t.Fatalf("%s: %v is mislabeled or in both parts", name, e)
				}
				excess[[2]int{0, e.Top}] += 2*e.Weight - 1
				excess[[2]int{1, e.Bottom}] += 2*e.Weight - 1
			}
			for node, n := range excess {
				if name == "matched" && n != 0 {
					t.Fatalf("node %v has %v more edges than non-edges", node, n)
				}
			}
		}
	}
}

func TestDenseGraphsShareTheirNonEdges(t *testing.T) {
	complete := fixture.Awkward()["complete"]
	if _, _, err := eval.Links.Pairs(t.Context(), fixture.Must(eval.Splits(complete, eval.SplitOptions{}))[0]); err == nil {
		t.Error("a complete graph had non-edges")
	}
	dense, _ := complete.Split(0.1, 0)
	train, test, err := eval.Links.Pairs(t.Context(), fixture.Must(eval.Splits(dense, eval.SplitOptions{}))[0])
	if err != nil || train.NumEdges()+test.NumEdges() != complete.NumEdges() {
		t.Errorf("got %v and %v (%v), want all %d pairs", train, test, err, complete.NumEdges())
	}
}

func TestOnlyTheHardProtocolSeesPastDegree(t *testing.T) {
	links := eval.Options{Protocols: []eval.Protocol{eval.Links, eval.HardLinks}}
	blocks := fixture.Must(eval.Compare(t.Context(), fixture.Blocks(1000, 500, 5, 10, 1), []embedding.Method{&planted{Groups: 5}}, links))
	hubs := fixture.Must(eval.Compare(t.Context(), skewed(), []embedding.Method{eval.Degree}, links))
	for _, test := range []struct {
		name   string
		result eval.Result
		lo, hi float64
	}{
		{"groups, concatenated", blocks[0], 0.4, 0.6},
		{"groups, multiplied", blocks[3], 0.82, 0.9},
		{"degree, uniform", hubs[0], 0.7, 1},
		{"degree, matched", hubs[2], 0.47, 0.53},
	} {
		if got := test.result.Mean.AUCROC; !(got > test.lo && got < test.hi) {
			t.Errorf("%s: %s has AUC %.3f, want %v to %v", test.name, test.result.Method, got, test.lo, test.hi)
		}
	}
}

// skewed joins i and j with a chance that falls with each, and nothing else.
func skewed() *bigraph.Graph {
	const nodes = 2000
	rng := rand.New(rand.NewPCG(1, 1))
	var edges bigraph.EdgeList
	for range 20 * nodes {
		edges.Top = append(edges.Top, int32(nodes*math.Pow(rng.Float64(), 2.5)))
		edges.Bottom = append(edges.Bottom, int32(nodes*math.Pow(rng.Float64(), 2.5)))
	}
	return fixture.Must(bigraph.FromEdges(bigraph.Numbered("t", nodes), bigraph.Numbered("b", nodes), edges))
}

// pairwise hides a scorer's vectors, and rowwise asks that they not be used.
type (
	pairwise struct{ embedding.Scorer }
	rowwise  struct{ embedding.Vectorizer }
)

func (rowwise) ScoresByRow()           {}
func (rowwise) Score(_, _ int) float32 { panic("scored a single pair") }

func TestScorerWithoutVectorsIsJudgedOnItsScores(t *testing.T) {
	g := fixture.Blocks(1000, 500, 5, 10, 1)
	train, test, _ := eval.Links.Pairs(t.Context(), fixture.Must(eval.Splits(g, eval.SplitOptions{}))[0])
	byPair := fixture.Must(eval.Classify(t.Context(), pairwise{blockVectors(g, 5)}, train, test, eval.ClassifyOptions{}))
	byRow := fixture.Must(eval.Classify(t.Context(), rowwise{blockVectors(g, 5)}, train, test, eval.ClassifyOptions{}))
	if byPair != byRow || byPair.AUCROC < 0.82 {
		t.Errorf("got %+v by pair and %+v by row", byPair, byRow)
	}
}
