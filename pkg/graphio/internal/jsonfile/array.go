package jsonfile

import (
	"errors"
	"io"

	"github.com/twomode-go/twomode/pkg/graphio/internal/encode"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
)

// Items returns the items of a JSON array, one a line, so that they can be checked and read on all cores.
func Items(s *source.Source, array io.Reader) *scan.Text {
	t := scan.NewRows(s.Pipe(func(w io.Writer) error { return writeItems(w, array) }), 0)
	t.Unit = "record"
	return t
}

var errArray = source.Damaged(errors.New("it is not one whole JSON array"))

// writeItems blanks the array's brackets and all line ends, and turns the commas between its items into line ends.
func writeItems(w io.Writer, array io.Reader) error {
	var n nesting
	buffer, closed := make([]byte, encode.BufferSize), false
	for {
		length, readErr := array.Read(buffer)
		for i, c := range buffer[:length] {
			if n.depth > 1 && !structural[c] && !n.escaped {
				continue
			}
			before := n
			n.pass(c)
			switch {
			case c <= ' ' && !n.quoted:
				buffer[i] = ' '
			case closed:
				return errArray
			case before.depth == 0 || n.depth == 0:
				buffer[i], closed = ' ', n.depth == 0
			case c == ',' && n.depth == 1 && !n.quoted:
				buffer[i] = '\n'
			}
		}
		if _, err := w.Write(buffer[:length]); err != nil {
			return err
		}
		switch {
		case errors.Is(readErr, io.EOF) && closed:
			return nil
		case errors.Is(readErr, io.EOF):
			return errArray
		case readErr != nil:
			return readErr
		}
	}
}

// A nesting follows how deep in arrays and objects a JSON text is.
type nesting struct {
	depth           int
	quoted, escaped bool
}

// structural marks the bytes that can change a nesting or end a line.
var structural = [256]bool{'"': true, '\\': true, '[': true, ']': true, '{': true, '}': true, '\n': true, '\r': true}

func (n *nesting) pass(c byte) {
	switch {
	case n.escaped:
		n.escaped = false
	case c == '"':
		n.quoted = !n.quoted
	case n.quoted:
		n.escaped = c == '\\'
	case c == '[' || c == '{':
		n.depth++
	case c == ']' || c == '}':
		n.depth--
	}
}

func depthOf(text string) (deepest int) {
	var n nesting
	for i := range len(text) {
		if structural[text[i]] || n.escaped {
			n.pass(text[i])
			deepest = max(deepest, n.depth)
		}
	}
	return deepest
}
