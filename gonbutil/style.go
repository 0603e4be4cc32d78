package gonbutil

import (
	"cmp"
	"math"
	"slices"

	"github.com/twomode-go/twomode/gonbutil/internal/scene"
)

var fixedColors []string

// FixColors gives each name a color and a symbol of its own in every chart. Call
// it in a function that runs before every cell:
//
//	func init_colors() { gonbutil.FixColors("Condmat", "HEP", "randomized") }
func FixColors(names ...string) { fixedColors = names }

// A stylist hands out the styles of one chart. Style number n has the nth color
// and the nth shape, each in a cycle, so that series differ in print too.
type stylist struct {
	names    []string // by style number
	previous int      // the number given last, or -1
	kinds    []string // if any, the only names that get a color
}

func newStylist(kinds []string) *stylist {
	s := &stylist{names: slices.Clone(fixedColors), previous: -1, kinds: kinds}
	for _, kind := range kinds {
		s.number(&layer{}, kind)
	}
	return s
}

func (s *stylist) number(l *layer, name string) int {
	name = cmp.Or(l.like, name)
	n := slices.Index(s.names, name)
	switch {
	case name == "" && !l.dots && s.previous >= 0:
		n = s.previous
	case name == "" || n < 0:
		n, s.names = len(s.names), append(s.names, name)
	}
	s.previous = n
	return n
}

// line is the style of a layer's series of the given name, with a line's width.
func (s *stylist) line(l *layer, name string) scene.Style {
	if l.fixed != nil && l.like == "" {
		return *l.fixed
	}
	style := scene.Style{Color: scene.Faint, Hollow: l.hollow, Dashed: l.dashed || l.fixed != nil, Size: 1.6}
	if l.groups != nil && name == otherGroup {
		return style
	}
	if s.kinds != nil && !slices.Contains(s.kinds, name) {
		style.Color = scene.Gray
		return style
	}
	n := s.number(l, name)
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

// symbolSizes gives the size of each point of a layer, or 0 if all are alike.
func symbolSizes(l *layer) func(i int) float64 {
	logs, axis := emptySpan(), scene.Axis{Log: true}
	for _, value := range l.sizes {
		logs.see(axis.Plotted(value))
	}
	if !(logs.high > logs.low) {
		return func(int) float64 { return 0 }
	}
	usual := symbolSize(len(l.sizes))
	least, largest := max(1.5, 0.6*usual), min(14, 2+3*usual)
	return func(i int) float64 {
		share := (axis.Plotted(l.sizes[i]) - logs.low) / (logs.high - logs.low)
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

// split lists a layer's groups in order of first appearance, but for "other",
// which comes first so that it lies under the rest.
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
	if len(groups) <= maxGroups || l.bars {
		return groups
	}
	slices.SortStableFunc(groups, func(a, b group) int { return len(b.members) - len(a.members) })
	other := group{name: otherGroup}
	for _, small := range groups[maxGroups:] {
		other.members = append(other.members, small.members...)
	}
	return append([]group{other}, groups[:maxGroups]...)
}
