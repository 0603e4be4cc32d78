package gonbutil

import (
	"encoding/gob"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"os"
	"strings"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/twomode-go/twomode/pkg/dataset"
)

// A bundle is one output in several formats, of which the front end shows the richest.
type bundle = map[protocol.MIMEType]any

func init() { gob.Register(map[string]any{}) } // JSON in a bundle; the kernel registers it too

// send passes an output to the kernel, or outside a notebook prints its text.
var send = func(output *protocol.DisplayData) {
	if gonbui.IsNotebook {
		gonbui.SendData(output)
		gonbui.Sync() // or the cell may end, and the kernel stop reading, before it arrives
	} else if text, ok := output.Data[protocol.MIMETextPlain]; ok {
		fmt.Println(text)
	}
}

func display(output *protocol.DisplayData) {
	bar.clear()
	send(output)
}

// mathSigns would start a formula. MathJax does not look across elements for one.
var mathSigns = strings.NewReplacer("$", "<span>$</span>", `\`, `<span>\</span>`)

// escape makes HTML that shows text as it is.
func escape(text string) string { return mathSigns.Replace(html.EscapeString(text)) }

// Check ends the cell with the error's message, unless it is nil. That also stops
// "Run All" and fails a papermill run. Outside a notebook it panics.
func Check(err error) {
	if err == nil {
		return
	}
	if !gonbui.IsNotebook {
		panic(err)
	}
	bar.clear()
	fmt.Fprintln(os.Stderr, "Error:", err.Error()+whereSought(err))
	os.Exit(1)
}

// whereSought explains a missing file. In JupyterLab a cell runs in its notebook's folder, which few expect.
func whereSought(err error) string {
	folder, _ := os.Getwd()
	if !errors.Is(err, fs.ErrNotExist) || folder == "" {
		return ""
	}
	return "\nA relative path starts at " + folder + "."
}

// Must returns the value of a call that may fail, after Check.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Scale returns paper or quick, as scale names it. Any other scale ends the cell.
func Scale[T any](scale string, paper, quick T) T {
	if scale == "quick" {
		return quick
	}
	if scale != "paper" {
		Check(fmt.Errorf(`scale is %q, but must be "paper" or "quick"`, scale))
	}
	return paper
}

// Missing reports whether err, from loading the named dataset, says that it cannot
// be had, and if so says in the notebook that it is left out. Any other error ends
// the cell, as does that one when the environment has TWOMODE_REQUIRE_DATA=1.
func Missing(name string, err error) bool {
	if !errors.Is(err, dataset.ErrUnavailable) {
		Check(err)
		return false
	}
	if os.Getenv("TWOMODE_REQUIRE_DATA") == "1" {
		Check(fmt.Errorf("dataset %s is missing, and TWOMODE_REQUIRE_DATA is set: %w", name, err))
	}
	Say("**Dataset %s is missing** and is left out: %v", name, err)
	return true
}
