// Package harness is what the benchmarks share: timing a job, running a peer
// beside it, and printing the two as a Markdown table.
//
// Run a benchmark from the root of the checkout, with $PYTHON naming an
// interpreter that has the peers.
package harness

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"
)

// Must ends the benchmark on an error.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Check ends the benchmark on an error.
func Check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Best returns the least of runs timings of job, in seconds.
func Best(runs int, job func()) float64 {
	seconds := make([]float64, runs)
	for i := range seconds {
		runtime.GC()
		start := time.Now()
		job()
		seconds[i] = time.Since(start).Seconds()
	}
	return slices.Min(seconds)
}

// A Process is what running a program cost, and what it printed.
type Process struct {
	Seconds, CPUSeconds float64
	PeakMB              float64 // resident; 0 except on Linux
	Stdout              []byte
	Notes               []Note
}

// A Note is what a program wrote to standard error at once, and how long after its start.
type Note struct {
	Seconds float64
	Text    string
}

type timedNotes struct {
	start time.Time
	notes []Note
}

func (n *timedNotes) Write(text []byte) (int, error) {
	n.notes = append(n.notes, Note{time.Since(n.start).Seconds(), string(text)})
	return len(text), nil
}

// Run runs a program to its end. Settings that hold OpenBLAS to an older
// processor are left out of its environment, as they would slow a peer.
func Run(program string, args ...string) Process {
	command := exec.CommandContext(context.Background(), program, args...)
	command.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "OPENBLAS_CORETYPE=") || strings.HasPrefix(setting, "OPENBLAS_L2_SIZE=")
	})
	var stdout, stderr bytes.Buffer
	forgetOwnPeak()
	start := time.Now()
	timed := &timedNotes{start: start}
	command.Stdout, command.Stderr = &stdout, io.MultiWriter(&stderr, timed)
	if err := command.Run(); err != nil {
		log.Fatalf("%s: %v\n%s", command, err, &stderr)
	}
	state := command.ProcessState
	return Process{time.Since(start).Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peakMB(state), stdout.Bytes(), timed.notes}
}

// Python runs a script that prints one JSON value, and decodes that into result.
func Python(result any, script string, args ...string) Process {
	process := Run(cmp.Or(os.Getenv("PYTHON"), "python3"), append([]string{script}, args...)...)
	Check(json.Unmarshal(process.Stdout, result))
	return process
}

// Header starts a table.
func Header(columns ...string) {
	fmt.Printf("\n| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}

// Row prints one row of a table, with floats to three digits.
func Row(cells ...any) {
	for _, cell := range cells {
		if number, ok := cell.(float64); ok && number < 1000 {
			cell = fmt.Sprintf("%.3g", number)
		} else if ok {
			cell = fmt.Sprintf("%.0f", number)
		}
		fmt.Printf("| %v ", cell)
	}
	fmt.Println("|")
}

// Ratio says how many times ours is less than theirs.
func Ratio(theirs, ours float64) string { return fmt.Sprintf("%.1fx", theirs/ours) }
