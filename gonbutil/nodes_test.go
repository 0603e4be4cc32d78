package gonbutil

import (
	"fmt"
	"slices"
	"testing"

	"github.com/twomode-go/twomode/gonbutil/internal/scene"
	"github.com/twomode-go/twomode/pkg/dataset"
)

func TestAnAttributeHasTheSameColorsInEveryChart(t *testing.T) {
	g := Must(dataset.Load(t.Context(), "languages"))
	colorOfEurope := func(names ...string) string {
		nodes := Map(names, func(name string) int32 { return int32(Must(g.TopNames().Find(name))) })
		marks := panelOf(t, Plot("", "", "").Nodes("", g, nodes, Ranked(nodes))).Marks
		return scene.Hex(marks[slices.IndexFunc(marks, func(m scene.Mark) bool { return m.Name == "Europe" })].Color)
	}
	if alone, last := colorOfEurope("Spain"), colorOfEurope("Peru", "India", "Spain"); alone != last {
		t.Errorf("Europe is %s in one chart and %s in another", alone, last)
	}
}

func TestNodesWithNoAttributeAreGrayBesideThoseWithOne(t *testing.T) {
	g := Must(dataset.Load(t.Context(), "languages"))
	nodes := []int32{0, 1}
	row := Must(Panels(Plot("", "", "").Nodes("", g.Transpose(), nodes, Ranked(nodes)), Plot("", "", "").Nodes("", g, nodes, Ranked(nodes))).sheet()).Rows[0]
	if got := row[0].Marks[0].Color; got != scene.Gray {
		t.Errorf("they are %v", got)
	}
}

func TestTagsGoToTheLargestAndDoNotOverlap(t *testing.T) {
	c := Plot("", "", "").Points("", XY([]float64{0, 0.01, 1}, []float64{0, 0, 1})).
		Named(func(i int) string { return fmt.Sprint("node ", i) }).Sized([]float64{5, 9, 1}).Tagged(3)
	if got := Map(panelOf(t, c).Tags, func(tag scene.Tag) string { return tag.Label }); !slices.Equal(got, []string{"node 1", "node 2"}) {
		t.Errorf("the tags are %q", got)
	}
}

func TestSeriesShareOneScaleOfSizes(t *testing.T) {
	data := Ranked([]int{1, 2})
	marks := panelOf(t, Plot("", "", "").Points("a", data).Sized([]float64{1, 5}).Points("b", data).Sized([]float64{5, 90})).Marks
	if a, b := marks[0].Points, marks[1].Points; a[0].Size >= a[1].Size || a[1].Size != b[0].Size || b[0].Size >= b[1].Size {
		t.Errorf("the points are %v and %v", a, b)
	}
}
