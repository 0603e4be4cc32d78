package gonbutil

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/janpfeifer/gonb/gonbui/protocol"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/plotter"
	"pgregory.net/rapid"

	"github.com/twomode-go/twomode/gonbutil/internal/live"
	"github.com/twomode-go/twomode/gonbutil/internal/scene"
)

func panelOf(t *testing.T, c *Chart) scene.Panel {
	t.Helper()
	sheet, err := Panels(c).sheet()
	if err != nil {
		t.Fatal(err)
	}
	return sheet.Rows[0][0]
}

// failure is the message with which f ends the cell, or "".
func failure(f func()) (message string) {
	defer func() {
		if err := recover(); err != nil {
			message = fmt.Sprint(err)
		}
	}()
	f()
	return ""
}

func TestZeroOnALogAxisIsCountedAndHidesNothing(t *testing.T) {
	p := panelOf(t, LogLog("", "", "").Points("", XY([]float64{0, 1, 10, 100, 5}, []float64{1, 1, 0.1, 0.01, math.NaN()})))
	if len(p.Marks[0].Points) != 3 || !strings.HasSuffix(p.Note, ": 1.") || p.X.Min < -0.1 || p.X.Max > 2.1 {
		t.Errorf("points %v, note %q, axis %v", p.Marks[0].Points, p.Note, p.X)
	}
}

func TestDensityCountsWhatItLeavesOut(t *testing.T) {
	if p := panelOf(t, LogLog("", "", "").Density("", Ranked([]int{0, 0, 3}))); !strings.HasSuffix(p.Note, ": 2.") {
		t.Errorf("the note is %q", p.Note)
	}
}

func TestAMillionPointsStaySmallAndKeepTheirOutlier(t *testing.T) {
	xs, ys := draws(1e6, 1, (*rand.Rand).NormFloat64), draws(1e6, 2, (*rand.Rand).NormFloat64)
	ys[654_321] = 9
	for name, c := range map[string]*Chart{
		"points":  Plot("", "", "").Points("", XY(xs, ys)),
		"line":    Plot("", "", "").Line("", Ranked(ys)),
		"density": Plot("", "", "").Density("", XY(xs, ys)),
	} {
		if size := len(shown(t, c.Show)[0].Data[protocol.MIMETextHTML].(string)); size > 250_000 {
			t.Errorf("%s: %d bytes", name, size)
		}
		mark := panelOf(t, c).Marks[0]
		if !slices.ContainsFunc(mark.Points, func(p scene.Point) bool { return p.Y == 9 }) && !slices.ContainsFunc(mark.Boxes, func(b scene.Box) bool { return b.Y1 > 8.9 }) {
			t.Errorf("%s: the outlier is gone", name)
		}
	}
}

func TestDensityCountsEveryPointInBinsOfWholeNumbers(t *testing.T) {
	var points plotter.XYZs
	for k := 1.0; k <= 500; k++ {
		points = append(points, plotter.XYZ{X: k, Y: k, Z: 2})
	}
	p := panelOf(t, LogLog("", "", "").Density("", points))
	total, edge := 0.0, 0.5
	for _, cell := range p.Marks[0].Boxes {
		low, high, count := p.X.Value(cell.X0), p.X.Value(cell.X1), p.Color.Value(cell.Value)
		if math.Abs(low-edge) > 1e-6 || math.Abs(count-2*(high-low)) > 1e-6 {
			t.Errorf("after %v comes %v to %v, with %v", edge, low, high, count)
		}
		total, edge = total+count, high
	}
	if math.Abs(total-1000) > 1e-6 {
		t.Errorf("the cells add up to %v", total)
	}
}

// decades is a grid of 3×2 cells centered on powers of ten, whose values are column × row.
type decades struct{}

func (decades) Dims() (columns, rows int) { return 3, 2 }
func (decades) X(column int) float64      { return math.Pow10(column) }
func (decades) Y(row int) float64         { return math.Pow10(row) }
func (decades) Z(column, row int) float64 { return float64(column * row) }

