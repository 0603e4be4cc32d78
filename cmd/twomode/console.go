package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// A console is a command's standard streams. Results go to stdout, by way of write, and all else to stderr.
type console struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	parsed         []*kong.Path // the command line, step by step
	speller        speller      // words errors with the command's flags

	meter meter
}

// note writes one line to stderr.
func (c *console) note(format string, args ...any) {
	c.endProgress()
	_, _ = fmt.Fprintln(c.stderr, strings.Map(visible, fmt.Sprintf(format, args...)))
}

// write runs a writer of results on stdout.
func (c *console) write(write func(io.Writer) error) error {
	c.endProgress()
	return writeVisibly(c.stdout, write)
}

// json writes a result as indented JSON.
func (c *console) json(result any) error {
	return c.write(func(w io.Writer) error { return writeJSON(w, result) })
}

func writeJSON(w io.Writer, result any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

// progress is a progress.Func.
func (c *console) progress(stage string, done, total int) {
	c.meter.report(c.stderr, stage, done, total)
}

func (c *console) endProgress() { c.meter.end() }

// firstGiven names the first flag on the command line that has one of these names or groups, or is empty.
func (c *console) firstGiven(wanted ...string) string {
	for _, step := range c.parsed {
		flag := step.Flag
		if flag == nil {
			continue
		}
		if slices.Contains(wanted, flag.Name) || flag.Group != nil && slices.Contains(wanted, flag.Group.Key) {
			return dashed(flag.Name)
		}
	}
	return ""
}
