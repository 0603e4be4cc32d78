// Command twomode finds the hidden structure of a two-mode (bipartite) network.
// Each subcommand reads its flags, makes one library call and writes a table.
package main

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/twomode-go/twomode/pkg/method"
	"github.com/twomode-go/twomode/pkg/metric/ecology"
)

type commands struct {
	Version kong.VersionFlag `help:"Show the version."`

	Report reportCommand `cmd:"" group:"See a network" help:"Write one offline web page that says what the network is like, and can be searched."`
	Plot   plotCommand   `cmd:"" group:"See a network" help:"Draw a figure for a paper: the map, the two-row web, the sorted matrix or the degrees."`
	Stats  statsCommand  `cmd:"" group:"See a network" help:"Measure a network: degrees, components, common neighbors and clustering."`

	Structure   structureCommand   `cmd:"" group:"Find its structure" help:"Say what explains a network: its degrees alone, blocks, or a geometry in some dimension."`
	Map         mapCommand         `cmd:"" group:"Find its structure" holds:"table" help:"Place every node on a circle or a sphere, so that neighbors lie near each other."`
	Communities communitiesCommand `cmd:"" group:"Find its structure" holds:"table,json,.graphml,.bigraph" help:"Group the nodes of both sides, by modularity unless told otherwise."`
	Centrality  centralityCommand  `cmd:"" group:"Find its structure" help:"Rank the nodes of both sides, by BiRank unless told otherwise."`
	Indices     indicesCommand     `cmd:"" group:"Find its structure" help:"Compare webs by nestedness, specialization, modularity and robustness, each against a null model."`
	Project     projectCommand     `cmd:"" group:"Find its structure" holds:"projection" help:"Link the nodes of one side that have neighbors in common."`

	Recommend recommendCommand `cmd:"" group:"Predict and recommend" help:"List the best new bottom nodes for top nodes, by tuned unless told otherwise."`
	Similar   similarCommand   `cmd:"" group:"Predict and recommend" help:"List the nodes most like some, or like each, by the neighbors that they share."`
	Embed     embedCommand     `cmd:"" group:"Predict and recommend" help:"Give every node a vector, by gebep unless told otherwise."`
	Evaluate  evaluateCommand  `cmd:"" group:"Predict and recommend" help:"Measure how well methods predict held-out edges, beside popularity and degree."`

	Convert  convertCommand  `cmd:"" group:"Get and convert networks" holds:"graph" help:"Write a network as TSV, CSV, Parquet, XLSX, MatrixMarket, GraphML or a binary .bigraph file that opens at once."`
	Generate generateCommand `cmd:"" group:"Get and convert networks" holds:"graph" help:"Draw a network from a geometric model in any dimension, or from a block model."`
	Datasets datasetsCommand `cmd:"" group:"Get and convert networks" help:"List the networks that dataset:NAME can name, and which are on this machine."`
}

func main() { os.Exit(supervise(runProcess)) }

// runProcess runs the process's own command line, guarded against signals and a lack of memory.
func runProcess(stderr *os.File) int {
	ctx := cancelOnSignal(stderr)
	guardMemory(stderr)
	return run(ctx, os.Args[1:], os.Stdin, os.Stdout, stderr)
}

// Exit statuses. After a signal the status is 128 plus its number.
const (
	exitFailed = 1
	exitUsage  = 2
)

func newParser(options ...kong.Option) *kong.Kong {
	build, _ := debug.ReadBuildInfo()
	return kong.Must(&commands{}, append(options,
		kong.Name("twomode"),
		kong.Description("Find the hidden structure of a two-mode (bipartite) network."),
		kong.Vars{"methods": strings.Join(method.Names(), ", "), "version": "twomode " + build.Main.Version},
		kong.Vars{"indices": strings.Join(ecology.IndexNames(), ", ")},
	)...)
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	con := &console{stdin: stdin, stdout: stdout, stderr: stderr}
	parsed, err := newParser(kong.Writers(stdout, stderr), kong.BindTo(ctx, (*context.Context)(nil))).Parse(args)
	if err == nil {
		err = checkFiles(parsed.Selected(), con)
	}
	if err != nil {
		con.note("twomode: %v (see --help)", err)
		return exitUsage
	}
	con.parsed, con.speller = parsed.Path, speller{parsed.Selected()}
	switch err := parsed.Run(con); {
	case errors.Is(err, context.Canceled):
		cause := interruption(syscall.SIGINT)
		errors.As(context.Cause(ctx), &cause)
		con.note("twomode: %v", cause)
		return cause.status()
	case err != nil:
		con.note("twomode: %s", con.speller.message(err))
		return exitFailed
	}
	con.endProgress()
	return 0
}
