package bigraph

import "fmt"

// A Side is one of the two sets of nodes.
type Side uint8

// The sides. GEBE calls them U and V.
const (
	Top Side = iota
	Bottom
)

func (s Side) String() string {
	if s == Bottom {
		return "bottom"
	}
	return "top"
}

// Other is the opposite side.
func (s Side) Other() Side { return Top + Bottom - s }

// MarshalText writes "top" or "bottom".
func (s Side) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads "top" or "bottom".
func (s *Side) UnmarshalText(text []byte) error {
	switch string(text) {
	case "top":
		*s = Top
	case "bottom":
		*s = Bottom
	default:
		return fmt.Errorf("there is no side %q: use top or bottom", text)
	}
	return nil
}
