// Package structure asks what explains a network: its degrees alone, blocks, or a latent geometry.
//
// All three are one family of models, in which
//
//	logit p(i, j) = aᵢ + bⱼ + f(i, j).
//
// With f = 0 it is the configuration model, with f set by the blocks of the two nodes a
// degree-corrected block model, and with f = −β ln Δθ on a sphere of dimension D the S^D×S^D model.
// [Compare] fits them to the same nine tenths of the edges, with as many blocks and dimensions as help,
// and scores them by the chance that they give to the other tenth. A model that merely memorizes
// gains nothing there, so sizes need no penalty.
//
// The winner is only the best of the three. So Compare also draws twins from it, and says whether they
// have the network's clustering and common neighbors, at which no fit aims.
//
// Weights are ignored.
package structure
