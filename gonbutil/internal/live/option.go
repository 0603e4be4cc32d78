package live

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/twomode-go/twomode/gonbutil/internal/scene"
)

// A chart is what live.js gets for one panel: ECharts' option, and what it needs
// to add the parts that are functions.
type chart struct {
	Option map[string]any
	Width  float64
	Layout scene.Layout
	X, Y   axis
	Color  *axis
	Tags   []scene.Tag
	Legend map[string]string // name to label
	Narrow *chart            // the layout for a phone; it has no series if they are the same
}

type axis struct {
	scene.Axis
	Ticks []scene.Tick
}

func newAxis(a scene.Axis) axis { return axis{a, a.Ticks()} }

func pixels(length float64) string { return strconv.Itoa(int(math.Round(length))) }

func font(size int) *opts.TextStyle {
	return &opts.TextStyle{FontSize: size, Color: scene.Hex(scene.Ink), FontWeight: "normal"}
}

func newChart(p scene.Panel, l scene.Layout) chart {
	c := chart{Width: p.Width, Layout: l, X: newAxis(p.X), Y: newAxis(p.Y), Tags: p.Tags, Legend: map[string]string{}}
	names := []map[string]any{}
	for _, entry := range l.Legend {
		names = append(names, legendItem(entry))
		c.Legend[entry.Name] = entry.Label
	}
	plot := charts.NewScatter()
	plot.SetGlobalOptions(
		charts.WithAnimation(false),
		charts.WithGridOpts(opts.Grid{
			Left: pixels(l.Left), Top: pixels(l.Top), Width: pixels(l.Right - l.Left), Height: pixels(l.Bottom - l.Top),
		}),
		charts.WithLegendOpts(opts.Legend{
			Show: opts.Bool(len(names) > 0), Data: names, Padding: 0,
			ItemWidth: scene.KeyWidth, ItemHeight: 9, TextStyle: font(scene.LabelSize),
			Left: pixels(scene.Margin), Top: pixels(scene.Margin + 3 + scene.LineHeight*float64(len(l.Title))),
			Width: pixels(p.Width - 2*scene.Margin),
		}),
		charts.WithXAxisOpts(opts.XAxis{
			Type: "value", Show: opts.Bool(!p.X.Hidden), Min: p.X.Min, Max: p.X.Max, AxisLabel: labels(l.TurnLabels),
			Name: p.X.Name, NameLocation: "middle", NameGap: int(l.LabelHeight) + 7,
		}),
		charts.WithYAxisOpts(opts.YAxis{
			Type: "value", Show: opts.Bool(!p.Y.Hidden), Min: p.Y.Min, Max: p.Y.Max, AxisLabel: labels(false),
			Name: p.Y.Name, NameLocation: "middle", NameGap: int(l.Left) - scene.Margin - scene.NameSize,
		}),
	)
	for _, mark := range p.Marks {
		plot.MultiSeries = append(plot.MultiSeries, series(p, mark)...)
	}
	if p.Color != nil {
		color := newAxis(*p.Color)
		c.Color = &color
		plot.SetGlobalOptions(charts.WithVisualMapOpts(colorBar(l)))
	}
	plot.Validate()
	c.Option = plot.JSON()
	note := font(scene.SmallSize)
	note.Color = scene.Hex(scene.Gray)
	c.Option["title"] = []opts.Title{
		{Title: strings.Join(l.Title, "\n"), TitleStyle: font(scene.TitleSize), Left: "3", Top: "1"},
		{Title: strings.Join(l.Note, "\n"), TitleStyle: note, Left: "3", Bottom: "0"},
	}
	return c
}

// legendItem draws an entry's sample. ECharts would put a dot on every line, stretch
// symbols, and fill the hollow ones of a line.
func legendItem(entry scene.Entry) map[string]any {
	item, mark := map[string]any{"name": entry.Name}, entry.Marks[0]
	switch dots := slices.IndexFunc(entry.Marks, func(m scene.Mark) bool { return m.Kind == scene.Dots }); {
	case dots >= 0:
		item["itemStyle"] = itemStyle(entry.Marks[dots])
		item["icon"] = icons[mark.Shape]
	case mark.Kind == scene.Areas:
		item["itemStyle"] = itemStyle(mark)
	case mark.Kind == scene.Path && mark.Dashed:
		item["icon"] = "path://M0 0h4v1.6h-4zM7 0h4v1.6h-4zM14 0h4v1.6h-4z"
	case mark.Kind == scene.Path:
		item["icon"] = "path://M0 0h18v1.6h-18z"
	}
	return item
}

func labels(turned bool) *opts.AxisLabel {
	label := &opts.AxisLabel{Show: opts.Bool(true), FontSize: scene.LabelSize, Color: scene.Hex(scene.Ink)}
	if turned {
		label.Rotate = 90
	}
	return label
}

