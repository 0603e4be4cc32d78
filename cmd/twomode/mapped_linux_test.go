package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/internal/sysmem"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
)

func TestAMappedFileCutShortIsAnErrorOfOneLine(t *testing.T) {
	const bottoms, tops = 1 << 12, sysmem.MappedSize / 4 >> 12 // of a complete graph, at 4 bytes an edge
	var edges bigraph.EdgeList
	for edge := range int32(tops * bottoms) {
		edges.Top, edges.Bottom = append(edges.Top, edge/bottoms), append(edges.Bottom, edge%bottoms)
	}
	g, err := bigraph.FromEdges(bigraph.Numbered("", tops), bigraph.Numbered("", bottoms), edges)
	must(t, err)
	path := filepath.Join(t.TempDir(), "g.bigraph")
	must(t, graphio.Save(path, func(w io.Writer, f graphio.Format) error { return graphio.WriteGraph(t.Context(), w, f, g) }))

	process, stderr := program(t, ":", "convert", path)
	stdout, err := process.StdoutPipe()
	must(t, err)
	must(t, process.Start())
	_, err = stdout.Read(make([]byte, 1)) // The rest of the edges wait for room in the pipe.
	must(t, err)
	must(t, os.Truncate(path, 0))
	_, _ = io.Copy(io.Discard, stdout)
	_ = process.Wait()
	_, last, _ := strings.Cut(stderr.String(), "\n")
	if process.ProcessState.ExitCode() != exitFailed || !strings.Contains(last, "cut short") || strings.Count(last, "\n") != 1 {
		t.Errorf("%v, with %.300q", process.ProcessState, stderr)
	}
}
