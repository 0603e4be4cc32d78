// Package theory gives the expected values of the S¹×S¹ model, as derived by Kitsak,
// Papadopoulos and Krioukov (Phys. Rev. E 95, 032309), and their inverses.
//
//   - Degrees: [Degree], [AsymptoticDegree], [DegreeProbability], [NeighborDegree], [Threshold].
//   - Common neighbors: [CommonNeighbors], its closed forms for β = 2, and a [Table]
//     for many pairs, P(m) and clustering.
//   - Projections: [LinkProbability], [MeanLinkProbability], [FarLinks], [LinkExponent].
//   - Inference: [HiddenVariables], [ClosedFormDistance], [Distance], [Table.Distance].
//
// # Conventions
//
// Functions speak of the top side; for the other, pass [model.Model.Transpose].
// A model's μ is [model.Model.NominalMu]. A function that needs μ panics on a model
// that cannot be sampled, and [NewTable] returns the error. Angles and hidden
// variables must not be negative.
// With γ near 2, one network's hidden variables stray far from their law: to get
// the expectations for that network, pass [model.Ring.Model].
//
// Integrals are right to about four digits, and a Table to about two or three.
package theory
