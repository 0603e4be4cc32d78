package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/twomode-go/twomode/pkg/fault"
)

// A speller words the library's settings as the flags of one command. The flag
// --skip-bad-rows sets the option SkipBadRows. A flag whose name differs from its
// option's says so in a tag, such as option:"FalseDiscovery".
type speller struct{ command *kong.Node }

// message returns the text of err, with flags in place of the options that it names.
func (s speller) message(err error) string { return fault.Spell(err, s.spell) }

// spell writes a setting so that it can be pasted into a shell.
func (s speller) spell(setting fault.Setting) string {
	name, separator := s.flagOf(setting.Option)
	switch value := setting.Value.(type) {
	case nil:
		return dashed(name)
	case bool:
		if !value {
			name = "no-" + name
		}
		return dashed(name)
	case []string:
		if separator != noSeparator {
			return withValue(name, kong.JoinEscaped(value, separator))
		}
		repeats := make([]string, len(value))
		for i, item := range value {
			repeats[i] = withValue(name, item)
		}
		return strings.Join(repeats, " ")
	default:
		return withValue(name, fmt.Sprint(value))
	}
}

// noSeparator is what kong makes of sep:"none": the flag repeats for each item.
const noSeparator = -1

// flagOf returns the name of an option's flag, and the separator of its items if it is a list.
func (s speller) flagOf(option string) (name string, separator rune) {
	for _, flag := range s.command.Flags {
		sameName := strings.EqualFold(strings.ReplaceAll(flag.Name, "-", ""), option)
		if sameName || flag.Tag.Get("option") == option {
			return flag.Name, flag.Tag.Sep
		}
	}
	return strings.ToLower(wordStart.ReplaceAllString(option, "$1-$2")), ','
}

var (
	wordStart = regexp.MustCompile(`([a-z])([A-Z])`)
	shellSafe = regexp.MustCompile(`^[\pL\pN_@%+=:,./-]+$`)
)

func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}

func withValue(name, value string) string {
	if strings.HasPrefix(value, "-") { // a separate word would be taken for a flag
		return "--" + name + "=" + shellQuote(value)
	}
	return dashed(name) + " " + shellQuote(value)
}

// shellQuote makes text one word of a POSIX shell.
func shellQuote(text string) string {
	if shellSafe.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
