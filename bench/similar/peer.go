package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/bigraph"
)

// scipySeconds is the time of peer.py on g, without that of reading it.
func scipySeconds(ctx context.Context, g *bigraph.Graph) (seconds float64) {
	folder := harness.Must(os.MkdirTemp("", "similar"))
	defer func() { harness.Check(os.RemoveAll(folder)) }()
	path := filepath.Join(folder, "edges.mtx")
	harness.SaveGraph(ctx, path, g.Unweighted())
	harness.Python(&seconds, "bench/similar/peer.py", path)
	return seconds
}
