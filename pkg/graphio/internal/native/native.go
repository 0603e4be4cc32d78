// Package native reads and writes the binary graph file, .bigraph.
//
// The file is an archive of the graph's own arrays, aligned so that they can be used where
// they lie. Each block of edges has a checksum, so that a rank of a team checks only its own.
package native

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"sync/atomic"

	"github.com/twomode-go/twomode/internal/sysmem"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/cluster"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
	"github.com/twomode-go/twomode/pkg/internal/collective"
	"github.com/twomode-go/twomode/pkg/internal/graphnpz"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/npz"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
	"github.com/twomode-go/twomode/pkg/progress"
)

// These are part of the stored format.
const (
	formatName    = "twomode-graph"
	formatVersion = 1
	blockEdges    = 1 << 16 // edges that share a checksum
	metadataArray = "graph_metadata"
)

// MappedSize is the least size of a file that is mapped. Tests lower it.
var MappedSize int64 = sysmem.MappedSize

type metadata struct {
	Format     string              `json:"format"`
	Version    int                 `json:"format_version"`
	Weighted   bool                `json:"weighted"`
	Labeled    [2]bool             `json:"labeled"`
	Timed      bool                `json:"timed"`
	Repeats    bool                `json:"repeats,omitempty"` // the events are stored too
	Attributes graphnpz.Attributes `json:"attributes,omitempty"`
}

// Write writes all of a graph.
func Write(ctx context.Context, w io.Writer, g *bigraph.Graph) error {
	rows := g.Rows()
	sums := make([]uint32, parallel.Chunks(g.NumEdges(), blockEdges))
	err := parallel.For(ctx, len(sums), 1, func(_, block, _ int) { sums[block] = checksum(rows, block) })
	if err != nil {
		return err
	}
	archive := npz.NewAlignedWriter(progress.Func(nil).Writer(ctx, w, 0))
	attributes := graphnpz.Put(archive, g)
	if rows.Times != nil {
		npz.Put(archive, "edge_times", rows.Times)
	}
	repeats := putEvents(archive, g)
	npz.Put(archive, "edge_checksums", sums)
	about, err := json.Marshal(metadata{
		Format:     formatName,
		Version:    formatVersion,
		Weighted:   g.Weighted(),
		Labeled:    labeled(g.TopNames(), g.BottomNames()),
		Timed:      rows.Times != nil,
		Repeats:    repeats,
		Attributes: attributes,
	})
	npz.Put(archive, metadataArray, about)
	return errors.Join(err, archive.Close())
}

func labeled(top, bottom *bigraph.Names) [2]bool { return [2]bool{top.Labeled(), bottom.Labeled()} }

func checksum(rows bigraph.Rows, block int) uint32 {
	sum := crc32.ChecksumIEEE(blockOf(rows.Neighbors, block))
	sum = crc32.Update(sum, crc32.IEEETable, blockOf(rows.Weights, block))
	return crc32.Update(sum, crc32.IEEETable, blockOf(rows.Times, block))
}

func blockOf[T npz.Number](values []T, block int) []byte {
	return npz.Bytes(values[min(block*blockEdges, len(values)):min((block+1)*blockEdges, len(values))])
}

// Read opens a graph, and checks the rows that are this rank's share of it.
func Read(ctx context.Context, team cluster.Team, whole *io.SectionReader, keepTimes bool) (*bigraph.Graph, error) {
	archive, err := openArchive(whole)
	if err != nil {
		return nil, err
	}
	if !archive.Has(metadataArray) {
		return nil, errors.New("it is not a binary graph file: make one with twomode convert")
	}
	var about metadata
	text, _, err := npz.Get[byte](archive, metadataArray)
	err = cmp.Or(err, json.Unmarshal(text, &about))
	switch {
	case about.Version > formatVersion:
		return nil, fmt.Errorf("it was written by a newer twomode, in format %d: upgrade, as this one reads up to %d",
			about.Version, formatVersion)
	case err != nil || about.Format != formatName:
		return nil, source.Damaged(cmp.Or(err, errors.New("its metadata is not that of a graph")))
	}
	g, err := checkedGraph(ctx, team, archive, about, keepTimes)
	if err == nil && keepTimes && about.Repeats {
		g, err = withEvents(ctx, archive, g)
	}
	if err != nil && ctx.Err() == nil && !memory.Refused(err) {
		return nil, source.Damaged(err)
	}
	return g, err
}

func openArchive(whole *io.SectionReader) (*npz.Archive, error) {
	outer, _, _ := whole.Outer()
	if file, ok := outer.(*os.File); ok && whole.Size() >= MappedSize {
		if mapping := memory.Map(file, whole.Size()); mapping != nil {
			return npz.OpenBytes(mapping)
		}
	}
	return npz.Open(whole, whole.Size())
}

func checkedGraph(
	ctx context.Context, team cluster.Team, archive *npz.Archive, about metadata, keepTimes bool,
) (*bigraph.Graph, error) {
	top, bottom, rows, err := graphnpz.Get(archive, about.Attributes)
	if err == nil && about.Timed {
		rows.Times, err = npz.ViewUnchecked[float64](archive, "edge_times")
	}
	sums, _, sumsErr := npz.Get[uint32](archive, "edge_checksums")
	if err := cmp.Or(err, sumsErr); err != nil {
		return nil, err
	}
	if len(sums) != parallel.Chunks(len(rows.Neighbors), blockEdges) ||
		about.Weighted != (rows.Weights != nil) || about.Labeled != labeled(top, bottom) {
		return nil, errors.New("its arrays do not fit together")
	}
	kept := rows
	if !keepTimes {
		kept.Times = nil
	}
	share := func(offsets []int64) (lo, hi int) {
		starts := collective.Divide(team, offsets)
		return starts[team.Rank()], starts[team.Rank()+1]
	}
	g, err := rawgraph.FromRows(ctx, top, bottom, kept, share)
	if err != nil {
		return nil, err
	}
	lo, hi := share(rows.Offsets)
	first, end := int(rows.Offsets[lo])/blockEdges, parallel.Chunks(int(rows.Offsets[hi]), blockEdges)
	var failed atomic.Bool
	err = parallel.For(ctx, end-first, 1, func(_, i, _ int) {
		if checksum(rows, first+i) != sums[first+i] {
			failed.Store(true)
		}
	})
	if failed.Load() {
		return nil, errors.New("its edges fail their checksum")
	}
	return g, err
}
