package graphio

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// A ParseError is a fault at a line of a file. Input past a limit wraps a [fault.TooLargeError],
// and a message that advises an option a [fault.OptionError].
type ParseError struct {
	Path string // "" for a stream
	Line int    // from 1; in a Parquet file or a workbook, the row
	Err  error

	unit string
}

func (e *ParseError) Error() string {
	message := fmt.Sprintf("%s %d: %v", cmp.Or(e.unit, "line"), e.Line, e.Err)
	if e.Path == "" {
		return message
	}
	return e.Path + ": " + message
}

func (e *ParseError) Unwrap() error { return e.Err }

// inFile gives an error, if there is one, the path of the file that it concerns.
func inFile(path string, err error) error {
	if failure, ok := errors.AsType[*scan.Error](err); ok {
		return &ParseError{Path: path, Line: failure.Line, Err: failure.Err, unit: failure.Unit}
	}
	if err == nil || path == "" {
		return err
	}
	return fmt.Errorf("%s: %w", path, err)
}
