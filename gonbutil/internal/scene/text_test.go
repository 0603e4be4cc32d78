package scene

import (
	"slices"
	"testing"
)

func TestShortenKeepsWholeWordsFromBothEnds(t *testing.T) {
	for label, want := range map[string]string{
		"":        "",
		"a\nname": "a name",
		"Proceedings of the Society for Networks, no. 20": "Proceedings of … 20",
		"Lasioglossum subfasciatum":                       "Lasioglossum …",
		"ENSG00000000003_ENSG00000000419":                 "ENSG000000…00419",
	} {
		if got := Shorten(label, LabelSize, 122); got != want {
			t.Errorf("%q is shortened to %q, not %q", label, got, want)
		}
	}
}

func TestWrapBreaksOnlyAWordThatIsTooWide(t *testing.T) {
	want := []string{"A mean of about", "0.25 in", "Xanthogramma.", "pedissequum"}
	if got := Wrap("A mean of about 0.25 in Xanthogramma.pedissequum", LabelSize, 108); !slices.Equal(got, want) {
		t.Errorf("the lines are %q", got)
	}
}
