package still

import (
	"cmp"
	"math"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/twomode-go/twomode/gonbutil/internal/scene"
)

func (p painter) mark(mark scene.Mark) {
	switch mark.Kind {
	case scene.Dots:
		for _, point := range mark.Points {
			p.symbol(mark.Style, p.at(p.x(point.X), p.y(point.Y)), cmp.Or(point.Size, mark.Size))
		}
	case scene.Path:
		l := p.layout
		frame := p.page
		frame.Rectangle = vg.Rectangle{Min: p.at(l.Left, l.Bottom), Max: p.at(l.Right, l.Top)}
		for _, piece := range scene.Pieces(mark.Points) {
			frame.StrokeLines(stroke(mark.Style), frame.ClipLinesXY(p.places(piece))...)
		}
	case scene.Areas:
		for _, polygon := range scene.Pieces(mark.Points) {
			p.page.FillPolygon(translucent(mark.Color, mark.Transparency), p.places(polygon))
		}
	case scene.Bars:
		for _, box := range mark.Boxes {
			p.fill(mark.Color, p.x(box.X0), p.y(box.Y0), p.x(box.X1), p.y(box.Y1))
			p.write(smallText, p.x(box.Value)+4, p.y((box.Y0+box.Y1)/2), box.Text)
		}
	case scene.Cells:
		const overlap = 0.3 // hides the seams between neighbors
		for _, box := range mark.Boxes {
			share := p.Color.Share(box.Value)
			left, right, bottom, top := p.x(box.X0), p.x(box.X1), p.y(box.Y0), p.y(box.Y1)
			p.fill(scene.Heat(share), left-overlap, bottom+overlap, right+overlap, top-overlap)
			style := smallText.aligned(text.XCenter)
			style.color = scene.InkOn(share)
			p.write(style, (left+right)/2, (bottom+top)/2, box.Text)
		}
	}
}

func (p painter) places(points []scene.Point) []vg.Point {
	places := make([]vg.Point, len(points))
	for i, point := range points {
		places[i] = p.at(p.x(point.X), p.y(point.Y))
	}
	return places
}

// key draws the mark's sample in a legend entry.
func (p painter) key(mark scene.Mark, x, y float64) {
	switch mark.Kind {
	case scene.Dots:
		p.symbol(mark.Style, p.at(x+scene.KeyWidth/2, y), 8)
	case scene.Path:
		p.page.StrokeLines(stroke(mark.Style), []vg.Point{p.at(x, y), p.at(x+scene.KeyWidth, y)})
	default:
		p.fill(mark.Color, x, y-5, x+scene.KeyWidth, y+5)
	}
}

func stroke(style scene.Style) draw.LineStyle {
	line := draw.LineStyle{Color: style.Color, Width: vg.Length(style.Size)}
	if style.Dashed {
		line.Dashes = []vg.Length{5, 3}
	}
	return line
}

// corners are those of each shape around the origin, for a diameter of 2.
var corners = [scene.NumShapes][]vg.Point{
	scene.Square:   {{X: -0.9, Y: -0.9}, {X: 0.9, Y: -0.9}, {X: 0.9, Y: 0.9}, {X: -0.9, Y: 0.9}},
	scene.Triangle: {{X: -1.1, Y: -0.9}, {X: 1.1, Y: -0.9}, {Y: 1.1}},
	scene.Diamond:  {{X: -1.2}, {Y: -1.2}, {X: 1.2}, {Y: 1.2}},
}

func (p painter) symbol(style scene.Style, center vg.Point, diameter float64) {
	radius := vg.Length(diameter / 2)
	var path vg.Path
	if style.Shape == scene.Circle {
		path.Move(center.Add(vg.Point{X: radius}))
		path.Arc(center, radius, 0, 2*math.Pi)
	} else {
		path.Move(center.Add(corners[style.Shape][0].Scale(radius)))
		for _, corner := range corners[style.Shape][1:] {
			path.Line(center.Add(corner.Scale(radius)))
		}
	}
	path.Close()
	if style.Hollow {
		p.page.SetLineStyle(draw.LineStyle{Color: style.Color, Width: 1.1})
		p.page.Stroke(path)
		return
	}
	p.page.SetColor(style.Color)
	p.page.Fill(path)
}
