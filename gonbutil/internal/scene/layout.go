package scene

import (
	"math"
	"slices"
)

// Measures that both renderers keep to.
const (
	Margin     = 8  // around a panel
	LineHeight = 18 // of the title and the legend
	NoteHeight = 14
	KeyWidth   = 18 // of the sample in a legend entry
	KeyGap     = 5  // between the sample and its name
	EntryGap   = 12 // between legend entries
	RampGap    = 12 // between the frame and the color bar
	RampWidth  = 12
	TagRise    = 10 // from a point to the middle of its tag
)

// A Layout says where a panel's parts go, from its upper left corner.
type Layout struct {
	Title, Note              []string // lines
	Legend                   []Entry  `json:"-"`
	Left, Top, Right, Bottom float64  // the frame around the data
	Height                   float64  // of all
	LabelHeight              float64  // of the labels of the x axis
	TurnLabels               bool     // they read upward
}

// An Entry is one name in the legend, with the marks that bear it.
type Entry struct {
	Name, Label string
	Marks       []Mark
	X, Y        float64 // the middle of its left end
}

// Arrange lays out a row of panels so that their frames line up. Each frame has
// its panel's Height.
func Arrange(row []Panel) []Layout {
	layouts := make([]Layout, len(row))
	top, height := 0.0, 0.0
	for i, p := range row {
		layouts[i] = p.layout()
		top = max(top, layouts[i].Top)
	}
	for i := range layouts {
		l := &layouts[i]
		drop := top - l.Top
		l.Top, l.Bottom, l.Height = top, l.Bottom+drop, l.Height+drop
		height = max(height, l.Height)
	}
	for i := range layouts {
		layouts[i].Height = math.Ceil(height)
	}
	return layouts
}

// SpaceTicks drops ticks of the x axis until their labels stand apart.
func (p *Panel) SpaceTicks() {
	l := p.layout()
	crowded := func() bool {
		end := math.Inf(-1)
		for _, tick := range p.X.Ticks() {
			if tick.Label == "" {
				continue
			}
			x, half := p.X.Share(tick.At)*(l.Right-l.Left), TextWidth(tick.Label, LabelSize)/2
			if x-half < end+Margin/2 {
				return true
			}
			end = x + half
		}
		return false
	}
	const sparsest = 5 // leaves about two ticks
	for p.X.Categories == nil && p.X.Sparser < sparsest && crowded() {
		p.X.Sparser++
	}
}

func (p Panel) layout() Layout {
	inner := p.Width - 2*Margin
	l := Layout{Title: Wrap(p.Title, TitleSize, inner), Note: Wrap(p.Note, SmallSize, inner)}
	l.Top = Margin + LineHeight*float64(len(l.Title))
	l.Legend = p.legend(l.Top)
	if len(l.Legend) > 0 {
		l.Top = l.Legend[len(l.Legend)-1].Y + LineHeight/2
	}
	l.Top += Margin
	below := Margin + NoteHeight*float64(len(l.Note))
	if p.X.Hidden {
		l.Left, l.Right, l.Bottom = Margin, p.Width-Margin, l.Top+p.Height
		l.Height = l.Bottom + below
		return l
	}
	l.Left = Margin + p.Y.nameHeight() + p.Y.LabelWidth() + 10
	l.Right = p.Width - Margin - 12
	if p.X.Categories == nil { // a label may be centered on the end of the axis
		l.Right = min(l.Right, p.Width-p.X.LabelWidth()/2)
	}
	l.Right = min(l.Right, p.barLimit(l.Left))
	if p.Color != nil {
		l.Right -= RampGap + RampWidth + p.Color.LabelWidth() + p.Color.nameHeight()
	}
	l.LabelHeight = LineHeight
	if p.X.Categories != nil && p.X.LabelWidth()+4 > (l.Right-l.Left)/float64(len(p.X.Categories)) {
		l.TurnLabels, l.LabelHeight = true, p.X.LabelWidth()+Margin
	}
	l.Bottom = l.Top + p.Height
	l.Height = l.Bottom + l.LabelHeight + p.X.nameHeight() + below
	return l
}

// barLimit is how far right the frame may reach, for the value beside every bar to fit.
func (p Panel) barLimit(left float64) float64 {
	right := p.Width
	for _, mark := range p.Marks {
		for i := 0; mark.Kind == Bars && i < len(mark.Boxes); i++ {
			bar := mark.Boxes[i]
			length := p.Width - Margin - TextWidth(bar.Text, SmallSize) - left // the most that the bar may have
			if share := p.X.Share(bar.Value); length > 0 && share > 0 {
				right = min(right, left+length/share)
			}
		}
	}
	return right
}

func (a Axis) nameHeight() float64 {
	if a.Name == "" {
		return 0
	}
	return LineHeight
}

// LabelWidth is the width of the widest tick label.
func (a Axis) LabelWidth() float64 {
	width := 0.0
	for _, tick := range a.Ticks() {
		width = max(width, TextWidth(tick.Label, LabelSize))
	}
	return math.Ceil(width)
}

// legend flows the names of the marks into lines that begin at top.
func (p Panel) legend(top float64) []Entry {
	var entries []Entry
	x, y := float64(Margin), top+LineHeight/2
	// Faint marks are drawn first, to lie under the rest, but are named last.
	faint := slices.DeleteFunc(slices.Clone(p.Marks), func(m Mark) bool { return m.Color != Faint })
	strong := slices.DeleteFunc(slices.Clone(p.Marks), func(m Mark) bool { return m.Color == Faint })
	for _, mark := range append(strong, faint...) {
		if mark.Name == "" || mark.Silent {
			continue
		}
		if i := slices.IndexFunc(entries, func(e Entry) bool { return e.Name == mark.Name }); i >= 0 {
			entries[i].Marks = append(entries[i].Marks, mark)
			continue
		}
		label := Shorten(mark.Name, LabelSize, p.Width-2*Margin-KeyWidth-KeyGap)
		width := KeyWidth + KeyGap + TextWidth(label, LabelSize)
		if x > Margin && x+width > p.Width-Margin {
			x, y = Margin, y+LineHeight
		}
		entries = append(entries, Entry{mark.Name, label, []Mark{mark}, x, y})
		x += width + EntryGap
	}
	return entries
}
