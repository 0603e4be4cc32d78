package gonbutil

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/janpfeifer/gonb/gonbui"

	"github.com/twomode-go/twomode/pkg/dataset"
)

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
	fmt.Fprintln(os.Stderr, "Error:", err.Error()+workingFolderHint(err))
	os.Exit(1)
}

// workingFolderHint explains a missing file. In JupyterLab a cell runs in its notebook's folder, which few expect.
func workingFolderHint(err error) string {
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
