// Package hook lets package rawgraph reach the unexported constructors of package bigraph, which sets
// these variables as it starts. This package cannot name bigraph's types, so rawgraph asserts them.
package hook

// The functions of bigraph that trust their arguments.
var (
	NewGraph   any // func(top, bottom *Names, rows csr.Rows) *Graph
	NewNames   any // func(text string, offsets []int64) *Names
	Packed     any // func(*Names) (text string, offsets []int64)
	Components any // func(g *Graph, roots []uint32) *Components
)
