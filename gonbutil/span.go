package gonbutil

import "math"

// A span is the range of the values it has seen, NaN aside.
type span struct{ low, high float64 }

func emptySpan() span { return span{math.Inf(1), math.Inf(-1)} }

func (s span) empty() bool { return s.low > s.high }

func (s span) widened(length float64) span {
	return span{(s.low + s.high - length) / 2, (s.low + s.high + length) / 2}
}

func (s *span) see(values ...float64) {
	for _, value := range values {
		if !math.IsNaN(value) {
			s.low, s.high = min(s.low, value), max(s.high, value)
		}
	}
}
