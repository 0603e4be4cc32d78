package gonbutil

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/twomode-go/twomode/gonbutil/internal/live"
	"github.com/twomode-go/twomode/gonbutil/internal/scene"
	"github.com/twomode-go/twomode/gonbutil/internal/still"
	"github.com/twomode-go/twomode/pkg/safefile"
)

// A Figure is charts side by side.
type Figure struct {
	charts  []*Chart
	columns int
}

// Panels puts charts in rows: of two if there are two or four, else of three.
func Panels(charts ...*Chart) *Figure {
	if len(charts) == 4 {
		return &Figure{charts, 2}
	}
	return &Figure{charts, 3}
}

// Columns sets the number of charts in a row, from 1 to 3.
func (f *Figure) Columns(n int) *Figure { f.columns = n; return f }

// sheet resolves the charts and puts them in rows.
func (f *Figure) sheet() (still.Sheet, error) {
	if len(f.charts) == 0 {
		return nil, errors.New("a figure needs at least one chart")
	}
	columns := max(1, min(f.columns, len(f.charts), 3))
	width, height := []float64{620, 425, 310}[columns-1], []float64{300, 260, 210}[columns-1]
	panels, styles := make([]scene.Panel, len(f.charts)), newStyleTable(f.charts)
	for i, c := range f.charts {
		panel, err := c.resolve(width, height, styles)
		if err != nil {
			return nil, fmt.Errorf("chart %q: %w", c.title, err)
		}
		panels[i] = panel.Thinned(max(c.maxPoints, 1))
	}
	return slices.Collect(slices.Chunk(panels, columns)), nil
}

// Save writes the figure to a file whose name ends in .svg, .pdf or .png.
func (f *Figure) Save(path string) error {
	draw, known := map[string]func(still.Sheet) ([]byte, error){
		".svg": still.Sheet.SVG,
		".pdf": still.Sheet.PDF,
		".png": func(s still.Sheet) ([]byte, error) { return s.PNG(3) },
	}[strings.ToLower(filepath.Ext(path))]
	if !known {
		return fmt.Errorf("cannot save a chart as %q: end the name with .svg, .pdf or .png", path)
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

// Show displays the figure in the notebook. One with no charts shows nothing.
func (f *Figure) Show() {
	if len(f.charts) == 0 {
		return
	}
	sheet := Must(f.sheet())
	description := "Chart: " + strings.Join(Map(f.charts, func(c *Chart) string { return c.title }), "; ")
	picture := Must(sheet.PNG(1.5))
	width, _ := sheet.Size()
	sendScript(description)
	display(&protocol.DisplayData{
		Data: bundle{
			protocol.MIMETextHTML:  Must(live.HTML(sheet, picture, int(width), description)),
			protocol.MIMEImagePNG:  picture,
			protocol.MIMETextPlain: description,
		},
		Metadata: map[string]any{string(protocol.MIMEImagePNG): map[string]int{"width": int(width)}},
	})
}

// scriptMIME marks the output that holds ECharts, for tools that strip it.
const scriptMIME = "application/vnd.twomode.script+json"

// sendScript sends ECharts with a kernel's first figure, and again whenever that
// figure is shown again, since running its cell has cleared the earlier copy.
func sendScript(figure string) {
	if !gonbui.IsNotebook {
		return
	}
	marker := filepath.Join(os.Getenv(protocol.GONB_TMP_DIR_ENV), "twomode-first-figure")
	if first, err := os.ReadFile(marker); err == nil && string(first) != figure {
		return
	}
	display(&protocol.DisplayData{Data: bundle{protocol.MIMETextHTML: live.Script(), scriptMIME: map[string]any{}}})
	_ = os.WriteFile(marker, []byte(figure), 0o600) // without it, the script is only sent more often
}
