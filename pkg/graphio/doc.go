// Package graphio reads networks from the files that people have, and writes graphs,
// projections, tables and vectors for other tools.
//
// [Read] needs only a path. It finds the compression, the format, the delimiter, the
// header and the columns, and its [Summary] says what it chose. Where a file can be
// read in two ways it fails, and the error names the option that settles it.
//
// The writers take a stream and a [Format]. [Save] supplies both from a path, and
// leaves the file whole or untouched.
//
// # Conventions
//
// Names are text, kept as typed but for surrounding spaces. Nodes are numbered in
// the order that the file first names them, on any number of threads. Repeats of a
// pair become one edge with the summed weight. A listed pair of weight 0 is an edge;
// a 0 in a dense matrix is not.
package graphio
