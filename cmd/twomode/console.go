package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/alecthomas/kong"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A console is a command's standard streams. Results go to stdout, and all else to stderr.
type console struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	parsed         []*kong.Path // the command line, step by step

	stage        string
	since, shown time.Time // when the stage began, and when it was last shown
	first        int       // the work that was done when it began
	bar          *progressbar.ProgressBar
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

// progress is a progress.Func. A stage that lasts shows the time left at its pace so
// far: beside a bar on a terminal, and in a line now and then in a log.
func (c *console) progress(stage string, done, total int) {
	if stage != c.stage || done < c.first {
		c.endProgress()
		c.stage, c.since, c.shown, c.first = stage, time.Now(), time.Now(), done
	}
	if time.Since(c.shown) < 500*time.Millisecond {
		return
	}
	file, _ := c.stderr.(*os.File)
	onTerminal := file != nil && term.IsTerminal(int(file.Fd()))
	if !onTerminal && time.Since(c.shown) < 30*time.Second {
		return
	}
	c.shown = time.Now()
	text := fmt.Sprintf("%s: %v so far", stage, time.Since(c.since).Round(time.Second))
	if c.first < done && done < total {
		left := time.Duration(float64(time.Since(c.since)) * float64(total-done) / float64(done-c.first))
		text += fmt.Sprintf(", about %v left", left.Round(time.Second))
	}
	if !onTerminal {
		_, _ = fmt.Fprintln(c.stderr, text)
		return
	}
	if c.bar == nil {
		c.bar = progressbar.NewOptions(1, progressbar.OptionSetWriter(c.stderr),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
	}
	c.bar.ChangeMax(max(total, done+1))
	_ = c.bar.Set(done)
	c.bar.Describe(text)
}

func (c *console) endProgress() {
	if c.bar != nil {
		_ = c.bar.Clear()
	}
	c.stage, c.bar = "", nil
}
