package main

import (
	"fmt"
	"strconv"

	"github.com/twomode-go/twomode/bench/internal/harness"
)

// A timing is how a run ended. The zero value is one that was not made.
type timing struct {
	Seconds float64
	Scaled  bool // from the share of the work that a peer did in its time

	stopped, refused, failed bool
}

func (t timing) finished() bool { return !t.stopped && !t.refused && !t.failed }

func slower(a, b timing) timing {
	if !a.finished() || b.finished() && a.Seconds >= b.Seconds {
		return a
	}
	return b
}

func (t timing) String() string {
	switch {
	case t.refused:
		return "refused"
	case t.failed:
		return "fails"
	case t.Seconds == 0:
		return ""
	case t.Seconds < 1:
		return t.mark() + digits(2, 1000*t.Seconds) + " ms"
	}
	return t.mark() + digits(2, t.Seconds) + " s"
}

func (t timing) mark() string {
	switch {
	case t.stopped:
		return ">"
	case t.Scaled:
		return "≈"
	}
	return ""
}

// beside adds how many times as long the peer took.
func (t timing) beside(peer timing) string {
	switch {
	case !t.finished() || peer.Seconds == 0:
		return t.String()
	case peer.refused || peer.failed:
		return t.String() + ", peer fails"
	}
	return fmt.Sprintf("%v, %s%sx", t, peer.mark(), digits(2, peer.Seconds/t.Seconds))
}

// digits rounds to so many significant digits, and uses no exponent.
func digits(count int, value float64) string {
	rounded := harness.Must(strconv.ParseFloat(strconv.FormatFloat(value, 'g', count, 64), 64))
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
