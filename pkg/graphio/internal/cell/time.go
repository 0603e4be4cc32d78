package cell

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// localLayouts are dates in one order of day and month, with or without a time of day.
func localLayouts(dates ...string) (layouts []string) {
	for _, date := range dates {
		for _, clock := range []string{"", " 15:04", " 15:04:05", " 3:04 PM", " 3:04:05 PM"} {
			layouts = append(layouts, date+clock)
		}
	}
	return layouts
}

// A Clock says how a column writes times.
type Clock struct {
	notation Notation
	layouts  []string // of dates that are not ISO, the likeliest first
	compact  bool     // 20260301 is a date
}

// ClockOf judges a column by some of its cells. Dates such as 1/2/2026 are read only if one of them shows their order.
func ClockOf(n Notation, cells []string) Clock {
	c := Clock{notation: n}
	c.compact = len(cells) > 0 && !slices.ContainsFunc(cells, func(cell string) bool {
		return IsInteger(cell) && len(cell) <= len(compactDate) && !isCompactDate(cell)
	})
	dates := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool {
		_, isISO := parseISO(cell)
		return isISO || IsNumber(cell)
	})
	fits := func(layouts []string) bool {
		return !slices.ContainsFunc(dates, func(cell string) bool { return layoutOf(layouts, cell) < 0 })
	}
	dayFirst, monthFirst := localLayouts("2/1/2006", "2.1.2006", "2-1-2006"), localLayouts("1/2/2006", "1-2-2006")
	if fits(dayFirst) && !fits(monthFirst) {
		c.layouts = dayFirst
	} else if fits(monthFirst) && !fits(dayFirst) {
		c.layouts = monthFirst
	}
	if c.layouts != nil {
		usual := layoutOf(c.layouts, dates[0])
		c.layouts[0], c.layouts[usual] = c.layouts[usual], c.layouts[0]
	}
	return c
}

// layoutOf is the place of the first layout that reads a cell, or -1.
func layoutOf(layouts []string, cell string) int {
	if !LooksLikeDate(cell) {
		return -1
	}
	return slices.IndexFunc(layouts, func(layout string) bool {
		_, err := time.Parse(layout, cell)
		return err == nil
	})
}

const compactDate, compactTime = "20060102", "20060102150405"

// parseCompact reads 20260301 or 20260301093000, of the last century or this one.
func parseCompact(cell string) (time.Time, bool) {
	if len(cell) != len(compactDate) && len(cell) != len(compactTime) || cell[:2] != "19" && cell[:2] != "20" {
		return time.Time{}, false
	}
	date, err := time.Parse(compactTime[:len(cell)], cell)
	return date, err == nil
}

func isCompactDate(cell string) bool {
	_, is := parseCompact(cell)
	return is
}

// Time reads a date or a number as Unix seconds. A date with no zone is in UTC.
func (c *Clock) Time(text []byte) (float64, error) {
	cell := unsafe.String(unsafe.SliceData(text), len(text)) // No error keeps it.
	if whole, isWhole := digits(text); isWhole {
		if date, is := parseCompact(cell); is && (c.compact || len(cell) == len(compactTime)) {
			return unixSeconds(date), nil
		}
		return inSeconds(float64(whole)), nil
	}
	if date, ok := parseISO(cell); ok {
		return unixSeconds(date), nil
	}
	if x, err := c.notation.Parse(cell, 64); err == nil && !math.IsNaN(x) && !math.IsInf(x, 0) {
		if date, is := parseCompact(Whole(cell)); is && c.compact {
			return unixSeconds(date), nil
		}
		return inSeconds(x), nil
	}
	for _, layout := range c.layouts {
		if date, err := time.Parse(layout, cell); err == nil {
			return unixSeconds(date), nil
		}
	}
	return 0, scan.Because("a bad time", fmt.Errorf("the time %s is neither a number nor a date that has one "+
		"reading, such as 2024-01-31 or 2024-01-31T09:30:00Z", phrase.Quote(cell)))
}

// digits reads a whole number of up to 19 digits, which a uint64 holds.
func digits(text []byte) (n uint64, ok bool) {
	for _, c := range text {
		if c-'0' > 9 {
			return 0, false
		}
		n = n*10 + uint64(c-'0')
	}
	return n, len(text) > 0 && len(text) <= 19
}

func unixSeconds(date time.Time) float64 {
	return float64(date.Unix()) + float64(date.Nanosecond())/1e9
}

// maxSeconds is the year 5138 in Unix seconds, and 1973 in milliseconds.
const maxSeconds = 1e11

// inSeconds takes a Unix time in seconds, milliseconds, microseconds or nanoseconds to seconds.
func inSeconds(x float64) float64 {
	for unit := 1e9; unit > 1; unit /= 1e3 {
		if math.Abs(x) >= maxSeconds*unit/1e3 {
			return x / unit
		}
	}
	return x
}

// The Unix times of the years 1980 and 2100, between which a number passes for a time.
const (
	earliestUnix = 3.15e8
	latestUnix   = 4.1e9
)

// LooksLikeTime reports whether a cell is a date, or a Unix time in any unit.
func LooksLikeTime(cell string) bool {
	x, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	if err != nil {
		return LooksLikeDate(cell)
	}
	return inSeconds(x) >= earliestUnix && inSeconds(x) < latestUnix || isCompactDate(Whole(cell))
}

var datePattern = sync.OnceValue(func() *regexp.Regexp {
	const year, part = `[12]\d\d\d`, `[-/.](\d\d?|[A-Za-z]{3})[-/.]`
	return regexp.MustCompile(`^(` + year + part + `\d\d?|\d\d?` + part + `(` + year + `|\d\d))($|[ T])`)
})

// LooksLikeDate reports whether a cell starts with a year, a month and a day, in any order.
func LooksLikeDate(cell string) bool {
	return len(cell) >= len("1/1/26") && !IsNotDigit(rune(cell[0])) && strings.ContainsAny(cell[:5], "-/.") &&
		datePattern().MatchString(cell)
}

// LooksLikeYear reports whether a cell is a year from 1800 to 2099.
func LooksLikeYear(cell string) bool {
	cell = Whole(cell)
	return len(cell) == 4 && IsInteger(cell) && cell >= "1800" && cell < "2100"
}
