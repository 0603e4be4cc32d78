package graphio

import (
	"context"
	"io"
	"strings"
)

// ReadNames reads a text file of one name a line. Empty lines are left out, and
// the result is never nil. The encoding is as in Options.
func ReadNames(ctx context.Context, path, encoding string) ([]string, error) {
	names := []string{}
	err := withFile(path, func(r io.Reader) error {
		t, err := newText(r, encoding)
		for err == nil && !t.ended {
			var chunk []byte
			if chunk, err = t.next(nil); err != nil {
				break
			}
			if err = t.at(checkEncoding(chunk)); err == nil {
				err = ctx.Err()
			}
			t.line += lineEnds(chunk)
			for line := range strings.FieldsFuncSeq(string(chunk), func(c rune) bool { return c == '\n' || c == '\r' }) {
				if name := strings.TrimSpace(line); name != "" {
					names = append(names, name)
				}
			}
		}
		return err
	})
	return names, err
}
