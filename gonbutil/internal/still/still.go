// Package still draws panels with gonum/plot, as PNG, SVG or PDF.
package still

import (
	"bytes"
	"image"
	"image/color"
	"image/png"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/twomode-go/twomode/gonbutil/internal/scene"
)

// A Sheet is rows of panels on paper.
type Sheet struct {
	Rows  [][]scene.Panel
	Scale float64 // points to a CSS pixel
}

// Size is the sheet's width and height in points.
func (s Sheet) Size() (width, height vg.Length) {
	width, height = s.pixels()
	return width * vg.Length(s.Scale), height * vg.Length(s.Scale)
}

func (s Sheet) pixels() (width, height vg.Length) {
	for _, row := range s.Rows {
		width = max(width, vg.Length(row[0].Width*float64(len(row))))
		height += vg.Length(scene.Arrange(row)[0].Height)
	}
	return width, height
}

func (s Sheet) draw(canvas vg.Canvas) {
	width, top := s.pixels()
	canvas.Scale(s.Scale, s.Scale)
	page := draw.NewCanvas(canvas, width, top)
	page.SetColor(scene.Paper)
	page.Fill(page.Path())
	for _, row := range s.Rows {
		layouts := scene.Arrange(row)
		for i, panel := range row {
			corner := vg.Point{X: vg.Length(float64(i) * panel.Width), Y: top}
			painter{panel, layouts[i], page, corner}.paint()
		}
		top -= vg.Length(layouts[0].Height)
	}
}

// SVG draws the sheet with its text as text, which a drawing program can edit.
func (s Sheet) SVG() ([]byte, error) {
	canvas := vgsvg.New(s.Size())
	s.draw(canvas)
	var file bytes.Buffer
	_, err := canvas.WriteTo(&file)
	const family = `style="font-family:DejaVu Sans`
	return bytes.ReplaceAll(file.Bytes(), []byte(family), []byte(family+",Verdana,sans-serif")), err
}

// PDF draws the sheet with its text as outlines.
func (s Sheet) PDF() ([]byte, error) {
	canvas := vgpdf.New(s.Size())
	s.draw(outliner{straightAlpha{canvas}})
	var file bytes.Buffer
	_, err := canvas.WriteTo(&file)
	return file.Bytes(), err
}

// A straightAlpha is a PDF canvas that keeps the hue of translucent colors. gonum/plot
// writes their channels multiplied by alpha, which turns white into gray.
type straightAlpha struct{ vg.Canvas }

func (s straightAlpha) SetColor(ink color.Color) {
	if straight, ok := ink.(color.NRGBA); ok {
		ink = color.RGBA(straight)
	}
	s.Canvas.SetColor(ink)
}

// PNG draws the sheet with zoom pixels to a CSS pixel.
func (s Sheet) PNG(zoom float64) ([]byte, error) {
	s.Scale = 1
	canvas := vgimg.NewWith(vgimg.UseWH(s.Size()), vgimg.UseDPI(int(72*zoom)))
	s.draw(outliner{canvas})
	var file bytes.Buffer
	err := png.Encode(&file, indexed(canvas.Image().(*image.RGBA), s.palette()))
	return file.Bytes(), err
}

// palette lists the sheet's colors and a few tints of each for smooth edges. A
// picture in so few colors takes a quarter of the bytes.
func (s Sheet) palette() color.Palette {
	const tints, heats = 4, 48
	palette := color.Palette{scene.Paper, scene.Grid}
	seen := map[color.RGBA]bool{}
	add := func(c color.RGBA) {
		if !seen[c] && len(palette) < 256 {
			seen[c] = true
			palette = append(palette, c)
		}
	}
	addTints := func(c color.RGBA, n int) {
		for i := range n {
			add(scene.Blend(c, scene.Paper, float64(i)/float64(n)))
		}
	}
	addTints(scene.Ink, tints+2)
	for _, row := range s.Rows {
		for _, panel := range row {
			for i := 0; panel.Color != nil && i <= heats; i++ {
				add(scene.Heat(float64(i) / heats))
			}
			for _, mark := range panel.Marks {
				addTints(mark.Color, tints)
			}
		}
	}
	return palette
}

func indexed(picture *image.RGBA, palette color.Palette) *image.Paletted {
	result := image.NewPaletted(picture.Rect, palette)
	nearest := map[[4]byte]uint8{}
	for i := range result.Pix {
		pixel := [4]byte(picture.Pix[4*i:])
		if pixel == [4]byte{255, 255, 255, 255} {
			continue // Paper is color 0
		}
		index, known := nearest[pixel]
		if !known {
			index = uint8(palette.Index(color.RGBA{pixel[0], pixel[1], pixel[2], 255}))
			nearest[pixel] = index
		}
		result.Pix[i] = index
	}
	return result
}
