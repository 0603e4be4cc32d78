package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// program prepares to run twomode as a process of its own, after a shell command such as ulimit.
func program(t *testing.T, setup string, args ...string) (*exec.Cmd, *strings.Builder) {
	script := []string{"-c", setup + `; exec "$0" "$@"`, os.Args[0]}
	process, stderr := exec.CommandContext(t.Context(), "sh", append(script, args...)...), new(strings.Builder)
	process.Env, process.Stderr = append(os.Environ(), programVariable+"=1"), stderr
	return process, stderr
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const ampleLimit = "ulimit -d 100000000"

func TestASignalEndsAStalledWrite(t *testing.T) {
	for _, setup := range []string{":", ampleLimit} {
		process, stderr := program(t, setup, "generate", "--top", "20000", "--bottom", "20000")
		stdout, err := process.StdoutPipe()
		must(t, err)
		must(t, process.Start())
		_, err = stdout.Read(make([]byte, 1)) // and no more, so that the pipe fills
		must(t, err)
		must(t, process.Process.Signal(syscall.SIGTERM))
		if _ = process.Wait(); process.ProcessState.ExitCode() != 143 || stderr.String() != "twomode: interrupted\n" {
			t.Errorf("after %q: %v, with %q", setup, process.ProcessState, stderr)
		}
	}
}

func TestAHangupLeavesNoPartOfAFile(t *testing.T) {
	folder := t.TempDir()
	output := filepath.Join(folder, "edges.tsv.gz")
	process, stderr := program(t, ":", "generate", "--top", "200000", "--bottom", "200000", "-o", output)
	must(t, process.Start())
	writing := func() bool {
		drafts, _ := filepath.Glob(filepath.Join(folder, "*"))
		if len(drafts) == 0 {
			return false
		}
		info, err := os.Stat(drafts[0])
		return err == nil && info.Size() > 0
	}
	for deadline := time.Now().Add(time.Minute); !writing() && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	must(t, process.Process.Signal(syscall.SIGHUP))
	_ = process.Wait()
	if process.ProcessState.Success() {
		t.Skip("the file was finished before the signal came")
	}
	if left, _ := os.ReadDir(folder); process.ProcessState.ExitCode() != 129 || len(left) > 0 {
		t.Errorf("%v, with %q, left %v", process.ProcessState, stderr, left)
	}
}

func TestAJobFinishesOrIsRefusedInOneLine(t *testing.T) {
	if process, _ := program(t, "ulimit -d 180000", "--version"); process.Run() != nil {
		t.Skip("this build cannot even start under such a limit, as with the race detector")
	}
	folder := t.TempDir()
	input := filepath.Join(t.TempDir(), "edges.tsv")
	succeed(t, "generate", "--top", "200000", "--bottom", "200000", "-o", input)
	refusals := 0
	for _, kibibytes := range []int{160_000, 170_000, 180_000, 600_000} {
		output := filepath.Join(folder, "edges.parquet")
		process, stderr := program(t, fmt.Sprint("ulimit -d ", kibibytes), "convert", input, "-o", output)
		if process.Run() == nil {
			must(t, os.Remove(output))
			continue
		}
		refusals++
		lines := strings.Split(strings.TrimSpace(stderr.String()), "\n")
		left, _ := os.ReadDir(folder)
		if len(lines) > 2 || !strings.Contains(lines[len(lines)-1], "not enough memory") || len(left) > 0 {
			t.Errorf("under %d KiB: %v, with %.300q, left %v", kibibytes, process.ProcessState, stderr, left)
		}
	}
	if refusals == 0 || refusals == 4 {
		t.Errorf("%d of 4 limits were too low, so they do not test both outcomes", refusals)
	}
}

func TestAProcessThatFillsItsContainerIsStopped(t *testing.T) {
	const limit, step = 256 << 20, 8 << 20
	used := 0.0
	free := func() float64 { used += step; return limit - used }
	err := watchMemory(free, func() float64 { return used })
	if used >= limit || used < limit*3/4 || !strings.Contains(err.Error(), "256 MiB") {
		t.Errorf("stopped at %v bytes with %v", used, err)
	}
}

func TestANameCannotCommandTheTerminal(t *testing.T) {
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip(err)
	}
	defer master.Close()
	must(t, unix.IoctlSetPointerInt(int(master.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(master.Fd()), unix.TIOCGPTN)
	must(t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	must(t, err)

	const name = "a\x1b[2J\u009bb"
	path := tempFile(t, "escape.tsv", name+"\tx\nc\tx\n")
	run(t.Context(), []string{"convert", path}, nil, terminal, io.Discard)
	run(t.Context(), []string{"convert", path, "-o", terminal.Name()}, nil, io.Discard, io.Discard)
	must(t, terminal.Close())
	shown, _ := io.ReadAll(master) // ends in an error, as the other end is closed
	if strings.Count(string(shown), "a␛[2J\ufffdb") != 2 {
		t.Errorf("the terminal got %q", shown)
	}
	if piped := succeed(t, "convert", path); !strings.Contains(piped, name) {
		t.Errorf("a pipe got %q", piped)
	}
}
