// Package community groups the nodes of both sides of a network at once.
//
// [Leiden] finds modules: groups with more edges inside than their degrees explain.
// [FitBlocks] finds blocks: groups of nodes that link alike. It chooses their number, and predicts links.
// [Spectral] cuts the network into a given number of parts.
// Each returns a [Partition], whose [Partition.Annotate] makes the community an attribute of each node.
// [Modularity] scores any grouping, and [NMI] compares two.
// Random networks have modules too, and [Significance] says whether a network's are stronger.
//
// # Conventions
//
// Communities are numbered from 0 for the largest, and a number means the same on both sides. A result
// depends on the seed and on the order of the nodes, and not on the number of threads.
package community
