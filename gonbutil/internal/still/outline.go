package still

import (
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// An outliner draws text as filled shapes. gonum/plot's PDF text is limited to
// Windows-1252, which has no Greek, and its bitmap text blurs when turned.
type outliner struct{ vg.Canvas }

func (o outliner) FillString(face font.Face, at vg.Point, text string) {
	var buffer sfnt.Buffer
	var path vg.Path
	em := fixed.Int26_6(face.Face.UnitsPerEm())
	scale := face.Font.Size / vg.Length(em)
	for i, r := range text {
		glyph, _ := face.Face.GlyphIndex(&buffer, r) // a rune that the font lacks is glyph 0, a box
		segments, _ := face.Face.LoadGlyph(&buffer, glyph, em, nil)
		end := i + len(string(r))
		left := at.X + face.Width(text[:min(end, len(text))]) - face.Width(string(r))
		place := func(p fixed.Point26_6) vg.Point {
			return vg.Point{X: left + vg.Length(p.X)*scale, Y: at.Y - vg.Length(p.Y)*scale}
		}
		var pen vg.Point
		for _, segment := range segments {
			a, b := place(segment.Args[0]), place(segment.Args[1])
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(a)
				pen = a
			case sfnt.SegmentOpLineTo:
				path.Line(a)
				pen = a
			default: // TrueType has only quadratic curves, and PDF only cubic ones
				path.CubeTo(pen.Add(a.Sub(pen).Scale(2.0/3)), b.Add(a.Sub(b).Scale(2.0/3)), b)
				pen = b
			}
		}
	}
	if len(path) > 0 {
		o.Fill(path)
	}
}
