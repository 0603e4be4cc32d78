// Package sphere samples the posterior of the S^D×S^D model, in any dimension D.
//
// Each node has a direction x, a unit vector of D + 1 numbers, and a bias. Two nodes at the
// angle θ are joined with a chance p, where
//
//	logit p = the two biases − β ln θ.
//
// That covers every β ≥ 0: the bias is ln κ times the larger of 1 and β/D, plus a constant.
//
// [Sample] moves all nodes at once by Langevin dynamics (langevin.go). The gradient has an exact
// term for each edge, and a sample of the non-edges (forces.go) that is stratified by a tree over
// the sphere (tree.go, strata.go), so a step costs O(E + N log N). β and the priors of the
// biases follow the samples by stochastic EM (parameters.go, prior.go). Fitting them to the
// best positions instead would overstate β.
//
// Biases and logits are in bits throughout, as the kernels have them.
package sphere
