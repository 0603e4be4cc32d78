package gonbutil

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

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
	if known {
		return n
	}
	taken := slices.Collect(maps.Values(s.numbers))
	for slices.Contains(taken, n) {
		n++
	}
	s.numbers[name] = n
	return n
}

// next is the style number of a layer's series of the given name.
func (s *styleTable) next(l *layer, name string) int {
	name = cmp.Or(l.like, name)
	switch {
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

// symbolSize is a diameter, to a tenth of a pixel, that shrinks as a series gets crowded.
func symbolSize(points int) float64 {
	const smallest, largest = 2, 6.5
	const ofOnePoint, lossPerDecade = 11, 2.2
	size := ofOnePoint - lossPerDecade*math.Log10(float64(points))
	return math.Round(10*min(largest, max(smallest, size))) / 10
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
