package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/bench/sweep/job"
)

// A run that is quicker than this is repeated, and its least time counts.
const patience = 300 * time.Millisecond

// peerless jobs have no peer here. bench/community and bench/map time graph-tool and B-Mercator, which take minutes.
var peerless = []string{"blocks", "map-2", "structure", "plot", "report"}

// A runner times jobs, each in a process of its own.
type runner struct {
	scratch        string
	command, noasm func() string // built on first use
}

func newRunner(scratch string) *runner {
	build := func(name string, args ...string) func() string {
		return sync.OnceValue(func() string {
			path := filepath.Join(scratch, name)
			harness.Run("go", append([]string{"build", "-o", path}, args...)...)
			return path
		})
	}
	return &runner{scratch, build("twomode", "./cmd/twomode"), build("noasm", "-tags", "noasm", "./bench/sweep")}
}

func (r *runner) time(route string, j job.Job, in job.Input, small bool) timing {
	input, self := string(harness.Must(json.Marshal(in))), harness.Must(os.Executable())
	switch {
	case route == "library":
		return reported(harness.Program{Path: self, Args: []string{"-profile", *profile, j.Name, input}})
	case route == "command" && j.Command == nil:
	case route == "command":
		return whole(harness.Program{Path: r.command(), Args: j.Command(in), Discard: true})
	case route == "cell":
		return r.cell(fmt.Sprintf("job.Run(%q, %q, 0)", j.Name, input))
	case route == "peer" && j.Name == "map":
		if *bmercator == "" || !small {
			return timing{}
		}
		return reported(harness.Script("bench/sweep/peer.py", j.Name, input, *bmercator))
	case route == "peer" && slices.Contains(peerless, j.Name):
	case route == "peer":
		return reported(harness.Script("bench/sweep/peer.py", j.Name, input))
	case route != "avx2" && route != "noasm":
		log.Fatalf("there is no route %q", route)
	case j.Kernels && route == "avx2":
		narrow := []string{"GODEBUG=cpu.avx512f=off"}
		return reported(harness.Program{Path: self, Args: []string{j.Name, input}, Env: narrow})
	case j.Kernels:
		return reported(harness.Program{Path: r.noasm(), Args: []string{j.Name, input}})
	}
	return timing{}
}

// attempt runs a program within the limit, and returns the time of its whole process.
func attempt(program harness.Program) (harness.Process, timing) {
	ctx, cancel := context.WithTimeout(context.Background(), *limit)
	defer cancel()
	process, err := program.Run(ctx)
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return process, timing{Seconds: limit.Seconds(), stopped: true}
	case err != nil:
		log.Print(err)
		exit, exited := errors.AsType[*exec.ExitError](err)
		refused := exited && exit.ExitCode() == 1 // a panic gives 2
		return process, timing{Seconds: process.Seconds, refused: refused, failed: !refused}
	}
	return process, timing{Seconds: process.Seconds}
}

// reported is the time that a program prints.
func reported(program harness.Program) timing {
	process, t := attempt(program)
	if t.finished() {
		harness.Check(json.Unmarshal(process.Stdout, &t))
	}
	return t
}

// whole is the least time of a program's process.
func whole(program harness.Program) timing {
	began := time.Now()
	_, best := attempt(program)
	for best.finished() && time.Since(began) < patience {
		_, again := attempt(program)
		best.Seconds = min(best.Seconds, again.Seconds)
	}
	return best
}

// cell is the time of a statement's cell, compiling included, in a notebook that has run one cell before.
func (r *runner) cell(statement string) timing {
	const source = `{"nbformat": 4, "nbformat_minor": 4,
		"metadata": {"kernelspec": {"name": "gonb", "language": "go", "display_name": "Go"}},
		"cells": [{"cell_type": "code", "execution_count": null, "metadata": {}, "outputs": [], "source": %s},
		{"cell_type": "code", "execution_count": null, "metadata": {}, "outputs": [], "source": %s}]}`
	first := "import \"github.com/twomode-go/twomode/bench/sweep/job\"\n%%\nprintln(job.Lists)"
	path := filepath.Join(r.scratch, "cell.ipynb")
	text := fmt.Appendf(nil, source, harness.Must(json.Marshal(first)), harness.Must(json.Marshal("%%\n"+statement)))
	harness.Check(os.WriteFile(path, text, 0o600))
	process, t := attempt(harness.Program{Path: *papermill, Args: []string{path, "-"}})
	if t.finished() {
		var notebook struct {
			Cells []struct {
				Metadata struct{ Papermill struct{ Duration float64 } }
			}
		}
		harness.Check(json.Unmarshal(process.Stdout, &notebook))
		t.Seconds = notebook.Cells[len(notebook.Cells)-1].Metadata.Papermill.Duration
	}
	return t
}
