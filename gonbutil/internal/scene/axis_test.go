package scene

import (
	"math"
	"strings"
	"testing"
)

func TestNumber(t *testing.T) {
	for x, want := range map[float64]string{
		0: "0", 0.031249: "0.0312", -2.5: "−2.5", 999.6: "1,000", 12345.6: "12,346", -123456: "−123,456",
		1.5e-7: "1.5×10⁻⁷", 1e-5: "10⁻⁵", 9.9999e-5: "0.0001", 2.1e10: "2.1×10¹⁰", math.Inf(1): "∞", math.NaN(): "–",
	} {
		if got := Number(x, 3); got != want {
			t.Errorf("%v is written %q, not %q", x, got, want)
		}
	}
}

func TestTickLabels(t *testing.T) {
	for _, test := range []struct {
		log       bool
		low, high float64
		want      string
	}{
		{false, 0, 0.7, "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7"},
		{false, -30, 100, "−20 0 20 40 60 80 100"},
		{true, 1e-4, 1, "10⁻⁴ 10⁻³ 10⁻² 10⁻¹ 1"},
		{true, 1e-13, 1, "10⁻¹² 10⁻¹⁰ 10⁻⁸ 10⁻⁶ 10⁻⁴ 10⁻² 1"},
		{true, 20, 30, "10 20 50"},
		{true, 1, 1, "0.5 1 2"},
	} {
		axis := Axis{Log: test.log}
		axis.Cover(axis.Plotted(test.low), axis.Plotted(test.high), 0)
		var labels []string
		for _, tick := range axis.Ticks() {
			labels = append(labels, strings.Fields(tick.Label)...)
		}
		if got := strings.Join(labels, " "); got != test.want {
			t.Errorf("%v to %v: %s, not %s", test.low, test.high, got, test.want)
		}
	}
}
