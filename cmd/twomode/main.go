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

type commands struct {
	Version kong.VersionFlag `help:"Show the version."`

	Stats     statsCommand     `cmd:"" help:"Measure a network: degrees, components, common neighbors and clustering."`
	Project   projectCommand   `cmd:"" help:"Link the nodes of one side that have neighbors in common."`
	Embed     embedCommand     `cmd:"" help:"Give every node a vector, by gebep unless told otherwise."`
	Recommend recommendCommand `cmd:"" help:"List the best new bottom nodes for top nodes, by tuned unless told otherwise."`
	Similar   similarCommand   `cmd:"" help:"List the nodes most like one, by gebep unless told otherwise."`
	Evaluate  evaluateCommand  `cmd:"" help:"Measure how well methods predict held-out edges, beside popularity and degree."`
	Map       mapCommand       `cmd:"" help:"Infer every node's place in the network's latent geometry."`
	Generate  generateCommand  `cmd:"" help:"Draw a network from the S¹×S¹ model."`
	Convert   convertCommand   `cmd:"" help:"Write a network as TSV, CSV, Parquet, XLSX, MatrixMarket, GraphML or a binary .bigraph file that opens at once."`
	Datasets  datasetsCommand  `cmd:"" help:"List the networks that dataset:NAME can name, and which are on this machine."`
}

func main() { os.Exit(runWithSignals()) }

func runWithSignals() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C kills
	return run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}

// Exit statuses.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	build, _ := debug.ReadBuildInfo()
	parser := kong.Must(&commands{},
		kong.Name("twomode"),
		kong.Description("Find the hidden structure of a two-mode (bipartite) network."),
		kong.Vars{"methods": strings.Join(method.Names(), ", "), "version": "twomode " + build.Main.Version},
		kong.Writers(stdout, stderr),
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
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
	con.parsed = parsed.Path
	switch err := parsed.Run(con); {
	case errors.Is(err, context.Canceled):
		con.note("twomode: interrupted")
		return exitInterrupted
	case err != nil:
		con.note("twomode: %s", speller{parsed.Selected()}.message(err))
		return exitFailed
	}
	con.endProgress()
	return 0
}
