package scene

import (
	"math"
	"strconv"
)

// An Axis is a range of plotted units and the way to label it.
type Axis struct {
	Name       string
	Log        bool
	Hidden     bool
	Categories []string // if any, category i lies at i
	Min, Max   float64
	Sparser    float64 // how many fewer ticks than usual it has, so that their labels fit
}

// Plotted converts a value to plotted units, or to NaN if the axis has no place for it.
func (a Axis) Plotted(value float64) float64 {
	if a.Log {
		value = math.Log10(value)
	}
	if math.IsInf(value, 0) {
		return math.NaN()
	}
	return value
}

// Value is the inverse of Plotted.
func (a Axis) Value(plotted float64) float64 {
	if a.Log {
		return math.Pow(10, plotted)
	}
	return plotted
}

// Share is how far along the axis a position lies: 0 at Min and 1 at Max.
func (a Axis) Share(plotted float64) float64 { return (plotted - a.Min) / (a.Max - a.Min) }

// Cover sets the range to low..high with a margin, as a share of its length, at
// each end. A log axis spans a decade at least, so that what is flat looks flat.
func (a *Axis) Cover(low, high, margin float64) {
	switch {
	case a.Categories != nil:
		a.Min, a.Max = -0.5, float64(len(a.Categories))-0.5
		return
	case low > high: // no data
		low, high = 0, 1
	case a.Log:
		if lack := 1 - (high - low); lack > 0 {
			low, high = low-lack/2, high+lack/2
		}
	case high-low <= 1e-9*math.Abs(high):
		half := math.Abs(high) / 10
		if half == 0 {
			half = 1
		}
		low, high = low-half, high+half
	}
	a.Min, a.Max = low-margin*(high-low), high+margin*(high-low)
}

// A Tick is a mark on an axis. A minor one has no label.
type Tick struct {
	At    float64
	Label string
}

// usualTicks is the most labeled ticks that an axis has.
const usualTicks = 7.5

// Lengths of a log axis, in decades.
const (
	shortestLogAxis = 0.7 // below it, 1, 2 and 5 may give only one label, so the ticks are linear
	shortLogAxis    = 2.5 // below it, 2 and 5 are labeled too
)

// step is the distance between labeled ticks: 1, 2 or 5 times a power of ten.
func (a Axis) step() float64 {
	least := (a.Max - a.Min) / (usualTicks - a.Sparser)
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= least {
			return factor * power
		}
	}
	return 10 * power
}

// Ticks lists the ticks within the range, in rising order.
func (a Axis) Ticks() []Tick {
	var ticks []Tick
	length := a.Max - a.Min
	add := func(at float64, label string) {
		if slack := length * 1e-9; a.Min-slack <= at && at <= a.Max+slack {
			ticks = append(ticks, Tick{min(max(at, a.Min), a.Max), label})
		}
	}
	switch step := a.step(); {
	case a.Hidden:
	case a.Categories != nil:
		for i, category := range a.Categories {
			add(float64(i), Shorten(category, LabelSize, maxLabelWidth))
		}
	case !a.Log:
		for i := range int(length/step) + 2 {
			at := (math.Floor(a.Min/step) + float64(i)) * step
			add(at, Number(at, 10))
		}
	case length < shortestLogAxis:
		for _, tick := range (Axis{Min: a.Value(a.Min), Max: a.Value(a.Max), Sparser: 3}).Ticks() {
			add(a.Plotted(tick.At), tick.Label)
		}
	default:
		step = max(step, 1)
		short := length < shortLogAxis && a.Sparser < 3
		for power := math.Floor(a.Min/step) * step; power <= a.Max+1e-9; power += step {
			for factor := 1.0; factor == 1 || step == 1 && factor < 10; factor++ {
				at, label := power+math.Log10(factor), ""
				if short && (factor <= 2 || factor == 5) || at == 0 || at == 1 {
					label = Number(a.Value(at), 3)
				} else if factor == 1 {
					label = "10" + superscript.Replace(strconv.Itoa(int(power)))
				}
				add(at, label)
			}
		}
	}
	return ticks
}
