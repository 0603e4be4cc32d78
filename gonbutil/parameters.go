package gonbutil

import (
	"fmt"
	"strings"

	"github.com/twomode-go/twomode/pkg/fault"
)

// AsParameters rewords an error for a notebook whose parameters are named after
// the library's options. Advice to set the field Format then reads format = "matrix".
func AsParameters(err error) error {
	if err == nil {
		return nil
	}
	return parameterError{err}
}

type parameterError struct{ cause error }

func (e parameterError) Error() string { return fault.Spell(e.cause, assignment) }
func (e parameterError) Unwrap() error { return e.cause }

func assignment(s fault.Setting) string {
	name := strings.ToLower(s.Option[:1]) + s.Option[1:]
	switch value := s.Value.(type) {
	case nil:
		return name
	case bool:
		if name == "header" || name == "comments" || name == "quotes" { // a third value, "", decides from the file
			return fmt.Sprintf("%s = %q", name, Text("%v", value))
		}
	case []string:
		if name == "columns" {
			return fmt.Sprintf("%s = %q", name, strings.Join(value, ","))
		}
	}
	return fmt.Sprintf("%s = %#v", name, s.Value)
}
