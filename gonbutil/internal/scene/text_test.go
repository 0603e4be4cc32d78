package scene

import "testing"

func TestShortenKeepsBothEnds(t *testing.T) {
	for label, want := range map[string]string{
		"":        "",
		"a\nname": "a name",
		"Proceedings of the Society for Networks, no. 20": "Proceedings …no. 20",
	} {
		if got := Shorten(label, LabelSize, 122); got != want {
			t.Errorf("%q is shortened to %q, not %q", label, got, want)
		}
	}
}
