package main

import (
	"io"
	"os"
	"unicode"

	"golang.org/x/term"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// eraseLine returns a terminal's cursor to the start of its line, and clears that.
const eraseLine = "\r\x1b[K"

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// visible replaces a character that a terminal would obey by one that it shows, such as ␛ for escape.
func visible(c rune) rune {
	const controlPictures = 0x2400
	switch {
	case c == '\t' || c == '\n':
		return c
	case c < ' ':
		return controlPictures + c
	case unicode.IsControl(c):
		return unicode.ReplacementChar
	}
	return c
}

// writeVisibly runs write on w. If w is a terminal, no name in the text can act as a command to it.
// Files and pipes get the exact bytes.
func writeVisibly(w io.Writer, write func(io.Writer) error) error {
	if !isTerminal(w) {
		return write(w)
	}
	filtered := transform.NewWriter(w, runes.Map(visible))
	if err := write(filtered); err != nil {
		return err
	}
	return filtered.Close()
}
