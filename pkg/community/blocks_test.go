package community_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/community"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/model"
)

func planted(t *testing.T, blocks int, mixing, gamma float64) (*bigraph.Graph, []int32) {
	t.Helper()
	m := model.BlockModel{
		N: 1200, Top: model.ScaleFree(gamma, 12), M: 800, Bottom: model.ScaleFree(gamma, 18),
		Blocks: blocks, Mixing: mixing,
	}
	network := fixture.Must(m.Sample(t.Context(), model.Options{Seed: 11}))
	return network.Graph, slices.Concat(network.Top.Block, network.Bottom.Block)
}

func fitBlocks(t *testing.T, g *bigraph.Graph, k int) *community.BlockModel {
	t.Helper()
	return fixture.Must(community.FitBlocks(t.Context(), g, community.BlockOptions{K: k}))
}

func TestFitBlocksFindsThePlantedNumber(t *testing.T) {
	for _, blocks := range []int{1, 3, 20} {
		g, truth := planted(t, blocks, 0.1, 2.6)
		m := fitBlocks(t, g, 0)
		if nmi := community.NMI(truth, slices.Concat(m.Top, m.Bottom)); m.Count != blocks || nmi < 0.9 {
			t.Errorf("%d blocks: found %d, with NMI %.3f", blocks, m.Count, nmi)
		}
		if (m.BitsSaved > 0) != (blocks > 1) {
			t.Errorf("%d blocks save %v bits", blocks, m.BitsSaved)
		}
	}
}

func TestFitBlocksTakesNoGreatHubsForStructure(t *testing.T) {
	g, _ := planted(t, 1, 0, 2.1)
	if m := fitBlocks(t, g, 0); m.Blocks != [2]int{1, 1} {
		t.Errorf("got %v blocks, which save %.0f bits", m.Blocks, m.BitsSaved)
	}
}

// The third top group links to both bottom groups, so it is a block and no module.
func TestFitBlocksGivesEachSideItsOwnNumber(t *testing.T) {
	var b bigraph.Builder
	rng := rand.New(rand.NewPCG(1, 1))
	for top := range 300 {
		for bottom := range 200 {
			if (top%3 == 2 || top%3 == bottom%2) && rng.IntN(5) == 0 {
				b.AddEdge(strconv.Itoa(top), strconv.Itoa(bottom), 1)
			}
		}
	}
	m := fitBlocks(t, fixture.Must(b.Graph()), 0)
	if m.Blocks != [2]int{3, 2} || !slices.Equal(m.Top[3:], m.Top[:297]) {
		t.Errorf("got %v blocks", m.Blocks)
	}
}

func TestFitBlocksPredictsHeldOutEdges(t *testing.T) {
	const blocks, mixing = 8, 0.2
	g, _ := planted(t, blocks, mixing, 3.5)
	train, test := g.Split(0.1, 1)
	m, plain := fitBlocks(t, train, blocks), fitBlocks(t, train, 1)
	var bits, edges, total float64
	for _, e := range test.Edges() {
		if byDegrees := plain.Expected(e.Top, e.Bottom); byDegrees > 0 {
			bits += math.Log2(m.Expected(e.Top, e.Bottom) / byDegrees)
			edges++
		}
	}
	for top := range g.NumTop() {
		for bottom := range g.NumBottom() {
			total += m.Expected(top, bottom)
		}
	}
	// This is what the true blocks would gain.
	want := (1-mixing)*math.Log2((1-mixing)*blocks) + mixing*math.Log2(mixing*blocks/(blocks-1))
	if math.Abs(bits/edges-want) > 0.2 || math.Abs(total/float64(train.NumEdges())-1) > 0.02 {
		t.Errorf("gained %.2f bits of %.2f, and expects %.0f edges of %d", bits/edges, want, total, train.NumEdges())
	}
}

func TestFitBlocksIsTheSameOnAnyThreads(t *testing.T) {
	g := fixture.Blocks(2000, 2000, 5, 8, 1)
	fit := func() *community.BlockModel { return fitBlocks(t, g, 7) }
	if !reflect.DeepEqual(fixture.WithThreads(1, fit), fixture.WithThreads(4, fit)) {
		t.Error("the models differ")
	}
}

func TestFitBlocksOnAwkwardGraphs(t *testing.T) {
	for name, g := range fixture.Awkward() {
		linked := g.Threshold(1, 1)
		most := min(linked.NumTop(), linked.NumBottom())
		for _, k := range []int{0, 1, most} {
			m := fitBlocks(t, g, k)
			checkPartition(t, name, g, m.Partition)
			if k > 0 && m.Blocks != [2]int{k, k} || !(m.Expected(0, 0) >= 0) {
				t.Errorf("%s, K %d: %v blocks, and %v edges expected", name, k, m.Blocks, m.Expected(0, 0))
			}
		}
		if _, err := community.FitBlocks(t.Context(), g, community.BlockOptions{K: most + 1}); err == nil {
			t.Errorf("%s: more blocks than nodes were fitted", name)
		}
	}
}

func TestNMI(t *testing.T) {
	a := []int{0, 0, 1, 1}
	for labels, want := range map[string]float64{"xxyy": 1, "xyxy": 0, "wxyz": 2.0 / 3, "xxxx": 0} {
		if got := community.NMI(a, []byte(labels)); math.Abs(got-want) > 1e-12 {
			t.Errorf("%s: got %v, want %v", labels, got, want)
		}
	}
}
