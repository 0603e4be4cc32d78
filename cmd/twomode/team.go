package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/twomode-go/twomode/pkg/cluster"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/method"
	"github.com/twomode-go/twomode/pkg/recommend"
)

// runRank is one rank's part of embed. Only rank 0 prints notes and writes the result.
func (c *embedCommand) runRank(ctx context.Context, con *console, team cluster.Team) error {
	if flag := con.firstGiven("settings-from", "align-to"); flag != "" {
		return fmt.Errorf("%s does not apply to a job of several ranks: "+
			"embed without it, and then run embed on the model file with --align-to, as one process", flag)
	}
	if team.Rank() > 0 {
		con = &console{stdout: io.Discard, stderr: io.Discard}
	}
	options := c.methodOptions(con)
	options.Team = team
	chosen, err := method.New(cmp.Or(c.Method, "gebep"), options)
	if err != nil {
		return err
	}

	path := c.File
	ready := []float64{0} // 1 if the ranks can read the input as it is
	if team.Rank() == 0 && filepath.Ext(path) == ".bigraph" && con.firstGiven("Input") == "" {
		ready[0] = 1
	}
	team.Reduce(cluster.Max, ready)
	if ready[0] == 0 {
		name := []float64{rand.Float64()} // the reduction gives every rank the same one
		team.Reduce(cluster.Max, name)
		path = filepath.Join(filepath.Dir(c.Output), fmt.Sprintf(".twomode-%.0f.bigraph", name[0]*1e15))
		defer func() { _ = os.Remove(path) }() // on every rank, since any may be killed
		if team.Rank() == 0 {
			err = c.convertForRanks(ctx, con, path)
			debug.FreeOSMemory()
		}
		if !cluster.AllWell(team, err) {
			return cmp.Or(err, ctx.Err(), cluster.ErrOtherRank)
		}
	}
	g, err := graphio.ReadShare(ctx, team, path)
	if err != nil {
		return err
	}
	con.note("%d ranks share %v", team.Size(), g)
	model, err := recommend.Fit(ctx, g, chosen)
	if err != nil || team.Rank() > 0 {
		return err
	}
	con.note("%s: %v", model.Method, model.Scorer)
	return c.write(ctx, con, model)
}

// convertForRanks makes the binary file in which each rank can find its own rows.
func (c *embedCommand) convertForRanks(ctx context.Context, con *console, path string) error {
	g, err := c.read(ctx, con, c.File)
	if err != nil {
		return err
	}
	con.note("rank 0 read the whole network: to spare it that, first make a .bigraph file with twomode convert")
	return graphio.Save(path, func(w io.Writer, format graphio.Format) error {
		return graphio.WriteGraph(ctx, w, format, g)
	})
}
