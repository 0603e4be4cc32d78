package scan

import (
	"errors"
	"fmt"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
)

// Limits on text. They bound the memory that one row can take, and real files stay far below them.
const (
	MaxLine   = 16 << 20 // bytes in a line
	MaxFields = 1 << 20  // fields in a row
	MaxSpan   = 1 << 20  // bytes in a row that quotes carry over several lines
)

var (
	errLongLine = &fault.TooLargeError{What: "bytes in a line", Limit: MaxLine}
	// ErrManyFields is the error of a row with more than MaxFields fields.
	ErrManyFields = Fatal(&fault.TooLargeError{What: "fields in a row", Limit: MaxFields})
)

// An Error is a fault at a place in a file. Package graphio hands it to its callers as a ParseError.
type Error struct {
	Unit string // "line", or "row" in a binary table
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("%s %d: %v", e.Unit, e.Line, e.Err) }

func (e *Error) Unwrap() error { return e.Err }

// A ChunkError is a fault at a line that is counted from the start of a chunk. [Text.Locate] makes it an [Error].
type ChunkError struct {
	Line int
	Err  error
}

type fatalError struct{ error }

func (e fatalError) Unwrap() error { return e.error }

// Fatal marks the error of a row as one that skipping the row would not settle, such as an ambiguity.
func Fatal(err error) error { return fatalError{err} }

// IsFatal reports whether an error has been marked by Fatal.
func IsFatal(err error) bool {
	_, fatal := errors.AsType[fatalError](err)
	return fatal
}

type causedError struct {
	error
	cause   string
	advised bool
}

func (e *causedError) Unwrap() error { return e.error }

// Because gives the error of a row the cause that it is counted under if the row is skipped: "a missing name".
func Because(cause string, err error) error { return &causedError{err, cause, false} }

// Advised is Because for an error that already says all that would help, so that skipping the row is not advised.
func Advised(cause string, err error) error { return &causedError{err, cause, true} }

// CauseOf returns what Because or Advised says of an error.
func CauseOf(err error) (cause string, advised bool) {
	if caused, ok := errors.AsType[*causedError](err); ok {
		return caused.cause, caused.advised
	}
	return "another fault", false
}

// WidthError says that the current row does not have the given number of fields.
func (s *Scanner) WidthError(width int) error {
	return Because("the wrong number of fields",
		fmt.Errorf("it has %s, and a row here has %d", phrase.Count(len(s.Fields), "field"), width))
}
