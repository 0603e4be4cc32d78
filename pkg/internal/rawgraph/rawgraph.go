// Package rawgraph makes graphs in the ways that only file readers and solvers need: from edges on
// disk, from arrays that are checked only in part, and from names that are already end to end.
package rawgraph

import (
	"context"
	"errors"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/csr"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph/hook"
)

var (
	newGraph   = hook.NewGraph.(func(top, bottom *bigraph.Names, rows csr.Rows) *bigraph.Graph)
	newNames   = hook.NewNames.(func(text string, offsets []int64) *bigraph.Names)
	packed     = hook.Packed.(func(*bigraph.Names) (string, []int64))
	components = hook.Components.(func(*bigraph.Graph, []uint32) *bigraph.Components)
)

// FromEdges is bigraph.FromEdges within a call that can be cancelled.
func FromEdges(ctx context.Context, top, bottom *bigraph.Names, lists ...bigraph.EdgeList) (*bigraph.Graph, error) {
	converted := make([]csr.List, len(lists))
	for i, list := range lists {
		converted[i] = csr.List(list)
	}
	rows, err := csr.FromLists(ctx, top, bottom, converted...)
	if err != nil {
		return nil, err
	}
	return newGraph(top, bottom, rows), nil
}

// An EdgeStore is edge lists that need not be in memory. Its fields are those of [csr.Store].
type EdgeStore struct {
	Lists, Edges int
	Read         func(i int, used bigraph.EdgeList) (bigraph.EdgeList, error)
}

// FromStore is [FromEdges] that holds only a few lists at a time, and reads each twice.
func FromStore(ctx context.Context, top, bottom *bigraph.Names, store EdgeStore) (*bigraph.Graph, error) {
	read := func(i int, used csr.List) (csr.List, error) {
		list, err := store.Read(i, bigraph.EdgeList(used))
		return csr.List(list), err
	}
	rows, err := csr.FromStore(ctx, top, bottom, csr.Store{Lists: store.Lists, Edges: store.Edges, Read: read})
	if err != nil {
		return nil, err
	}
	return newGraph(top, bottom, rows), nil
}

// Slice is a view of the edges of a list from lo up to hi.
func Slice(list bigraph.EdgeList, lo, hi int) bigraph.EdgeList {
	return bigraph.EdgeList(csr.List(list).Slice(lo, hi))
}

// FromRows is bigraph.FromRows that checks all the offsets, and then only the edges of the rows that own
// picks. It is for a team of processes: the graph is sound once each has checked its own rows.
func FromRows(ctx context.Context, top, bottom *bigraph.Names, rows bigraph.Rows,
	own func(offsets []int64) (first, end int),
) (*bigraph.Graph, error) {
	r := csr.Rows(rows)
	if err := r.CheckShape(top.Len()); err != nil {
		return nil, err
	}
	first, end := own(r.Offsets)
	if err := r.Check(ctx, top, bottom, first, end); err != nil {
		return nil, err
	}
	return newGraph(top, bottom, r), nil
}

// PackedNames names node i text[offsets[i]:offsets[i+1]], without copying. It does not check that the names differ.
func PackedNames(text string, offsets []int64) (*bigraph.Names, error) {
	if !csr.ValidOffsets(offsets, len(text)) {
		return nil, errors.New("the offsets of the names do not rise from 0 to the length of their text")
	}
	return newNames(text, offsets), nil
}

// Packed returns names in the form that [PackedNames] takes.
func Packed(names *bigraph.Names) (text string, offsets []int64) { return packed(names) }

// Components numbers the components of g, given the roots of a forest.Forest that has joined its edges.
func Components(g *bigraph.Graph, roots []uint32) *bigraph.Components { return components(g, roots) }