func TestHeatCentersItsCellsAndLeavesZeroBlankInLogColor(t *testing.T) {
	cells := panelOf(t, LogLog("", "", "").Heat("", decades{}).LogColor().YRange(1, 10)).Marks[0].Boxes
	if len(cells) != 2 || cells[1].X0 != 1.5 || cells[1].X1 != 2.5 || cells[1].Y0 != 0.5 || cells[1].Y1 != 1 || cells[1].Value != math.Log10(2) {
		t.Errorf("the cells are %+v", cells)
	}
}

func TestMatrixHasItsFirstRowOnTop(t *testing.T) {
	p := panelOf(t, Matrix("", []string{"a", "b"}, []string{"x"}, mat.NewDense(2, 1, []float64{1, 2})))
	if top := p.Marks[0].Boxes[1]; top.Y0 != 0.5 || top.Label != "a\nx\n1" {
		t.Errorf("the upper cell is %+v", top)
	}
}

func TestBarsStartAtZeroOrBelowTheLeast(t *testing.T) {
	bars := func() *Chart {
		return Bars("", "", []float64{3, 40}, func(v float64) (string, string, float64) { return fmt.Sprint(v), "", v })
	}
	if box := panelOf(t, bars()).Marks[0].Boxes[0]; box.X0 != 0 || box.X1 != 3 || box.Y0 < 0.5 {
		t.Errorf("linear: %+v", box)
	}
	if box := panelOf(t, bars().LogX()).Marks[0].Boxes[0]; box.X0 != 0 || box.X1 != math.Log10(3) {
		t.Errorf("logarithmic: %+v", box)
	}
}

func TestGuides(t *testing.T) {
	p := panelOf(t, LogLog("", "", "").Points("", XY([]int{1, 10, 100}, []float64{1, 0.1, 0.01})).Slope("", -2.5).HLine("", 1000))
	line := p.Marks[1].Points
	if slope := (line[1].Y - line[0].Y) / (line[1].X - line[0].X); math.Abs(slope+2.5) > 1e-9 || p.Y.Max < 3 {
		t.Errorf("slope %v, axis %v", slope, p.Y)
	}
	if p := panelOf(t, Plot("", "", "").Curve("", math.Sqrt).XRange(0, 100)); p.Y.Min > 0 || p.Y.Max < 10 || p.Y.Max > 11 {
		t.Errorf("the axis of a lone curve is %v", p.Y)
	}
}

func TestColorsFollowNames(t *testing.T) {
	FixColors("a", "b")
	defer FixColors()
	data := Ranked([]int{1, 2})
	marks := panelOf(t, Plot("", "", "").Points("c", data).Points("b", data).Line("", data).Points("d", data).Like("a")).Marks
	for i, want := range []int{2, 1, 1, 0} {
		if marks[i].Color != scene.Palette[want] {
			t.Errorf("series %d has color %v, not number %d", i, marks[i].Color, want)
		}
	}
}

