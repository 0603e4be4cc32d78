package gonbutil

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/gonbutil/internal/scene"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/fault"
)

// nestedWeb has plants of which each is visited by one insect more than the one before.
func nestedWeb(n int) *bigraph.Graph {
	var builder bigraph.Builder
	for plant := range n {
		for insect := range plant + 1 {
			builder.AddEdge(fmt.Sprint("Planta longinominata ", plant), fmt.Sprint("Insectum ", insect), float32(1+insect))
		}
	}
	return Must(builder.Graph())
}

// tagBoxes are the places that a panel's names take, in its frame.
func tagBoxes(p scene.Panel) []scene.Box {
	return Map(p.Tags, func(tag scene.Tag) scene.Box {
		x, y := p.X.Share(tag.X)*(p.Width-2*scene.Margin)+tag.Right, p.Y.Share(tag.Y)*p.Height-tag.Down
		length, half := scene.TextWidth(tag.Label, scene.SmallSize), scene.SmallSize/2.0
		before, after := tag.Align*length, (1-tag.Align)*length
		if tag.Upward {
			return scene.Box{X0: x - half, X1: x + half, Y0: y - before, Y1: y + after, Text: tag.Label}
		}
		return scene.Box{X0: x - before, X1: x + after, Y0: y - half, Y1: y + half, Text: tag.Label}
	})
}

func TestDiagramsNameEveryNodeWholeAndApart(t *testing.T) {
	for _, figure := range []*Figure{
		Panels(Web("", nestedWeb(30))), Panels(Web("", nestedWeb(90))),
		Web("", nestedWeb(30)).Size(8.6, 7), Web("", nestedWeb(5)).Size(8.6, 9),
		Panels(SortedMatrix("", nestedWeb(30))), SortedMatrix("", nestedWeb(12)).Size(8.6, 6),
	} {
		p, g := Must(figure.sheet()).Rows[0][0], figure.charts[0].diagram.graph
		boxes := tagBoxes(p)
		for i, box := range boxes {
			outside := box.X0 < -1 || box.Y0 < -1 || box.X1 > p.Width-2*scene.Margin+1 || box.Y1 > p.Height+1
			if outside || slices.ContainsFunc(boxes[:i], box.Overlaps) {
				t.Errorf("%v, %v wide: %q is outside the frame or covers another name", g, p.Width, box.Text)
			}
		}
		written := " " + strings.Join(Map(boxes, func(b scene.Box) string { return b.Text }), " ") + " "
		for _, side := range sides {
			for node := range g.Names(side).Len() {
				if name := g.Names(side).Name(node); !strings.Contains(written, " "+name+" ") {
					t.Errorf("%v, %v wide: %q is not written", g, p.Width, name)
				}
			}
		}
	}
}

func TestALinkIsAsWideAsItsWeight(t *testing.T) {
	links := scene.Pieces(panelOf(t, Web("", nestedWeb(2))).Marks[0].Points)
	widths := Map(links, func(band []scene.Point) float64 { return band[len(band)-1].X - band[0].X })
	slices.Sort(widths)
	if len(widths) != 3 || math.Abs(widths[1]/widths[0]-1) > 1e-9 || math.Abs(widths[2]/widths[0]-2) > 1e-9 {
		t.Errorf("weights 1, 1 and 2 are %v wide", widths)
	}
}

func TestAPathIsDrawnWithNoCrossing(t *testing.T) {
	var builder bigraph.Builder
	for _, i := range []int{3, 0, 4, 1, 2} {
		builder.AddEdge(fmt.Sprint(i), fmt.Sprint(i), 1)
		builder.AddEdge(fmt.Sprint(i), fmt.Sprint(i+1), 1)
	}
	g := Must(builder.Graph())
	order := strings.Join(Map(fewCrossings(g, coloring{})[0], func(node int32) string { return g.TopNames().Name(int(node)) }), "")
	if order != "01234" && order != "43210" {
		t.Errorf("the order is %s", order)
	}
}

