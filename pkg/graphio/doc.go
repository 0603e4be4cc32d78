// Package graphio reads networks from the files that people have, and writes graphs,
// projections, tables and vectors for other tools.
//
// [Read] needs only a path. It finds the compression, the format, the delimiter, the
// header and the columns, and its [Summary] says what it chose. It guesses only where
// that is safe. Otherwise it fails with a [fault.OptionError], whose settings are the
// [Options] that would likely read the file. A fault at a line is a [ParseError].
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
