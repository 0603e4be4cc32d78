package metric

import (
	"fmt"
	"math"
	"slices"
)

// A Frequency says how often one value occurs.
type Frequency struct {
	Value  int     `json:"value"`
	Count  int64   `json:"count"`
	Share  float64 `json:"share"`               // of all that were counted
	StdErr float64 `json:"std_error,omitempty"` // of Count; 0 when that is exact
}

// A Distribution lists the whole numbers that occur, in rising order. As a
// series it is Share against Value.
type Distribution []Frequency

// Tally returns the distribution of values. It panics if one is negative.
func Tally(values []int) Distribution {
	if len(values) == 0 {
		return nil
	}
	if least := slices.Min(values); least < 0 {
		panic(fmt.Sprintf("metric: cannot tally the negative value %d", least))
	}
	counts := make([]int64, slices.Max(values)+1)
	for _, value := range values {
		counts[value]++
	}
	return fromCounts(counts)
}

// fromCounts takes the count of each value from 0 up.
func fromCounts(counts []int64) (d Distribution) {
	for value, count := range counts {
		if count > 0 {
			d = append(d, Frequency{Value: value, Count: count})
		}
	}
	return d.normalize()
}

// Pool adds up the counts of several distributions, such as those of an ensemble.
func Pool(parts ...Distribution) Distribution {
	all := slices.Concat(parts...)
	slices.SortStableFunc(all, func(a, b Frequency) int { return a.Value - b.Value })
	var d Distribution
	for _, f := range all {
		if last := len(d) - 1; last >= 0 && d[last].Value == f.Value {
			d[last].Count += f.Count
			d[last].StdErr = math.Hypot(d[last].StdErr, f.StdErr)
		} else {
			d = append(d, f)
		}
	}
	return d.normalize()
}

func (d Distribution) normalize() Distribution {
	total := float64(d.Total())
	for i := range d {
		d[i].Share = float64(d[i].Count) / total
	}
	return d
}

// Len is the number of distinct values.
func (d Distribution) Len() int { return len(d) }

// XY returns a value and its share.
func (d Distribution) XY(i int) (x, y float64) { return float64(d[i].Value), d[i].Share }

// Total is the number of things counted.
func (d Distribution) Total() int64 {
	var total int64
	for _, f := range d {
		total += f.Count
	}
	return total
}

// Estimated reports whether the counts came from a sample.
func (d Distribution) Estimated() bool {
	return slices.ContainsFunc(d, func(f Frequency) bool { return f.StdErr > 0 })
}

// At returns the frequency of one value, with a Count of 0 if it does not occur.
func (d Distribution) At(value int) Frequency {
	if tail := d.from(value); len(tail) > 0 && tail[0].Value == value {
		return tail[0]
	}
	return Frequency{Value: value}
}

func (d Distribution) from(least int) Distribution {
	at, _ := slices.BinarySearchFunc(d, least, func(f Frequency, value int) int { return f.Value - value })
	return d[at:]
}

// AtLeast returns the distribution among the values from least up, whose shares add up to 1.
func (d Distribution) AtLeast(least int) Distribution { return slices.Clone(d.from(least)).normalize() }

// Max is the largest value, or 0 if there is none.
func (d Distribution) Max() int {
	if len(d) == 0 {
		return 0
	}
	return d[len(d)-1].Value
}

// Quantile is the least value that a share p of the observations do not exceed.
// It panics unless p is from 0 to 1.
func (d Distribution) Quantile(p float64) int {
	if !(p >= 0 && p <= 1) {
		panic(fmt.Sprintf("metric: the quantile's share is %v: it must lie from 0 to 1", p))
	}
	rest := p * float64(d.Total())
	for _, f := range d {
		rest -= float64(f.Count)
		if rest <= 0 {
			return f.Value
		}
	}
	return d.Max()
}

// Mean is the mean value.
func (d Distribution) Mean() float64 { return d.moment(1) }

// moment is the mean of the values raised to a power.
func (d Distribution) moment(power float64) float64 {
	sum := 0.0
	for _, f := range d {
		sum += float64(f.Count) * math.Pow(float64(f.Value), power)
	}
	return sum / float64(max(d.Total(), 1))
}

// Dispersion is the variance over the mean: 1 for a Poisson law, and far more for a fat tail.
func (d Distribution) Dispersion() float64 { return d.moment(2)/d.Mean() - d.Mean() }

// LogBinned returns the mean share of a value in bins of growing width, five to a
// decade. It leaves out 0, and bins in which nothing occurs.
func (d Distribution) LogBinned() Curve {
	var c Curve
	for rest := d.from(1); len(rest) > 0; {
		lo, hi := wholeBin(rest[0].Value)
		bin := Point{X: math.Sqrt(float64(lo) * float64(hi))}
		for ; len(rest) > 0 && rest[0].Value <= hi; rest = rest[1:] {
			bin.Y += rest[0].Share / float64(hi-lo+1)
			bin.Count += float64(rest[0].Count)
		}
		c = append(c, bin)
	}
	return c
}

// wholeBin returns the first and last whole numbers in the logarithmic bin of value.
func wholeBin(value int) (lo, hi int) {
	first := func(bin int) int { return int(math.Ceil(math.Pow(10, float64(bin)/binsPerDecade) * (1 - 1e-12))) }
	bin := logBin(float64(value))
	return min(first(bin), value), max(first(bin+1)-1, value)
}