func TestANestedMatrixFillsItsUpperLeftCorner(t *testing.T) {
	const n = 6
	p := panelOf(t, SortedMatrix("", nestedWeb(n)))
	origin, cells := p.Marks[0].Points[0], 0
	for _, mark := range p.Marks[1:] {
		for _, cell := range scene.Pieces(mark.Points) {
			cells++
			if column, row := (cell[0].X-origin.X)/largestCell, (origin.Y-cell[0].Y)/largestCell; column+row > n-0.5 {
				t.Errorf("column %v of row %v is filled", column, row)
			}
		}
	}
	if cells != n*(n+1)/2 {
		t.Errorf("%d cells are filled", cells)
	}
}

func TestColorByNamesWhatThereIs(t *testing.T) {
	g := Must(dataset.Load(t.Context(), "languages"))
	if _, err := Panels(Web("", g).ColorBy("color")).sheet(); err == nil || !strings.Contains(err.Error(), "region") {
		t.Errorf("got %v", err)
	}
	legend := scene.Arrange([]scene.Panel{panelOf(t, SortedMatrix("", g).ColorBy("region"))})[0].Legend
	if !slices.ContainsFunc(legend, func(entry scene.Entry) bool { return entry.Name == "Europe" }) {
		t.Errorf("the legend has %d entries, and not Europe", len(legend))
	}
}

func TestAHugeWebIsRefused(t *testing.T) {
	var builder bigraph.Builder
	for i := range maxWebNodes + 1 {
		builder.AddEdge("a", fmt.Sprint(i), 1)
	}
	_, err := Panels(Web("", Must(builder.Graph()))).sheet()
	if _, refused := errors.AsType[*fault.TooLargeError](err); !refused {
		t.Errorf("got %v", err)
	}
}

func TestASizedFigureHasThatWidthAndText(t *testing.T) {
	sheet := Must(Degrees("", nestedWeb(9)).Size(8.6, 7).sheet())
	if width, _ := sheet.Size(); math.Abs(float64(width)-8.6/2.54*72) > 0.01 || sheet.Scale*scene.SmallSize != 7 {
		t.Errorf("it is %v points wide, with text of %v", width, sheet.Scale*scene.SmallSize)
	}
	if _, err := Degrees("", nestedWeb(9)).Size(2, 12).sheet(); err == nil {
		t.Error("drew text that cannot fit")
	}
}

// The PNG is drawn from the same calls as the SVG, and needs no renderer from outside.
func TestThePDFHasTheColorsOfThePicture(t *testing.T) {
	if _, err := exec.LookPath("pdftoppm"); err != nil {
		t.Skip("no pdftoppm")
	}
	for _, c := range []*Chart{Web("", nestedWeb(4)), hyperbolicDisk(30).Tagged(30)} {
		base := filepath.Join(t.TempDir(), "figure")
		Check(c.Save(base + ".pdf"))
		Check(exec.CommandContext(t.Context(), "pdftoppm", "-png", "-singlefile", "-r", "216", base+".pdf", base).Run())
		printed := meanInk(Must(png.Decode(bytes.NewReader(Must(os.ReadFile(base + ".png"))))))
		Check(c.Save(base + ".png"))
		drawn := meanInk(Must(png.Decode(bytes.NewReader(Must(os.ReadFile(base + ".png"))))))
		if math.Abs(printed/drawn-1) > 0.1 {
			t.Errorf("the PDF has %.4f of ink, and the picture %.4f", printed, drawn)
		}
	}
}

func meanInk(picture image.Image) float64 {
	sum, size := 0.0, picture.Bounds().Size()
	for i := range size.X * size.Y {
		_, green, _, _ := picture.At(i%size.X, i/size.X).RGBA()
		sum += 1 - float64(green)/math.MaxUint16
	}
	return sum / float64(size.X*size.Y)
}

func TestEveryEdgeOfALargeSparseMatrixShows(t *testing.T) {
	var builder bigraph.Builder
	for i := range 5000 {
		builder.AddEdge(fmt.Sprint(i), fmt.Sprint(i), 1)
	}
	cell := scene.Pieces(panelOf(t, SortedMatrix("", Must(builder.Graph()))).Marks[1].Points)[0]
	if width, height := cell[2].X-cell[0].X, cell[0].Y-cell[2].Y; min(width, height) < 0.99 {
		t.Errorf("an edge is %v by %v pixels", width, height)
	}
}
