// Command twomode finds the hidden structure of a two-mode (bipartite) network.
// Each subcommand reads its flags, makes one library call and writes a table.
package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/twomode-go/twomode/pkg/method"
)

var commands []kong.Option

func command(name, help string, flags any) bool {
	commands = append(commands, kong.DynamicCommand(name, help, "", flags))
	return true
}

func main() { os.Exit(runWithSignals()) }

func runWithSignals() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}

// Exit statuses.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	var cli struct {
		Version kong.VersionFlag `help:"Show the version."`
	}
	build, _ := debug.ReadBuildInfo()
	parser := kong.Must(&cli, append([]kong.Option{
		kong.Name("twomode"),
		kong.Description("Find the hidden structure of a two-mode (bipartite) network."),
		kong.Vars{"methods": strings.Join(method.Names(), ", "), "version": "twomode " + build.Main.Version},
		kong.Writers(stdout, stderr),
		kong.BindTo(ctx, (*context.Context)(nil)),
	}, commands...)...)
	if len(args) == 0 {
		args = []string{"--help"}
	}
	con := &console{stdin: stdin, stdout: stdout, stderr: stderr}
	parsed, err := parser.Parse(args)
	if err == nil {
		err = checkFiles(parsed.Selected())
	}
	if err != nil {
		con.note("twomode: %v (see --help)", err)
		return exitUsage
	}
	switch err := parsed.Run(con); {
	case errors.Is(err, context.Canceled):
		con.note("twomode: interrupted")
		return exitInterrupted
	case err != nil:
		con.note("twomode: %v", err)
		return exitFailed
	}
	con.endProgress()
	return 0
}
