// Package scipy reads the sparse matrices that scipy.sparse.save_npz writes.
package scipy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
	"github.com/twomode-go/twomode/pkg/internal/csr"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/npz"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
)

var errSparse = errors.New("the file is damaged: the arrays of the sparse matrix do not fit together")

// A sparseMatrix is the arrays of a CSR, CSC or COO matrix.
type sparseMatrix struct {
	layout      string
	top, bottom *bigraph.Names
	offsets     []int64          // of the rows of CSR, or the columns of CSC
	edges       bigraph.EdgeList // with offsets, the indices are the bottoms and there are no tops
}

// Read reads a matrix from scipy.sparse.save_npz. Nodes are named by their index, from 0.
func Read(c *collect.Collector, s *source.Source) error {
	whole, err := s.All()
	if err != nil {
		return err
	}
	archive, err := npz.Open(cancellable{c.Ctx, whole}, whole.Size())
	if err != nil {
		return err
	}
	if archive.Has("metadata") && archive.Has("edge_offsets") {
		return errors.New("it is a model file, which embed, recommend and similar open by its path: " +
			"here, name the network itself")
	}
	if !archive.Has("format") || !archive.Has("shape") {
		return fmt.Errorf("the archive holds the arrays %s, and not a matrix from scipy.sparse.save_npz",
			phrase.List(archive.Names()))
	}
	m, err := readSparse(archive, c.Options)
	if err != nil {
		return err
	}
	g, listed, err := m.graph(c)
	if err != nil {
		return err
	}
	c.Note("SciPy sparse matrix, top = rows, bottom = columns")
	c.AddGraph(g, listed)
	return nil
}

// A cancellable file ends the inflating of an array once its context is done.
type cancellable struct {
	ctx context.Context
	io.ReaderAt
}

func (c cancellable) ReadAt(p []byte, at int64) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.ReaderAt.ReadAt(p, at)
}

func readSparse(archive *npz.Archive, options collect.Options) (*sparseMatrix, error) {
	layout, _, layoutErr := npz.Get[uint8](archive, "format")
	shape, _, shapeErr := npz.Get[int64](archive, "shape")
	if err := cmp.Or(layoutErr, shapeErr); err != nil {
		return nil, err
	}
	if len(shape) != 2 {
		return nil, fmt.Errorf("the sparse array has %s, and a matrix has two", phrase.Count(len(shape), "dimension"))
	}
	rows, columns := int(shape[0]), int(shape[1])
	if err := collect.CheckDeclared(rows, columns, 0); err != nil {
		return nil, err
	}
	m := &sparseMatrix{layout: strings.Trim(string(layout), "\x00")}
	var group errgroup.Group // to inflate the arrays at once
	switch {
	case m.layout == "coo" && archive.Has("coords"):
		group.Go(func() error {
			both, _, err := npz.Get[int32](archive, "coords")
			m.edges.Top, m.edges.Bottom = both[:len(both)/2], both[len(both)/2:]
			return err
		})
	case m.layout == "coo":
		group.Go(getter(archive, "row", &m.edges.Top))
		group.Go(getter(archive, "col", &m.edges.Bottom))
	case m.layout == "csr", m.layout == "csc":
		group.Go(getter(archive, "indices", &m.edges.Bottom))
		group.Go(getter(archive, "indptr", &m.offsets))
	default:
		return nil, fmt.Errorf("the matrix is stored as %s: save it after calling tocsr()", phrase.Quote(m.layout))
	}
	m.top, m.bottom = bigraph.Numbered("", rows), bigraph.Numbered("", columns)
	// Even where the weights are not wanted they are read, since a NaN is no edge.
	err := getter(archive, "data", &m.edges.Weights)()
	if !options.Weights && !memory.Refused(err) {
		err = nil
	} else if errors.Is(err, npz.ErrRange) {
		err = options.AdviseOnWeight(err)
	}
	if err := cmp.Or(group.Wait(), err); err != nil {
		return nil, err
	}
	if (options.Weights || m.edges.Weights != nil) && len(m.edges.Weights) != len(m.edges.Bottom) {
		return nil, errSparse
	}
	return m, collect.CheckDeclared(rows, columns, len(m.edges.Bottom))
}

func getter[T npz.Number](archive *npz.Archive, name string, into *[]T) func() error {
	return func() (err error) {
		*into, _, err = npz.Get[T](archive, name)
		return err
	}
}

// graph builds the graph, and counts the edges that went into it.
func (m *sparseMatrix) graph(c *collect.Collector) (*bigraph.Graph, int, error) {
	list := m.edges
	if m.layout == "csr" { // which is the graph as it stands, unless a row is out of order or has a fault
		rows := bigraph.Rows{Offsets: m.offsets, Neighbors: list.Bottom, Weights: list.Weights}
		if g, err := bigraph.FromRows(m.top, m.bottom, rows); err == nil {
			return g, len(list.Bottom), nil
		}
	}
	if m.layout != "coo" {
		if !csr.ValidOffsets(m.offsets, len(list.Bottom)) {
			return nil, 0, errSparse
		}
		list.Top = csr.RowNumbers(m.offsets)
	}
	if m.layout == "csc" {
		list.Top, list.Bottom = list.Bottom, list.Top
	}
	if len(list.Top) != len(list.Bottom) {
		return nil, 0, errSparse
	}
	for i, top := range list.Top {
		if uint(top) >= uint(m.top.Len()) || uint(list.Bottom[i]) >= uint(m.bottom.Len()) {
			return nil, 0, errSparse
		}
	}
	kept := 0
	for i, weight := range list.Weights {
		switch {
		case math.IsNaN(float64(weight)):
			c.Missing++
			continue
		case !c.Weights:
			weight = 1
		case weight < 0 || weight > math.MaxFloat32:
			err := fmt.Errorf("the weight %v at (%d, %d) is negative or not finite",
				weight, list.Top[i], list.Bottom[i])
			return nil, 0, c.AdviseOnWeight(err)
		}
		list.Top[kept], list.Bottom[kept], list.Weights[kept] = list.Top[i], list.Bottom[i], weight
		kept++
	}
	if list.Weights != nil {
		list = rawgraph.Slice(list, 0, kept)
	}
	g, err := rawgraph.FromEdges(c.Ctx, m.top, m.bottom, collect.Trimmed(list))
	return g, len(list.Top), err
}
