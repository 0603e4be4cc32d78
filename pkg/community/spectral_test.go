package community_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/community"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/model"
)

func cocluster(t *testing.T, g *bigraph.Graph, k int) *community.Partition {
	t.Helper()
	return fixture.Must(community.Spectral(t.Context(), g, community.SpectralOptions{K: k}))
}

func TestSpectralFindsPlantedBlocksOnAnyThreads(t *testing.T) {
	g, truth := planted(t, 6, 0.1, 2.6)
	find := func() *community.Partition { return cocluster(t, g, 6) }
	one, four := fixture.WithThreads(1, find), fixture.WithThreads(4, find)
	if nmi := community.NMI(truth, slices.Concat(one.Top, one.Bottom)); nmi < 0.9 || !reflect.DeepEqual(one, four) {
		t.Errorf("NMI is %.3f, and Q is %v and %v", nmi, one.Modularity, four.Modularity)
	}
}

func TestSpectralFollowsWeightsAndComponents(t *testing.T) {
	var edges []string
	for i := range 10 * 10 {
		edges = append(edges, fmt.Sprint("t", i/10, " b", i%10, " ", 1+8*((i/10+i+1)%2)))
	}
	for name, test := range map[string]struct{ edges, want string }{
		"weights":    {strings.Join(edges, ";"), "[0 1 0 1 0 1 0 1 0 1] [0 1 0 1 0 1 0 1 0 1]"},
		"components": {"a x; a y; b x; b y; c x; c y; d z; d w; e z; e w", "[0 0 0 1 1] [0 0 1 1]"},
	} {
		if p := cocluster(t, fixture.Parse(test.edges), 2); fmt.Sprint(p.Top, p.Bottom) != test.want {
			t.Errorf("%s: got %v %v", name, p.Top, p.Bottom)
		}
	}
}

func TestSpectralGivesExactlyKOnAwkwardGraphs(t *testing.T) {
	for name, g := range fixture.Awkward() {
		linked := g.Threshold(1, 1)
		most := min(linked.NumTop(), linked.NumBottom())
		for _, k := range []int{1, min(2, most), most} {
			p := cocluster(t, g, k)
			checkPartition(t, name, g, p)
			if p.Count != k {
				t.Errorf("%s: %d communities, want %d", name, p.Count, k)
			}
		}
	}
}

func TestSignificanceTellsPlantedModulesFromRandomOnes(t *testing.T) {
	for groups, modular := range map[int]bool{1: false, 4: true} {
		g := fixture.Blocks(200, 200, groups, 4, 1)
		ensemble := model.Ensemble{Samples: 19}
		s := fixture.Must(community.Significance(t.Context(), g, community.LeidenOptions{}, ensemble))
		if s.Mean < 0.3 || (s.Z > 4) != modular {
			t.Errorf("%d groups: %+v", groups, s)
		}
	}
}
