// Package latent maps a bipartite network into the geometry of the S¹×S¹ model (Kitsak, Papadopoulos
// and Krioukov, Phys. Rev. E 95, 032309), or of its form on a sphere of any dimension D up to 16, in
// near-linear time and with no projection.
//
//   - [Infer] finds β, μ, and each node's κ, direction, hyperbolic radius and spread.
//   - [Map.Validate] says how well the fitted model reproduces the network. Any network
//     gets a map: package structure says whether it has a geometry.
//   - [Map.Twin] draws a synthetic network from the fitted model.
//   - [Map.AlignTo] rotates one map onto another.
//   - [Method] scores links by the model, for prediction and recommendation.
//   - [Distances] is the paper's own inference: angles between pairs of nodes, from
//     their common neighbors alone.
//
// # Conventions
//
// Two nodes are joined with probability 1/(1 + x^β), where x = RΔθ/(μκλ)^(1/min(β, D)). For D = 1
// and β > 1 that is Eq. 4. R gives the top nodes a density of 1. Weights are ignored.
//
// For D = 1 each component has a circle of its own, and all share β and μ. For a higher D all
// lie on one sphere. Either way, directions say something only within a component.
//
// # Method
//
// On a circle nodes cannot go around each other, so their order is found first, on a hierarchy of
// clusters. A Gibbs sampler then moves every node under the whole likelihood, non-edges included,
// while β and μ follow its samples. Far pairs are summed by arcs, so a sweep costs O(E + N log N).
// Above β = 3, where a node cannot leave its neighbors, whole groups of nodes move too.
//
// In higher dimensions the start is a spectral layout, and the sampler is Langevin dynamics with
// a stratified sample of the non-edges. The files for that are named sphere*.go.
package latent
