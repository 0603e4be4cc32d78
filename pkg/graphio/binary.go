package graphio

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

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/cluster"
	"github.com/twomode-go/twomode/pkg/internal/collective"
	"github.com/twomode-go/twomode/pkg/internal/graphnpz"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/npz"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
	"github.com/twomode-go/twomode/pkg/progress"
)

// A binary graph file is an archive of the graph's own arrays, aligned so that they can be
// used where they lie. Each block of edges has a checksum, so that a rank checks only its own.
const (
	binaryName          = "twomode-graph"
	binaryVersion       = 1
	blockEdges          = 1 << 16
	binaryMetadataArray = "graph_metadata"
)

// mappedSize is the least size of a file that is mapped. Tests lower it.
var mappedSize int64 = 16 << 20

type binaryMetadata struct {
	Format     string              `json:"format"`
	Version    int                 `json:"format_version"`
	Weighted   bool                `json:"weighted"`
	Labeled    [2]bool             `json:"labeled"`
	Timed      bool                `json:"timed"`
	Attributes graphnpz.Attributes `json:"attributes,omitempty"`
}

func writeBinary(ctx context.Context, w io.Writer, g *bigraph.Graph) error {
	rows := g.Rows()
	sums := make([]uint32, parallel.Chunks(g.NumEdges(), blockEdges))
	if err := parallel.For(ctx, len(sums), 1, func(_, block, _ int) { sums[block] = blockSum(rows, block) }); err != nil {
		return err
	}
	archive := npz.NewAlignedWriter(progress.Func(nil).Writer(ctx, w, 0))
	about, err := json.Marshal(binaryMetadata{binaryName, binaryVersion, g.Weighted(), labeled(g.TopNames(), g.BottomNames()), rows.Times != nil, graphnpz.Put(archive, g)})
	if rows.Times != nil {
		npz.Put(archive, "edge_times", rows.Times)
	}
	npz.Put(archive, "edge_checksums", sums)
	npz.Put(archive, binaryMetadataArray, about)
	return errors.Join(err, archive.Close())
}

func labeled(top, bottom *bigraph.Names) [2]bool { return [2]bool{top.Labeled(), bottom.Labeled()} }

func blockSum(rows bigraph.Rows, block int) (sum uint32) {
	for _, column := range [][]byte{blockOf(rows.Neighbors, block), blockOf(rows.Weights, block), blockOf(rows.Times, block)} {
		sum = crc32.Update(sum, crc32.IEEETable, column)
	}
	return sum
}

func blockOf[T npz.Number](values []T, block int) []byte {
	return npz.Bytes(values[min(block*blockEdges, len(values)):min((block+1)*blockEdges, len(values))])
}

// IsBinary reports whether a path is that of a binary graph file.
func IsBinary(path string) bool {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return withFile(path, func(r io.Reader) error {
			archive, err := npz.Open(r.(io.ReaderAt), info.Size())
			if err == nil && !archive.Has(binaryMetadataArray) {
				return errors.ErrUnsupported
			}
			return err
		}) == nil
	}
	return false
}

// ReadShare opens a binary graph file on every rank of a team. Each reads and checks
// only its own rows, so the graph is for work that the team shares, such as GEBEᵖ.
func ReadShare(ctx context.Context, team cluster.Team, path string) (g *bigraph.Graph, err error) {
	err = withFile(path, func(r io.Reader) error {
		info, err := r.(*os.File).Stat()
		if err == nil {
			g, err = openBinary(ctx, team, io.NewSectionReader(r.(*os.File), 0, info.Size()), false)
		}
		return err
	})
	if !cluster.AllWell(team, err) {
		return nil, cmp.Or(ctx.Err(), err, cluster.ErrOtherRank)
	}
	return g, nil
}

func (c *collector) readBinary(s *source) error {
	whole, err := s.all()
	if err != nil {
		return err
	}
	g, err := openBinary(c.ctx, cluster.Alone, whole, c.options.Times)
	if err != nil {
		return err
	}
	c.note("binary")
	c.whole, c.listed = append(c.whole, g), c.listed+g.NumEdges()
	return nil
}

func openArchive(whole *io.SectionReader) (*npz.Archive, error) {
	outer, _, _ := whole.Outer()
	if file, ok := outer.(*os.File); ok && whole.Size() >= mappedSize {
		if mapping := memory.Map(file, whole.Size()); mapping != nil {
			return npz.OpenBytes(mapping)
		}
	}
	return npz.Open(whole, whole.Size())
}

func openBinary(ctx context.Context, team cluster.Team, whole *io.SectionReader, keepTimes bool) (*bigraph.Graph, error) {
	archive, err := openArchive(whole)
	if err != nil {
		return nil, err
	}
	if !archive.Has(binaryMetadataArray) {
		return nil, errors.New("it is not a binary graph file: make one with twomode convert")
	}
	var about binaryMetadata
	text, _, err := npz.Get[byte](archive, binaryMetadataArray)
	switch err := cmp.Or(err, json.Unmarshal(text, &about)); {
	case about.Version > binaryVersion:
		return nil, fmt.Errorf("it was written by a newer twomode, in format %d: upgrade, as this one reads up to %d", about.Version, binaryVersion)
	case err != nil || about.Format != binaryName:
		return nil, damaged(cmp.Or(err, errors.New("its metadata is not that of a graph")))
	case keepTimes && !about.Timed:
		return nil, errors.New("the file has no times: convert it again with --times")
	}
	g, err := checkedGraph(ctx, team, archive, about, keepTimes)
	if err != nil && ctx.Err() == nil && !memory.Refused(err) {
		return nil, damaged(err)
	}
	return g, err
}

func checkedGraph(ctx context.Context, team cluster.Team, archive *npz.Archive, about binaryMetadata, keepTimes bool) (*bigraph.Graph, error) {
	top, bottom, rows, err := graphnpz.Get(archive, about.Attributes)
	if err == nil && about.Timed {
		rows.Times, err = npz.ViewUnchecked[float64](archive, "edge_times")
	}
	sums, _, sumsErr := npz.Get[uint32](archive, "edge_checksums")
	if err := cmp.Or(err, sumsErr); err != nil {
		return nil, err
	}
	if len(sums) != parallel.Chunks(len(rows.Neighbors), blockEdges) || about.Weighted != (rows.Weights != nil) || about.Labeled != labeled(top, bottom) {
		return nil, errors.New("its arrays do not fit together")
	}
	kept := rows
	if !keepTimes {
		kept.Times = nil
	}
	g, err := rawgraph.FromRows(ctx, top, bottom, kept, func(offsets []int64) (first, end int) {
		starts := collective.Divide(team, offsets)
		return starts[team.Rank()], starts[team.Rank()+1]
	})
	if err != nil {
		return nil, err
	}
	starts := collective.Divide(team, rows.Offsets)
	first, end := int(rows.Offsets[starts[team.Rank()]])/blockEdges, parallel.Chunks(int(rows.Offsets[starts[team.Rank()+1]]), blockEdges)
	var failed atomic.Bool
	err = parallel.For(ctx, end-first, 1, func(_, i, _ int) {
		if blockSum(rows, first+i) != sums[first+i] {
			failed.Store(true)
		}
	})
	if failed.Load() {
		return nil, errors.New("its edges fail their checksum")
	}
	return g, err
}
