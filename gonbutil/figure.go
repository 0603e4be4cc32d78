package gonbutil

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
	"gonum.org/v1/plot/vg"

	"github.com/twomode-go/twomode/gonbutil/internal/live"
	"github.com/twomode-go/twomode/gonbutil/internal/scene"
	"github.com/twomode-go/twomode/gonbutil/internal/still"
	"github.com/twomode-go/twomode/pkg/safefile"
)

// A Figure is charts side by side.
type Figure struct {
	charts      []*Chart
	columns     int
	width, text float64 // as given to Size
}

// Panels puts charts in rows: of two if there are two or four, else of three.
func Panels(charts ...*Chart) *Figure {
	if len(charts) == 4 {
		return &Figure{charts: charts, columns: 2}
	}
	return &Figure{charts: charts, columns: 3}
}

// Columns sets the number of charts in a row, from 1 to 3.
func (f *Figure) Columns(n int) *Figure { f.columns = n; return f }

// Size sets the figure's width on paper, in centimeters, and the size of its smallest
// text, in points: Size(8.6, 7) suits a journal's column. A width of 0 follows from the
// text. Text of size 0 is 7 points if there is a width, and otherwise 10.
func (f *Figure) Size(width, text float64) *Figure { f.width, f.text = width, text; return f }

// Widths of a panel, in CSS pixels.
const (
	leastWidth = 160 // leaves a frame as wide as the labels beside it
	phoneWidth = 340 // fits a screen of 390 with its margins
	pageWidth  = 930 // that of a notebook
	mostWidth  = 8000
)

// The width of a panel, and the height of its frame, in rows of one, two and three.
var (
	panelWidths  = []float64{620, 425, 310}
	frameHeights = []float64{300, 260, 210}
)

// The measures of a printed figure.
const (
	journalText = 7   // the usual size of its text, in points
	printAspect = 0.6 // the height of a frame over the width of its panel
	printDPI    = 600
)

// The pixels of a PNG to a CSS pixel.
const (
	stillZoom = 1.5 // in a page or a cell
	savedZoom = 3   // in a file, if the figure has no width on paper
)

// sheet resolves the charts and puts them in rows.
func (f *Figure) sheet() (still.Sheet, error) {
	if len(f.charts) == 0 {
		return still.Sheet{}, errors.New("a figure needs at least one chart")
	}
	columns := max(1, min(f.columns, len(f.charts), len(panelWidths)))
	width, height := panelWidths[columns-1], frameHeights[columns-1]
	scale := cmp.Or(f.text, scene.SmallSize) / scene.SmallSize
	switch first := f.charts[0]; {
	case f.width != 0:
		scale = cmp.Or(f.text, journalText) / scene.SmallSize
		width = f.width * vg.Centimeter.Points() / scale / float64(columns)
		height = printAspect * width
	case len(f.charts) == 1 && first.diagram != nil:
		width = first.diagram.naturalWidth()
	case len(f.charts) == 1 && first.wide:
		width = pageWidth
	}
	if !(scale > 0 && width >= leastWidth && width <= mostWidth) {
		const message = "a figure of %v cm cannot have text of %v points: " +
			"a chart is %d to %d times as wide as its text is high"
		return still.Sheet{}, fmt.Errorf(message, f.width, scale*scene.SmallSize,
			leastWidth/scene.SmallSize, mostWidth/scene.SmallSize)
	}
	panels, err := f.panels(width, height)
	return still.Sheet{Rows: slices.Collect(slices.Chunk(panels, columns)), Scale: scale}, err
}

func (f *Figure) panels(width, height float64) ([]scene.Panel, error) {
	panels, styles := make([]scene.Panel, len(f.charts)), newStyleTable(f.charts)
	for i, c := range f.charts {
		panel, err := c.resolve(width, height, styles)
		if err != nil {
			return nil, fmt.Errorf("chart %q: %w", c.title, err)
		}
		panels[i] = panel.Thinned(max(c.maxPoints, 1))
	}
	return panels, nil
}

// Save writes the figure to a file whose name ends in .svg, .pdf, .png or .html.
func (f *Figure) Save(path string) error {
	draw, known := map[string]func(still.Sheet) ([]byte, error){
		".svg":  still.Sheet.SVG,
		".pdf":  still.Sheet.PDF,
		".png":  func(s still.Sheet) ([]byte, error) { return s.PNG(f.printZoom(s)) },
		".html": f.page,
	}[strings.ToLower(filepath.Ext(path))]
	if !known {
		return fmt.Errorf("cannot save a chart as %q: end the name with .svg, .pdf, .png or .html", path)
	}
	sheet, err := f.sheet()
	if err != nil {
		return err
	}
	file, err := draw(sheet)
	if err != nil {
		return err
	}
	return safefile.Write(path, func(w io.Writer) error {
		_, err := w.Write(file)
		return err
	})
}

// printZoom is the pixels of a saved PNG to a CSS pixel.
func (f *Figure) printZoom(s still.Sheet) float64 {
	if f.width == 0 {
		return savedZoom
	}
	return printDPI / vg.Inch.Points() * s.Scale
}

// page is the figure as a web page of its own.
func (f *Figure) page(sheet still.Sheet) ([]byte, error) {
	output, err := f.outputOf(sheet)
	return []byte(live.Page(f.description(), output.HTML)), err
}

func (f *Figure) description() string {
	return "Chart: " + strings.Join(Map(f.charts, func(c *Chart) string { return c.title }), "; ")
}

// Output draws the figure, for a page or a cell.
func (f *Figure) Output() (Output, error) {
	sheet, err := f.sheet()
	if err != nil {
		return Output{}, err
	}
	return f.outputOf(sheet)
}

func (f *Figure) outputOf(sheet still.Sheet) (Output, error) {
	sheet.Scale = 1
	var narrow []scene.Panel
	if sheet.Rows[0][0].Width > phoneWidth {
		narrow, _ = f.panels(phoneWidth, frameHeights[2]) // without them, a phone scrolls sideways
	}
	picture, err := sheet.PNG(stillZoom)
	if err != nil {
		return Output{}, err
	}
	width, _ := sheet.Size()
	html, err := live.HTML(sheet.Rows, narrow, picture, int(width), f.description())
	return Output{HTML: html, Text: f.description(), PNG: picture, Width: int(width)}, err
}

// Show displays the figure in the notebook. One with no charts shows nothing.
func (f *Figure) Show() {
	if len(f.charts) > 0 {
		Must(f.Output()).Show()
	}
}

// An Output is a figure or a table in each of the forms that a notebook or a page may show.
type Output struct {
	HTML, Text string
	PNG        []byte // a figure's still
	Width      int    // of the still, in CSS pixels
}

// Show displays the output in the notebook.
func (o Output) Show() {
	shown := &protocol.DisplayData{Data: bundle{protocol.MIMETextHTML: o.HTML, protocol.MIMETextPlain: o.Text}}
	if o.PNG != nil {
		sendScript()
		shown.Data[protocol.MIMEImagePNG] = o.PNG
		shown.Metadata = map[string]any{string(protocol.MIMEImagePNG): map[string]int{"width": o.Width}}
	}
	display(shown)
}

// scriptMIME marks the output that holds ECharts, for tools that strip it.
const scriptMIME = "application/vnd.twomode.script+json"

// sendScript sends ECharts before a cell's first figure. The kernel keeps one copy for the notebook.
var sendScript = sync.OnceFunc(func() {
	if gonbui.IsNotebook {
		script := bundle{protocol.MIMETextHTML: live.Script(), scriptMIME: map[string]any{}}
		display(&protocol.DisplayData{Data: script})
	}
})
