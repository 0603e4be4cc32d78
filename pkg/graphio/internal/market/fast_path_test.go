package market

import (
	"testing"

	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

func TestShortInteger(t *testing.T) {
	for text, want := range map[string][2]int{
		"7 1": {7, 1}, "0012/": {12, 4}, "9876543:": {9876543, 7}, "123456789": {12345678, 8}, "é1": {0, 0}, " 1": {0, 0},
	} {
		if n, end := shortInteger([]byte(text+scan.Padding), 0); n != want[0] || end != want[1] {
			t.Errorf("%q: got %d, ending at %d", text, n, end)
		}
	}
}
