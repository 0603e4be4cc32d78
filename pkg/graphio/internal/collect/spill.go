package collect

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/npz"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
)

// A spill keeps edge lists in a temporary file, so that none is in memory beside the graph.
type spill struct {
	file  *os.File
	size  int64
	lists []spilled
}

// spilled says where a list's columns lie, one after another.
type spilled struct {
	at                    int64
	edges, weights, times int
}

// spilledEdges is the most edges in a list on disk, which keeps each worker's buffer under a megabyte or two.
const spilledEdges = 1 << 16

func (s *spill) write(list bigraph.EdgeList) (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "twomode-edges-"); err != nil {
			return spillError(err)
		}
		_ = os.Remove(s.file.Name()) // Where an open file can be deleted, not even a kill leaves it behind.
	}
	for lo := 0; lo < len(list.Top); lo += spilledEdges {
		part := rawgraph.Slice(list, lo, min(lo+spilledEdges, len(list.Top)))
		s.lists = append(s.lists, spilled{s.size, len(part.Top), len(part.Weights), len(part.Times)})
		if s.size, err = transfer(s.file.WriteAt, s.size, part); err != nil {
			return err
		}
	}
	return nil
}

// read reads list i into the arrays of an earlier one.
func (s *spill) read(i int, used bigraph.EdgeList) (bigraph.EdgeList, error) {
	stored := s.lists[i]
	list := bigraph.EdgeList{
		Top:     Resized(used.Top, stored.edges),
		Bottom:  Resized(used.Bottom, stored.edges),
		Weights: Resized(used.Weights, stored.weights),
		Times:   Resized(used.Times, stored.times),
	}
	_, err := transfer(s.file.ReadAt, stored.at, list)
	return list, err
}

// transfer reads or writes each column of a list, and returns the place after them.
func transfer(move func([]byte, int64) (int, error), at int64, list bigraph.EdgeList) (int64, error) {
	columns := [][]byte{npz.Bytes(list.Top), npz.Bytes(list.Bottom), npz.Bytes(list.Weights), npz.Bytes(list.Times)}
	for _, column := range columns {
		if _, err := move(column, at); err != nil {
			return 0, spillError(err)
		}
		at += int64(len(column))
	}
	return at, nil
}

func (s *spill) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}

func spillError(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("cannot keep the edges in %s while reading (%w): "+
		"set TMPDIR to a folder with room for 12 bytes an edge", os.TempDir(), err)
}

// Resized returns n values of no particular content, in the array of values if it is large enough. For 0 it is nil.
func Resized[T any](values []T, n int) []T {
	if n == 0 {
		return nil
	}
	return slices.Grow(values[:0], n)[:n]
}
