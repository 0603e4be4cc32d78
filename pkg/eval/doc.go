// Package eval measures how well methods predict edges that they have not seen.
//
// [Compare] does it all in one call: it splits a graph, fits each method to the
// training edges, and reports means and spreads under each [Protocol], beside the
// [Popularity] and [Degree] baselines. [CompareOn] takes splits that exist already.
//
// Its parts serve for a single Scorer. [Rank] scores ranked lists, [Classify]
// scores link prediction, and a [Validation] lets a method tune itself on a part of
// its own training edges.
//
// # Conventions
//
// A method is given the training graph and nothing else. That graph has every
// node, so a node whose edges were all held out still has to be scored. Pairs for
// link prediction are held in a Graph too: weight 1 marks an edge, and 0 a non-edge.
package eval