func TestAFigureSharesColorsAndUsesThoseThatAreFree(t *testing.T) {
	FixColors("absent", "fixed")
	defer FixColors()
	data := Ranked([]int{1, 2})
	row := Must(Panels(
		Plot("", "", "").Points("", data).Grouped([]string{"b", "a"}),
		Plot("", "", "").Points("b", data).Points("c", data).Points("fixed", data),
	).sheet()).Rows[0]
	got := Map(slices.Concat(row[0].Marks, row[1].Marks), func(m scene.Mark) string {
		return fmt.Sprint(m.Name, slices.Index(scene.Palette, m.Color))
	})
	if want := []string{"a0", "b2", "b2", "c3", "fixed1"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLongTextStaysInItsPanel(t *testing.T) {
	p := panelOf(t, Bars(strings.Repeat("W", 200), "", []float64{0.000999}, func(v float64) (string, string, float64) { return "a", "", v }).XRange(0, 0.001))
	l, bar := scene.Arrange([]scene.Panel{p})[0], p.Marks[0].Boxes[0]
	value := l.Left + p.X.Share(bar.Value)*(l.Right-l.Left) + scene.TextWidth(bar.Text, scene.SmallSize)
	if title := scene.TextWidth(l.Title[0], scene.TitleSize); max(title, value) > p.Width-scene.Margin/2 {
		t.Errorf("the title ends at %v and the value at %v, of %v", title, value, p.Width)
	}
}

func TestSmallGroupsBecomeOther(t *testing.T) {
	groups := []string{"99"}
	for i := range 100 {
		groups = append(groups, fmt.Sprint(i))
	}
	marks := panelOf(t, Plot("", "", "").Points("", Ranked(make([]int, len(groups)))).Grouped(groups)).Marks
	if len(marks) != maxGroups+1 || marks[0].Name != "other" || len(marks[0].Points) != 100-maxGroups || marks[1].Name != "99" {
		t.Errorf("%d series, from %q and %q", len(marks), marks[0].Name, marks[1].Name)
	}
}

func TestMisuseIsNamed(t *testing.T) {
	data := Ranked([]int{1, 2})
	for want, c := range map[string]*Chart{
		"add a series":       Plot("", "", "").Hollow(),
		"1 values for the 2": Plot("", "", "").Points("", data).Errors([]float64{1}),
		"needs XRange":       Plot("", "", "").Curve("", math.Sin),
		"be positive":        LogLog("", "", "").Points("", data).XRange(0, 1),
		"names for 1×1":      Matrix("", []string{"a"}, []string{"b"}, mat.NewDense(2, 2, nil)),
		"two bars":           Bars("", "", []int{1, 2}, func(int) (string, string, float64) { return "a", "", 1 }),
	} {
		if got := failure(c.Show); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnyValuesDraw(t *testing.T) {
	value := rapid.SampledFrom([]float64{0, 1, 1 + 1e-15, -1, 2, 0.5, 1e-300, 1e-9, 1e18, 1e300, -1e300, math.NaN(), math.Inf(1)})
	rapid.Check(t, func(t *rapid.T) {
		xs := rapid.SliceOfN(value, 0, 4).Draw(t, "xs")
		ys := rapid.SliceOfN(value, len(xs), len(xs)).Draw(t, "ys")
		row := 0
		c := rapid.SampledFrom([]*Chart{
			Plot("", "", "").LinePoints("a", XY(xs, ys)).Errors(xs).Sized(ys).Slope("", 1).Diagonal(""),
			Plot("", "", "").Density("", XY(xs, ys)),
			Disk("").Points("", XY(xs, ys)).Named(func(int) string { return "a" }).Tagged(2),
			Bars("", "", xs, func(x float64) (string, string, float64) { row++; return fmt.Sprint(row), "", x }).Errors(ys),
		}).Draw(t, "chart")
		c.x.Log = !c.round && rapid.Bool().Draw(t, "log x")
		c.y.Log = !c.round && c.y.Categories == nil && rapid.Bool().Draw(t, "log y")
		sheet, err := Panels(c).sheet()
		if err != nil {
			t.Fatal(err)
		}
		if _, err := live.HTML(sheet.Rows, nil, nil, 0, ""); err != nil {
			t.Fatal(err)
		}
		if svg, err := sheet.SVG(); err != nil || bytes.Contains(svg, []byte("NaN")) || bytes.Contains(svg, []byte("Inf")) {
			t.Fatalf("%v %s", err, svg)
		}
	})
}

func TestSave(t *testing.T) {
	c := LogLog("κ₁ "+awkwardName+"\x00", "", "").Points("a", XY([]int{1, 1000}, []float64{1e-4, 1}))
	saved := func(name string) []byte {
		path := filepath.Join(t.TempDir(), name)
		Check(c.Save(path))
		return Must(os.ReadFile(path))
	}
	var svg struct {
		Texts []string `xml:"g>g>text"`
	}
	if err := xml.Unmarshal(saved("a.svg"), &svg); err != nil || !slices.Contains(svg.Texts, "κ₁ "+awkwardName) || !slices.Contains(svg.Texts, "10⁻⁴") {
		t.Errorf("the SVG has %q: %v", svg.Texts, err)
	}
	if _, err := png.Decode(bytes.NewReader(saved("a.PNG"))); err != nil {
		t.Error(err)
	}
	if !bytes.HasPrefix(saved("a.pdf"), []byte("%PDF")) {
		t.Error("not a PDF")
	}
	if err := c.Save(filepath.Join(t.TempDir(), "a.jpg")); err == nil {
		t.Error("saved a format that it does not write")
	}
}
