// Package latent maps a bipartite network into the geometry of the S¹×S¹ model
// (Kitsak, Papadopoulos and Krioukov, Phys. Rev. E 95, 032309), in near-linear
// time and with no projection.
//
//   - [Infer] finds β, μ, and each node's κ, angle and hyperbolic radius.
//   - [Map.Geometry] says whether there was a geometry to find, and [Map.Validate]
//     how well the fitted model reproduces the network.
//   - [Map.Twin] draws a synthetic network from the fitted model.
//   - [Method] scores links by a map, for prediction and recommendation.
//   - [Distances] is the paper's own inference: angles between pairs of nodes, from
//     their common neighbors alone.
//
// # Conventions
//
// Two nodes are joined with probability 1/(1 + x^β), where x = RΔθ/(μκλ) (Eq. 4).
// Each component has a circle of its own, with R = N/2π for its N top nodes, so
// angles compare only within a component. All share β and μ, which are fitted to
// the largest, or to several where none holds most of the edges. Weights are ignored.
//
// # Method
//
// The order around the circle is found on a hierarchy of clusters, from the
// coarsest down. A Gibbs sampler then moves every node under the whole likelihood,
// non-edges included, while β and μ follow its samples. Far pairs are summed by
// arcs, so a sweep costs O(E + N log N). Above β = 3, where a node
// cannot leave its neighbors, whole groups of nodes move too.
package latent
