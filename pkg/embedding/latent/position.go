package latent

import (
	"cmp"
	"math"
	"slices"
)

// A position is an angle as a uint32, so that arithmetic wraps around the circle.
const (
	turn    = 1 << 32
	logTurn = 32
)

// offset is the signed way from one position to another.
func offset(from, to uint32) float32 { return float32(int32(to - from)) }

// distance is the length of that way.
func distance(a, b uint32) float32 { return float32(min(a-b, b-a)) }

// shifted moves a position by a signed length.
func shifted(position uint32, by float32) uint32 { return position + uint32(int64(by)) }

func angleOf(position uint32) float64 { return float64(position) * (2 * math.Pi / turn) }

func positionOf(angle float64) uint32 {
	return uint32(int64(math.Round(angle * (turn / (2 * math.Pi)))))
}

// A place is a node and where it lies.
type place struct {
	position uint32
	node     int32
}

// A sorter orders nodes around the circle, reusing its memory.
type sorter struct{ places, spare []place }

// sort lists n nodes by position and then by number. The list lasts until the next call.
func (s *sorter) sort(n int, position func(node int) uint32) []place {
	s.places, s.spare = slices.Grow(s.places[:0], n)[:n], slices.Grow(s.spare[:0], n)[:n]
	for node := range s.places {
		s.places[node] = place{position(node), int32(node)}
	}
	if n < 64 {
		slices.SortStableFunc(s.places, func(a, b place) int { return cmp.Compare(a.position, b.position) })
		return s.places
	}
	// Every sweep sorts, and a radix sort takes a tenth of the time.
	const digit = 11
	for shift := 0; shift < logTurn; shift += digit {
		var starts [1 << digit]int32
		for _, p := range s.places {
			starts[p.position>>shift%(1<<digit)]++
		}
		sum := int32(0)
		for i, count := range &starts {
			starts[i], sum = sum, sum+count
		}
		for _, p := range s.places {
			start := &starts[p.position>>shift%(1<<digit)]
			s.spare[*start] = p
			*start++
		}
		s.places, s.spare = s.spare, s.places
	}
	return s.places
}
