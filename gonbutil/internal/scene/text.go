package scene

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
)

// Sizes of text.
const (
	TitleSize = 13
	NameSize  = 12 // of an axis
	LabelSize = 11 // of ticks and legend entries
	SmallSize = 10 // of notes and of values on bars

	maxLabelWidth = 190
)

// Font is DejaVu Sans at the given size. Unlike gonum/plot's own fonts it has
// superscripts, subscripts and most mathematical signs.
func Font(size float64) font.Font {
	return font.Font{Typeface: "DejaVu", Variant: "Sans", Size: font.Length(size)}
}

// Fonts holds the face of Font.
var Fonts = sync.OnceValue(func() *font.Cache {
	face, err := opentype.Parse(dejavusans.TTF)
	if err != nil {
		panic(err) // the font is compiled in
	}
	return font.NewCache(font.Collection{{Font: Font(0), Face: face}})
})

// TextWidth is the width of one line of text.
func TextWidth(text string, size float64) float64 {
	face := Fonts().Lookup(Font(size), font.Length(size))
	return float64(face.Width(text))
}

// oneLine replaces control characters, which XML forbids and a label has no room for.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// Shorten fits a label on one line of the given width. It puts … in place of words
// in the middle, since long names often differ only at one end. Only a word that is
// itself too wide is cut.
func Shorten(label string, size, width float64) string {
	label = oneLine(label)
	if TextWidth(label, size) <= width {
		return label
	}
	if short, fits := elide(strings.Fields(label), " ", size, width); fits {
		return short
	}
	if short, fits := elide(joinedWords.FindAllString(label, -1), "", size, width); fits {
		return short
	}
	short, _ := elide(strings.Split(label, ""), "", size, width)
	return short
}

// joinedWords matches the parts of a name such as Bombus.terrestris, each with the mark that ends it.
var joinedWords = regexp.MustCompile(`[^._/-]*[._/-]|.+`)

// elide joins as many parts as fit, a third of them from the end. It fails if the first does not fit.
func elide(parts []string, separator string, size, width float64) (short string, fits bool) {
	for keep := min(len(parts)-1, int(width)); keep > 0; keep-- {
		last := (keep + 1) / 3
		kept := slices.Concat(parts[:keep-last], []string{"…"}, parts[len(parts)-last:])
		if short = strings.Join(kept, separator); TextWidth(short, size) <= width {
			return short, true
		}
	}
	return "…", false
}

// Wrap breaks text into lines of the given width: at spaces, and after the marks that join a word too wide for a line.
func Wrap(text string, size, width float64) []string {
	var lines []string
	add := func(separator, word string) {
		if last := len(lines) - 1; last >= 0 && TextWidth(lines[last]+separator+word, size) <= width {
			lines[last] += separator + word
		} else {
			lines = append(lines, Shorten(word, size, width))
		}
	}
	for word := range strings.FieldsSeq(oneLine(text)) {
		parts := []string{word}
		if TextWidth(word, size) > width {
			parts = joinedWords.FindAllString(word, -1)
		}
		add(" ", parts[0])
		for _, part := range parts[1:] {
			add("", part)
		}
	}
	return lines
}
