package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A console is a command's standard streams. Results go to stdout, and all else to stderr.
type console struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	stage string
	since time.Time // when the stage began, or was last logged
	bar   *progressbar.ProgressBar
}

// note writes one line to stderr.
func (c *console) note(format string, args ...any) {
	c.endProgress()
	_, _ = fmt.Fprintf(c.stderr, format+"\n", args...)
}

// json writes a result as indented JSON.
func (c *console) json(result any) error {
	c.endProgress()
	encoder := json.NewEncoder(c.stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

// progress is a progress.Func. A stage that lasts shows a bar with the time left:
// redrawn in place on a terminal, and now and then in a log.
func (c *console) progress(stage string, done, total int) {
	if stage != c.stage {
		c.endProgress()
		c.stage, c.since = stage, time.Now()
	}
	patience, redraw := 30*time.Second, 30*time.Second
	if file, ok := c.stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		patience, redraw = 500*time.Millisecond, 100*time.Millisecond
	}
	if time.Since(c.since) < patience {
		return
	}
	if total <= done {
		total = done + 1
	}
	if c.bar == nil {
		c.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(c.stderr),
			progressbar.OptionSetDescription(stage), progressbar.OptionThrottle(redraw))
	}
	c.bar.ChangeMax(total)
	_ = c.bar.Set(done)
}

func (c *console) endProgress() {
	if c.bar != nil {
		_ = c.bar.Clear()
	}
	c.stage, c.bar = "", nil
}
