package fault

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Setting is an option that a message names, with the value that it advises.
type Setting struct {
	Option string // the field of the options struct, such as "SkipBadRows"
	Value  any    // a bool, number, string or []string; nil names the option alone
}

// String spells the setting as Go would: SkipBadRows: true.
func (s Setting) String() string {
	if s.Value == nil {
		return s.Option
	}
	return fmt.Sprintf("%s: %#v", s.Option, s.Value)
}

// An OptionError is an error whose message names options: the one that is wrong,
// or those that would help.
type OptionError struct {
	Settings []Setting // in the order of the message

	format string
	args   []any
}

// Errorf is fmt.Errorf for a message that names options. Pass each as a [Setting], for the verb %v.
func Errorf(format string, args ...any) error {
	e := &OptionError{format: format, args: args}
	for _, arg := range args {
		if setting, ok := arg.(Setting); ok {
			e.Settings = append(e.Settings, setting)
		}
	}
	return e
}

func (e *OptionError) Error() string { return e.Unwrap().Error() }

// Unwrap returns the error as fmt.Errorf makes it, which wraps the arguments of %w.
func (e *OptionError) Unwrap() error { return fmt.Errorf(e.format, e.args...) }

// Spell returns the message of err with every [Setting] in it written by spell.
func Spell(err error, spell func(Setting) string) string {
	if e, ok := err.(*OptionError); ok { //nolint:errorlint // Spell descends one wrapper at a time
		return e.spell(spell)
	}
	// Any other wrapper holds the messages of its causes in its own.
	message := err.Error()
	for _, cause := range causes(err) {
		message = strings.Replace(message, cause.Error(), Spell(cause, spell), 1)
	}
	return message
}

func (e *OptionError) spell(spell func(Setting) string) string {
	args := slices.Clone(e.args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case Setting:
			args[i] = spell(arg)
		case error:
			args[i] = errors.New(Spell(arg, spell))
		}
	}
	return fmt.Errorf(e.format, args...).Error()
}

func causes(err error) []error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return joined.Unwrap()
	}
	if cause := errors.Unwrap(err); cause != nil {
		return []error{cause}
	}
	return nil
}
