package still

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/twomode-go/twomode/gonbutil/internal/scene"
)

// A painter draws one panel, whose upper left corner is given, on a page.
type painter struct {
	scene.Panel
	layout scene.Layout
	page   draw.Canvas
	corner vg.Point
}

// at converts from the layout's coordinates, in which y grows downward.
func (p painter) at(x, y float64) vg.Point {
	return vg.Point{X: p.corner.X + vg.Length(x), Y: p.corner.Y - vg.Length(y)}
}

func (p painter) x(plotted float64) float64 {
	return p.layout.Left + p.X.Share(plotted)*(p.layout.Right-p.layout.Left)
}

func (p painter) y(plotted float64) float64 { return p.height(p.Y, plotted) }

func (p painter) height(axis scene.Axis, plotted float64) float64 {
	return p.layout.Bottom - axis.Share(plotted)*(p.layout.Bottom-p.layout.Top)
}

// A textStyle is a way to write text, centered on its height.
type textStyle struct {
	size   float64
	color  color.Color
	align  text.XAlignment
	upward bool
}

var (
	titleText = textStyle{size: scene.TitleSize, color: scene.Ink}
	nameText  = textStyle{size: scene.NameSize, color: scene.Ink, align: text.XCenter}
	labelText = textStyle{size: scene.LabelSize, color: scene.Ink}
	smallText = textStyle{size: scene.SmallSize, color: scene.Ink}
	noteText  = textStyle{size: scene.SmallSize, color: scene.Gray}
)

func (s textStyle) aligned(align text.XAlignment) textStyle { s.align = align; return s }

func (s textStyle) turned() textStyle { s.upward = true; return s }

// letterMiddle is the alignment that puts the middle of DejaVu's small letters on a point.
const letterMiddle = -0.37

func (p painter) write(how textStyle, x, y float64, words string) {
	style := text.Style{
		Color: how.color, Font: scene.Font(how.size), XAlign: how.align, YAlign: letterMiddle,
		Handler: text.Plain{Fonts: scene.Fonts()},
	}
	if how.upward {
		style.Rotation = math.Pi / 2
	}
	p.page.FillText(style, p.at(x, y), words)
}

func (p painter) rule(ink color.Color, x0, y0, x1, y1 float64) {
	p.page.StrokeLines(draw.LineStyle{Color: ink, Width: 0.8}, []vg.Point{p.at(x0, y0), p.at(x1, y1)})
}

func (p painter) fill(ink color.Color, x0, y0, x1, y1 float64) {
	p.page.FillPolygon(ink, []vg.Point{p.at(x0, y0), p.at(x1, y0), p.at(x1, y1), p.at(x0, y1)})
}

func (p painter) paint() {
	for i, line := range p.layout.Title {
		p.write(titleText, scene.Margin, scene.Margin+(float64(i)+0.4)*scene.LineHeight, line)
	}
	for i, line := range p.layout.Note {
		y := p.layout.Height - scene.Margin/2 - (float64(len(p.layout.Note)-i)-0.5)*scene.NoteHeight
		p.write(noteText, scene.Margin, y, line)
	}
	for _, entry := range p.layout.Legend {
		for _, mark := range entry.Marks {
			p.key(mark, entry.X, entry.Y)
		}
		p.write(labelText, entry.X+scene.KeyWidth+scene.KeyGap, entry.Y, entry.Label)
	}
	if !p.X.Hidden {
		p.xAxis()
		p.yAxis()
	}
	if p.Color != nil {
		p.colorBar()
	}
	for _, mark := range p.Marks {
		p.mark(mark)
	}
	for _, tag := range p.Tags {
		p.tag(tag)
	}
}

func (p painter) tag(tag scene.Tag) {
	x, y := p.x(tag.X)+tag.Right, p.y(tag.Y)+tag.Down
	if tag.Boxed {
		const halfHeight = scene.SmallSize/2 + 0.5
		width := scene.TextWidth(tag.Label, scene.SmallSize)
		left := x - tag.Align*width
		p.fill(translucent(scene.Paper, 0.25), left-1, y-halfHeight, left+width+1, y+halfHeight)
	}
	style := smallText.aligned(text.XAlignment(-tag.Align))
	style.upward = tag.Upward
	p.write(style, x, y, tag.Label)
}

func translucent(ink color.RGBA, transparency float64) color.Color {
	return color.NRGBA{ink.R, ink.G, ink.B, uint8(255 * (1 - transparency))}
}

func tickLength(tick scene.Tick) float64 {
	if tick.Label == "" {
		return 2.5
	}
	return 5
}

func (p painter) xAxis() {
	l := p.layout
	for _, tick := range p.X.Ticks() {
		x := p.x(tick.At)
		if tick.Label != "" && p.X.Categories == nil {
			p.rule(scene.Grid, x, l.Top, x, l.Bottom)
		}
		p.rule(scene.Ink, x, l.Bottom, x, l.Bottom+tickLength(tick))
		if l.TurnLabels {
			p.write(labelText.aligned(text.XRight).turned(), x, l.Bottom+8, tick.Label)
		} else {
			p.write(labelText.aligned(text.XCenter), x, l.Bottom+13, tick.Label)
		}
	}
	p.rule(scene.Ink, l.Left, l.Bottom, l.Right, l.Bottom)
	p.write(nameText, (l.Left+l.Right)/2, l.Bottom+l.LabelHeight+scene.LineHeight*0.7, p.X.Name)
}

func (p painter) yAxis() {
	l := p.layout
	for _, tick := range p.Y.Ticks() {
		y := p.y(tick.At)
		if tick.Label != "" && p.Y.Categories == nil && tick.At > p.Y.Min {
			p.rule(scene.Grid, l.Left, y, l.Right, y)
		}
		p.rule(scene.Ink, l.Left, y, l.Left-tickLength(tick), y)
		p.write(labelText.aligned(text.XRight), l.Left-8, y, tick.Label)
	}
	p.rule(scene.Ink, l.Left, l.Top, l.Left, l.Bottom)
	p.write(nameText.turned(), scene.Margin+scene.NameSize/2, (l.Top+l.Bottom)/2, p.Y.Name)
}

func (p painter) colorBar() {
	const steps = 48
	l := p.layout
	left, right := l.Right+scene.RampGap, l.Right+scene.RampGap+scene.RampWidth
	for i := range steps {
		p.fill(scene.Heat((float64(i)+0.5)/steps), left, l.Top, right, l.Bottom-float64(i)/steps*(l.Bottom-l.Top))
	}
	for _, tick := range p.Color.Ticks() {
		y := p.height(*p.Color, tick.At)
		p.rule(scene.Ink, right, y, right+tickLength(tick)*0.7, y)
		p.write(labelText, right+6, y, tick.Label)
	}
	p.write(nameText.turned(), p.Width-scene.Margin-scene.NameSize/2, (l.Top+l.Bottom)/2, p.Color.Name)
}
