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

// A Program is a command line.
type Program struct {
	Path    string
	Args    []string
	Env     []string // added to the benchmark's own
	Discard bool     // whether to drop what it writes to standard output
}

// Script is the Program that runs a Python script.
func Script(path string, args ...string) Program {
	return Program{Path: cmp.Or(os.Getenv("PYTHON"), "python3"), Args: append([]string{path}, args...)}
}

// Run runs the program until it ends or ctx is done. Settings that hold OpenBLAS to an
// older processor are left out of its environment, as they would slow a peer.
func (p Program) Run(ctx context.Context) (Process, error) {
	command := exec.CommandContext(ctx, p.Path, p.Args...)
	command.Env = slices.DeleteFunc(append(os.Environ(), p.Env...), func(setting string) bool {
		return strings.HasPrefix(setting, "OPENBLAS_CORETYPE=") || strings.HasPrefix(setting, "OPENBLAS_L2_SIZE=")
	})
	var stdout, stderr bytes.Buffer
	if !p.Discard {
		command.Stdout = &stdout
	}
	forgetOwnPeak()
	start := time.Now()
	timed := &timedNotes{start: start}
	command.Stderr, command.WaitDelay = io.MultiWriter(&stderr, timed), time.Second
	if err := command.Run(); err != nil {
		return Process{Seconds: time.Since(start).Seconds()}, fmt.Errorf("%.200s: %w\n%s", command, err, &stderr)
	}
	state := command.ProcessState
	return Process{
		Seconds:    time.Since(start).Seconds(),
		CPUSeconds: (state.UserTime() + state.SystemTime()).Seconds(),
		PeakMB:     peakMB(state),
		Stdout:     stdout.Bytes(),
		Notes:      timed.notes,
	}, nil
}

// Run runs a program that must succeed.
func Run(path string, args ...string) Process {
	return Must(Program{Path: path, Args: args}.Run(context.Background()))
}

// Python runs a script that prints one JSON value, and decodes that into result.
func Python(result any, script string, args ...string) Process {
	process := Must(Script(script, args...).Run(context.Background()))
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
