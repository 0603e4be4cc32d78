package graphio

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

func (s *spill) write(list bigraph.EdgeList) (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "twomode-edges-"); err != nil {
			return spillError(err)
		}
		_ = os.Remove(s.file.Name()) // where an open file can go, not even a kill leaves it behind
	}
	const mostEdges = 1 << 16
	for lo := 0; lo < len(list.Top); lo += mostEdges {
		part := rawgraph.Slice(list, lo, min(lo+mostEdges, len(list.Top)))
		s.lists = append(s.lists, spilled{s.size, len(part.Top), len(part.Weights), len(part.Times)})
		if s.size, err = transfer(s.file.WriteAt, s.size, part); err != nil {
			return err
		}
	}
	return nil
}

// read reads list i into the arrays of an earlier one.
func (s *spill) read(i int, list bigraph.EdgeList) (bigraph.EdgeList, error) {
	at := s.lists[i]
	list = bigraph.EdgeList{Top: sized(list.Top, at.edges), Bottom: sized(list.Bottom, at.edges), Weights: sized(list.Weights, at.weights), Times: sized(list.Times, at.times)}
	_, err := transfer(s.file.ReadAt, at.at, list)
	return list, err
}

// transfer reads or writes each column of a list, and returns the place after them.
func transfer(move func([]byte, int64) (int, error), at int64, list bigraph.EdgeList) (int64, error) {
	for _, column := range [][]byte{npz.Bytes(list.Top), npz.Bytes(list.Bottom), npz.Bytes(list.Weights), npz.Bytes(list.Times)} {
		if _, err := move(column, at); err != nil {
			return 0, spillError(err)
		}
		at += int64(len(column))
	}
	return at, nil
}

func (s *spill) close() {
	if s.file != nil {
		_, _ = s.file.Close(), os.Remove(s.file.Name())
	}
}

func spillError(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("cannot keep the edges in %s while reading (%w): set TMPDIR to a folder with room for 12 bytes an edge", os.TempDir(), err)
}

func sized[T any](values []T, n int) []T {
	if n == 0 {
		return nil
	}
	return slices.Grow(values[:0], n)[:n]
}