func colorBar(l scene.Layout) opts.VisualMap {
	var ramp []string
	for _, stop := range scene.Ramp {
		ramp = append(ramp, scene.Hex(stop))
	}
	return opts.VisualMap{
		Type: "continuous", InRange: &opts.VisualMapInRange{Color: ramp},
		Left: pixels(l.Right + scene.RampGap), Top: pixels(l.Top),
	}
}

// Each shape as ECharts knows it in a chart, and in a legend.
var (
	symbols = [scene.NumShapes]string{"circle", "rect", "triangle", "diamond"}
	icons   = [scene.NumShapes]string{
		"circle", "path://M0 0h9v9h-9z", "path://M0 9h10l-5-9z", "path://M0 5l5-5l5 5l-5 5z",
	}
)

func itemStyle(mark scene.Mark) *opts.ItemStyle {
	color := scene.Hex(mark.Color)
	if mark.Kind == scene.Dots && mark.Hollow {
		const transparent = "rgba(255,255,255,0)"
		return &opts.ItemStyle{Color: transparent, BorderColor: color, BorderWidth: 1.1, Opacity: opts.Float(1)}
	}
	return &opts.ItemStyle{Color: color, Opacity: opts.Float(1)}
}

// series converts a mark. Rows of data are [x, y, size, label] for points and
// [x0, y0, x1, y1, value, text, label, text color] for boxes.
func series(p scene.Panel, mark scene.Mark) []charts.SingleSeries {
	s := charts.SingleSeries{Name: mark.Name, ItemStyle: itemStyle(mark)}
	x, y := rounder(p.X), rounder(p.Y)
	rows := func(points []scene.Point) [][]any {
		data := make([][]any, len(points))
		for i, point := range points {
			switch {
			case point.IsGap():
				data[i] = []any{nil, nil}
			case point.Size == 0 && point.Label == "":
				data[i] = []any{x(point.X), y(point.Y)}
			default:
				data[i] = []any{x(point.X), y(point.Y), math.Round(point.Size*10) / 10, point.Label}
			}
		}
		return data
	}
	switch mark.Kind {
	case scene.Dots:
		s.Type, s.Symbol, s.SymbolSize = "scatter", symbols[mark.Shape], mark.Size
		if len(mark.Points) <= maxSized {
			s.Data = rows(mark.Points)
			break
		}
		// ECharts' large mode has one size for all, so the largest points go in a series of their own.
		points := slices.Clone(mark.Points)
		slices.SortStableFunc(points, func(a, b scene.Point) int { return cmp.Compare(b.Size, a.Size) })
		many, size := s, cmp.Or(points[(maxSized+len(points))/2].Size, mark.Size)
		mark.Hollow = mark.Hollow && size >= leastOutlined
		many.Large, many.LargeThreshold = opts.Bool(true), 1
		many.SymbolSize, many.ItemStyle = size, itemStyle(mark)
		s.Data, many.Data = rows(points[:maxSized]), rows(points[maxSized:])
		return []charts.SingleSeries{many, s}
	case scene.Path:
		s.Type, s.Symbol, s.Data = "line", "none", rows(mark.Points)
		s.LineStyle = &opts.LineStyle{Color: scene.Hex(mark.Color), Width: float32(mark.Size)}
		if mark.Dashed {
			s.LineStyle.Type = "dashed"
		}
	case scene.Areas:
		s.Type, s.Data = "areas", polygons(mark.Points, x, y)
		s.ItemStyle.Opacity = opts.Float(float32(1 - mark.Transparency))
	default:
		data := make([][]any, len(mark.Boxes))
		for i, box := range mark.Boxes {
			data[i] = []any{x(box.X0), y(box.Y0), x(box.X1), y(box.Y1), box.Value, box.Text, box.Label}
			if mark.Kind == scene.Cells {
				data[i] = append(data[i], scene.Hex(scene.InkOn(p.Color.Share(box.Value))))
			}
		}
		s.Type, s.Data = "custom", data
	}
	return []charts.SingleSeries{s}
}

// polygons makes rows of [label, corners, corners, …]. A polygon with no label joins
// the row before it, since ECharts draws one path much faster than many.
func polygons(points []scene.Point, x, y func(float64) float64) [][]any {
	var rows [][]any
	for _, polygon := range scene.Pieces(points) {
		if rows == nil || polygon[0].Label != "" {
			rows = append(rows, []any{polygon[0].Label})
		}
		corners := make([][2]float64, len(polygon))
		for i, corner := range polygon {
			corners[i] = [2]float64{x(corner.X), y(corner.Y)}
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], corners)
	}
	return rows
}

const (
	maxSized      = 1000 // the most points of a mark that are drawn each at its own size
	leastOutlined = 4    // large mode only fills smaller symbols, so hollow ones would not show
)

// rounder keeps of a position the digits that zooming in can show.
func rounder(a scene.Axis) func(float64) float64 {
	decimals := 5 - int(math.Floor(math.Log10(a.Max-a.Min)))
	if a.Log {
		decimals = 6 // enough to give back a count such as 12,345
	}
	return func(plotted float64) float64 {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(plotted, 'f', max(decimals, 0), 64), 64)
		return rounded
	}
}
