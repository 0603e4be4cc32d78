package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/twomode-go/twomode/pkg/safefile"
)

// grace is how long a command has to stop by itself after a signal. One that is
// waiting on a pipe, or is deep in a step that cannot be cancelled, is then abandoned.
const grace = 500 * time.Millisecond

// An interruption is the signal that stopped a command.
type interruption syscall.Signal

func (interruption) Error() string { return "interrupted" }

// status is the exit status that a shell gives a process killed by the signal.
func (i interruption) status() int { return 128 + int(i) }

// stopSignals delivers the signals that ask the process to stop.
func stopSignals() <-chan os.Signal {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // nohup must keep working
		signal.Notify(signals, syscall.SIGHUP)
	}
	return signals
}

// cancelOnSignal returns a context that a signal cancels, with an interruption as its cause.
func cancelOnSignal(stderr *os.File) context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := stopSignals()
	go func() {
		cause := interruption((<-signals).(syscall.Signal))
		cancel(cause)
		time.Sleep(grace)
		abandon(stderr, cause, cause.status())
	}()
	return ctx
}

// abandon ends the process without waiting for the command.
func abandon(stderr *os.File, cause error, status int) {
	removeDrafts(os.Getpid())
	time.AfterFunc(grace/5, func() { os.Exit(status) }) // stderr itself may be the stalled pipe
	reportAbruptEnd(stderr, cause)
	os.Exit(status)
}

// reportAbruptEnd says why a command was stopped, in place of any progress bar that it left.
func reportAbruptEnd(stderr *os.File, cause error) {
	if isTerminal(stderr) {
		_, _ = fmt.Fprint(stderr, eraseLine)
	}
	_, _ = fmt.Fprintln(stderr, "twomode:", cause)
}

// removeDrafts removes the unfinished outputs of a process that has our command line.
func removeDrafts(pid int) {
	parsed, err := newParser().Parse(os.Args[1:])
	if err != nil {
		return
	}
	for _, output := range namedFiles(parsed.Selected(), "write") {
		safefile.RemoveDrafts(output.path, pid)
	}
}
