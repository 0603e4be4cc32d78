// Package model generates bipartite networks with a latent geometry, and the
// networks without one that they are compared with. It follows Kitsak,
// Papadopoulos and Krioukov, Latent geometry of bipartite networks (Phys. Rev. E
// 95, 032309), whose equation numbers it cites.
//
// A [Model] is the S¹×S¹ model: sizes, a [Law] for each side's hidden variables,
// and β. [Model.Sample] draws a network from it in two steps, which can be taken
// apart: [Model.Place] puts the nodes on a [Ring], and [Ring.Connect] draws the
// edges. A Ring can also be filled in with coordinates from elsewhere.
//
// [Spherical] and [Sphere] are the same pair for spheres of any dimension and any β ≥ 0, and
// [BlockModel] plants communities in place of a geometry.
//
// [Hyperbolic] and [Disk] are the same pair for the H²×H² model. [Ring.Disk] and
// [Disk.Ring] map one onto the other.
//
// A [Null] model makes random networks like a given one: [Curveball] keeps its exact
// degrees, [Configuration] its degrees on average, and [Patefield] its nodes' total counts.
// [Ensemble.Test] gives any index a z-score and a p-value against one of them.
// [Ring.ConnectNonMetric] keeps a ring's hidden variables and breaks the triangle inequality.
//
// # Conventions
//
// Angles are in radians. The ring has radius N/2π, so top nodes have density 1.
// Nodes are named t0, t1, … and b0, b1, …, and their order says nothing about their
// place. Samplers are exact, take time about linear in nodes and edges (except on
// spheres of many dimensions), and give the same graph for the same seed on any
// number of threads.
package model
