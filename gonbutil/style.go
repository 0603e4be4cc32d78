package gonbutil

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/twomode-go/twomode/gonbutil/internal/attribute"
	"github.com/twomode-go/twomode/gonbutil/internal/scene"
)

var fixedColors []string

// FixColors gives the nth name the nth color and symbol in every figure. Other
// series take, in order, those that their figure leaves free. Call it in a
// function that runs before every cell:
//
//	func init_colors() { gonbutil.FixColors("Condmat", "HEP", "randomized") }
func FixColors(names ...string) { fixedColors = names }

// A styleTable hands out the styles of one figure, in which a name keeps its style
// from chart to chart. Style number n has the nth color and the nth shape, each in
// a cycle, so that series differ in print too.
type styleTable struct {
	numbers  map[string]int // by name
	kinds    []string       // the values of the attributes that color Nodes
	previous int            // the number given last in this chart, or -1
	unnamed  int            // how many series of this chart have had no name
}

func newStyleTable(charts []*Chart) *styleTable {
	s := &styleTable{numbers: map[string]int{}}
	for _, c := range charts {
		for _, l := range c.layers {
			s.kinds = append(s.kinds, l.kinds...)
			for n, name := range fixedColors {
				if name == l.name || name == l.like || slices.Contains(l.groups, name) {
					s.numbers[name] = n
				}
			}
		}
	}
	for _, kind := range s.kinds {
		s.number(kind)
	}
	return s
}

func (s *styleTable) startChart() { s.previous, s.unnamed = -1, 0 }

// number is the name's style number: at its first use, the lowest that is free.
func (s *styleTable) number(name string) int {
	n, known := s.numbers[name]
	for taken := slices.Collect(maps.Values(s.numbers)); !known && slices.Contains(taken, n); {
		n++
	}
	s.numbers[name] = n
	return n
}

// next is the style number of a layer's series of the given name.
func (s *styleTable) next(l *layer, name string) int {
	switch name = cmp.Or(l.like, name); {
	case name != "":
		s.previous = s.number(name)
	case l.dots || s.previous < 0:
		s.unnamed++
		s.previous = s.number(fmt.Sprint("\x00", s.unnamed))
	}
	return s.previous
}

// line is the style of a layer's series of the given name, with a line's width.
func (s *styleTable) line(l *layer, name string) scene.Style {
	if l.fixed != nil && l.like == "" {
		return *l.fixed
	}
	style := scene.Style{Color: scene.Faint, Hollow: l.hollow, Dashed: l.dashed || l.fixed != nil, Size: 1.6}
	if l.groups != nil && name == otherGroup {
		return style
	}
	if l.names != nil && s.kinds != nil && !slices.Contains(s.kinds, name) {
		style.Color = scene.Gray
		return style
	}
	n := s.next(l, name)
	style.Color, style.Shape = scene.Palette[n%len(scene.Palette)], scene.Shape(n)%scene.NumShapes
	if round := n / len(scene.Palette); round%2 == 1 { // the colors come round again, paler
		style.Color = scene.Blend(style.Color, scene.Paper, 0.5)
	}
	if l.sizes != nil && n < len(scene.Palette) {
		style.Shape = scene.Circle // sizes compare only within one shape
	}
	return style
}

// symbolSize shrinks as a series gets crowded.
func symbolSize(points int) float64 {
	return math.Round(10*min(6.5, max(2, 11-2.2*math.Log10(float64(points))))) / 10
}

// symbolSizes turns a value given to Sized into a size, on one scale for all the
// layers of a chart. The size is 0, for the usual one, if all values are alike.
func symbolSizes(layers []*layer) func(value float64) float64 {
	logs, axis, points := emptySpan(), scene.Axis{Log: true}, 0
	for _, l := range layers {
		for _, value := range l.sizes {
			logs.see(axis.Plotted(value))
		}
		points += len(l.sizes)
	}
	if !(logs.high > logs.low) {
		return func(float64) float64 { return 0 }
	}
	usual := symbolSize(points)
	least, largest := max(1.5, 0.6*usual), min(14, 2+3*usual)
	return func(value float64) float64 {
		share := (axis.Plotted(value) - logs.low) / (logs.high - logs.low)
		if math.IsNaN(share) {
			return least
		}
		return least + (largest-least)*share*share
	}
}

const (
	maxGroups  = 22
	otherGroup = "other"
)

// A group is the points of a layer that make one series.
type group struct {
	name    string
	members []int
}

// split lists a layer's groups: bars in order of first appearance, and points by
// name, so that their colors do not depend on their order. Too many are listed by
// size. "other" comes first, and so lies under the rest.
func (l *layer) split() []group {
	if l.groups == nil {
		all := make([]int, l.data.Len())
		for i := range all {
			all[i] = i
		}
		return []group{{l.name, all}}
	}
	var groups []group
	place := map[string]int{}
	for i, name := range l.groups {
		name = cmp.Or(name, l.name)
		if _, seen := place[name]; !seen {
			place[name], groups = len(groups), append(groups, group{name: name})
		}
		groups[place[name]].members = append(groups[place[name]].members, i)
	}
	if l.bars {
		return groups
	}
	slices.SortFunc(groups, func(a, b group) int {
		if (a.name == otherGroup) != (b.name == otherGroup) {
			return map[bool]int{true: -1, false: 1}[a.name == otherGroup]
		}
		return attribute.Compare(a.name, b.name)
	})
	if len(groups) <= maxGroups {
		return groups
	}
	slices.SortStableFunc(groups, func(a, b group) int { return len(b.members) - len(a.members) })
	other := group{name: otherGroup}
	for _, small := range groups[maxGroups:] {
		other.members = append(other.members, small.members...)
	}
	return append([]group{other}, groups[:maxGroups]...)
}
