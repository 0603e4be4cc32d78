// Package scene is a chart with every decision made: ranges, colors, margins and
// the points that are worth drawing. Packages still and live draw the same Panel,
// which is why their pictures agree.
//
// Lengths are CSS pixels. Positions are in plotted units: on a log axis, the
// decimal logarithm of the value.
package scene

import "image/color"

// A Panel is one pair of axes and what is drawn on them.
type Panel struct {
	Title, Note   string
	X, Y          Axis
	Color         *Axis // the scale of a heat map
	Marks         []Mark
	Tags          []Tag
	Width, Height float64 // of the whole panel, and of its frame
}

// A Tag is a name written beside a point.
type Tag struct {
	Point
	Right, Down float64 // from the point to the text's anchor
	Align       float64 // the share of the text that comes before its anchor: 0, ½ or 1
	Upward      bool
	Boxed       bool // on a pale box, as it lies over the data
}

// Kind is how a Mark is drawn.
type Kind int

// The kinds of mark.
const (
	Dots  Kind = iota // a symbol at each point
	Path              // a line through the points, broken at NaN
	Bars              // boxes in the mark's color
	Cells             // boxes colored by value
	Areas             // filled polygons, each ended by NaN, with its label on its first point
)

// Shape is the symbol of Dots.
type Shape int

// The shapes, and their number.
const (
	Circle Shape = iota
	Square
	Triangle
	Diamond
	NumShapes
)

// Style is the look of a Mark.
type Style struct {
	Color          color.RGBA
	Shape          Shape
	Hollow, Dashed bool
	Size           float64 // a symbol's diameter or a line's width
	Transparency   float64 // of Areas, from 0 to 1
}

// A Mark is a set of points or boxes with one look. Marks of one name share a
// legend entry, and those with no name have none.
type Mark struct {
	Kind Kind
	Name string
	Style
	Silent bool // a helper, such as an error bar: not in the legend, nothing on hover
	Points []Point
	Boxes  []Box
}

// A Point is a position, with the label that hovering shows.
type Point struct {
	X, Y  float64
	Size  float64 // 0 for the mark's size
	Label string
}

// A Box is a bar or a cell of a heat map.
type Box struct {
	X0, Y0, X1, Y1 float64
	Value          float64 // of a cell, on the color axis; of a bar, where its text begins
	Text           string  // printed beside a bar or in a cell
	Label          string  // shown on hover
}

// Overlaps reports whether two boxes share any area.
func (b Box) Overlaps(other Box) bool {
	return b.X0 < other.X1 && other.X0 < b.X1 && b.Y0 < other.Y1 && other.Y0 < b.Y1
}
