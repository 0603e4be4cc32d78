package main

import (
	"bytes"
	"math"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"syscall"

	"github.com/twomode-go/twomode/internal/sysmem"
)

// stderrVariable tells a supervised process which descriptor is the user's standard
// error. Its descriptor 2, where the runtime writes its dumps, goes to the supervisor.
const stderrVariable = "TWOMODE_SUPERVISED_STDERR"

// In a program that is linked to the C library, a thread's whole stack counts against the limit.
const (
	supervisorNeeds = 5 * 8 << 20 // its further threads, at the usual 8 MiB each
	childStack      = 1 << 20     // goroutines have stacks of their own, so a thread's is hardly used
)

// failedAllocation matches what the runtime prints when the system refuses it memory.
var failedAllocation = regexp.MustCompile(
	`out of memory|cannot allocate memory|cannot map pages|failed to (allocate|reserve|create new OS thread)|` +
		`pthread_create failed`)

// supervise calls work, or runs the program again as a child that does, where the runtime might end it with
// a dump: under a resource limit on memory, or with a mapped file. It returns the exit status.
func supervise(work func(stderr *os.File) int) int {
	if descriptor, err := strconv.Atoi(os.Getenv(stderrVariable)); err == nil {
		return work(os.NewFile(uintptr(descriptor), "stderr"))
	}
	available, mapped := sysmem.FreeAddresses(), watchMappedFiles(os.Args[1:])
	if math.IsInf(available, 1) && mapped == nil {
		return work(os.Stderr)
	}

	if available < supervisorNeeds {
		reportAbruptEnd(os.Stderr, outOfMemory(max(0, available)))
		return exitFailed
	}

	runtime.LockOSThread() // the child is killed when the thread that started it ends
	signals := stopSignals()
	var dump bytes.Buffer
	child, err := startChild(&dump)
	if err != nil {
		reportAbruptEnd(os.Stderr, err)
		return exitFailed
	}
	go func() {
		for received := range signals {
			_ = child.Process.Signal(received)
		}
	}()
	if child.Wait() != nil {
		removeDrafts(child.Process.Pid)
	}
	if err := mapped.checkUnchanged(); err != nil {
		reportAbruptEnd(os.Stderr, err)
		return exitFailed
	}
	ending := child.ProcessState.Sys().(syscall.WaitStatus)
	if ending.ExitStatus() != 0 && failedAllocation.Match(dump.Bytes()) {
		reportAbruptEnd(os.Stderr, outOfMemory(available))
		return exitFailed
	}
	_, _ = dump.WriteTo(os.Stderr)
	if ending.Signaled() {
		return interruption(ending.Signal()).status()
	}
	return ending.ExitStatus()
}

func startChild(dump *bytes.Buffer) (*exec.Cmd, error) {
	// The child inherits this copy, as it does any files that the shell opened for us.
	stderr, err := syscall.Dup(syscall.Stderr)
	if err != nil {
		return nil, err
	}
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	var stack syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_STACK, &stack) == nil && stack.Cur > childStack {
		stack.Cur = childStack
		_ = syscall.Setrlimit(syscall.RLIMIT_STACK, &stack) // at worst the child has less to work with
	}
	child := exec.Command(program, os.Args[1:]...)
	child.Env = append(os.Environ(), stderrVariable+"="+strconv.Itoa(stderr))
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, dump
	child.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return child, child.Start()
}
