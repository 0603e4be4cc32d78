package format1

import (
	"math"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
)

const (
	headLength   = 96 // of a list: the part that the ranker reorders
	featureCount = 32
	coarseRank   = 64  // of the second set of cosines
	mostCompared = 256 // of a history's bottom nodes, evenly spaced
	mostVisited  = 512 // of a candidate's top nodes, evenly spaced
)

// A describer computes the features of a candidate that a linear filter cannot use:
// the separate terms, the nearest node in the history, and the nearest top nodes that have it.
type describer struct {
	*linear
	traits   []traits // by bottom node
	seesTops bool     // whether the ranker was trained with the nearest top nodes
}

type traits struct {
	inverse, coarseInverse float32 // of the length of its vector
	logDegree              float32
	logActivity            float32 // the mean log degree of its top nodes
	relativeWeight         float32 // the mean log of its weights, each over its top node's mean
}

func newDescriber(v *linear, seesTops bool) *describer {
	g, view := v.graph, v.graph.Transpose()
	d := &describer{v, make([]traits, g.NumBottom()), seesTops}
	logDegrees, logMeans := make([]float32, g.NumTop()), make([]float32, g.NumTop())
	for top := range logDegrees {
		logDegrees[top] = log(float32(g.Degree(top)))
		for _, weight := range g.Weights(top) {
			logMeans[top] += log(weight) / float32(g.Degree(top))
		}
	}
	parallel.Do(g.NumBottom(), 1024, func(_, lo, hi int) {
		for bottom := lo; bottom < hi; bottom++ {
			vector, degree := v.basis.Row(bottom), float32(view.Degree(bottom))
			t := traits{inverse: inverseLength(vector), coarseInverse: inverseLength(coarse(vector))}
			t.logDegree = log(1 + degree)
			for i, top := range view.Neighbors(bottom) {
				t.logActivity += logDegrees[top] / degree
				if view.Weighted() {
					t.relativeWeight += (log(view.Weights(bottom)[i]) - logMeans[top]) / (degree + 3)
				}
			}
			d.traits[bottom] = t
		}
	})
	return d
}

func coarse(vector []float32) []float32 { return vector[:min(coarseRank, len(vector))] }

func inverseLength(vector []float32) float32 { return float32(1 / max(1e-6, linalg.Norm(vector))) }

// log is log₂ to within 0.01, from a float's bits, and is −40 for less than 2⁻⁴⁰.
func log(x float32) float32 {
	bits := math.Float32bits(max(x, 0x1p-40))
	fraction := float32(bits&(1<<23-1)) / (1 << 23)
	return float32(int32(bits>>23)-127) + fraction + 0.346*fraction*(1-fraction)
}

// squash is like asinh: linear near 0, and logarithmic beyond ±1.
func squash(x float32) float32 {
	if x < 0 {
		return -log(1 - x)
	}
	return log(1 + x)
}

// describe returns a row of features for each entry of the head of a list.
func (d *describer) describe(q query, head []ranking.Scored, w walked) linalg.Matrix {
	bottoms, features := ranking.NodesOf(head), linalg.NewMatrix(len(head), featureCount)
	terms := d.terms(q, bottoms, w)
	var meanScore, meanLogDegree float32
	for _, entry := range head {
		meanScore += float32(math.Abs(float64(entry.Score))) / float32(len(head))
	}
	var sizes [termCount]float32
	for term := range sizes {
		sizes[term] = max(1e-20, float32(linalg.Norm(terms.Row(term)))/float32(math.Sqrt(float64(len(head)))))
	}
	for _, bottom := range q.bottoms {
		meanLogDegree += d.traits[bottom].logDegree / float32(len(q.bottoms))
	}
	inverse, coarseInverse, unit := inverseLength(q.vector), inverseLength(coarse(q.vector)), inverseLength(q.x)
	fine, rough := d.cosines(q, bottoms)

	for i, bottom := range bottoms {
		t, vector := d.traits[bottom], d.basis.Row(int(bottom))
		row := append(features.Row(i)[:0], squash(4*head[i].Score/max(meanScore, 1e-20)), log(float32(i+2)))
		for term, size := range sizes {
			row = append(row, squash(4*terms.Row(term)[i]/size))
		}
		row = append(row,
			log(float32(len(q.bottoms))), log(unit/inverse), log(unit*sizes[0]), meanLogDegree,
			t.logDegree, log(t.inverse), t.logActivity, t.relativeWeight,
			terms.Row(termCount - 1)[i]*inverse*t.inverse,
			kernel.Dot(coarse(q.vector), vector)*coarseInverse*t.coarseInverse)
		row = appendNearest(appendNearest(row, fine.Row(i)), rough.Row(i))
		if d.seesTops {
			d.appendNeighbors(row, bottom, unit*unit, w)
		}
	}
	return features
}

// cosines has a row for each candidate, with its cosine to each bottom node of the history, at two ranks.
func (d *describer) cosines(q query, candidates []int32) (fine, rough linalg.Matrix) {
	var history []int32
	for i := 0; i < len(q.bottoms); i += parallel.Chunks(len(q.bottoms), mostCompared) {
		history = append(history, q.bottoms[i])
	}
	units := func(bottoms []int32) (fine, rough linalg.Matrix) {
		fine = linalg.NewMatrix(len(bottoms), len(q.vector))
		rough = linalg.NewMatrix(len(bottoms), len(coarse(q.vector)))
		for i, bottom := range bottoms {
			vector := d.basis.Row(int(bottom))
			kernel.Scale(d.traits[bottom].inverse, vector, fine.Row(i))
			kernel.Scale(d.traits[bottom].coarseInverse, coarse(vector), rough.Row(i))
		}
		return fine, rough
	}
	fine, rough = linalg.NewMatrix(len(candidates), len(history)), linalg.NewMatrix(len(candidates), len(history))
	fineLeft, roughLeft := units(candidates)
	fineRight, roughRight := units(history)
	linalg.MulTransposedAdd(fine, fineLeft, fineRight)
	linalg.MulTransposedAdd(rough, roughLeft, roughRight)
	return fine, rough
}

// appendNearest adds the two highest cosines, their mean, and a soft count of those near 1.
func appendNearest(row, cosines []float32) []float32 {
	var first, second, sum, near float32
	for _, c := range cosines {
		if c > second {
			second = c
			if c > first {
				first, second = c, first
			}
		}
		sum, near = sum+c, near+c*c*c*c*c
	}
	return append(row, first, second, sum/float32(len(cosines)), squash(10*near))
}

// appendNeighbors adds how near the query is to the top nodes that have a candidate:
// the nearest, the sum of squares, and the number and share that are near at all.
func (d *describer) appendNeighbors(row []float32, bottom int32, unit float32, w walked) {
	tops := d.graph.Transpose().Neighbors(int(bottom))
	stride := max(1, parallel.Chunks(len(tops), mostVisited))
	var nearest, squares, count float32
	for i := 0; i < len(tops); i += stride {
		near := w.near.Data[int(tops[i])*lanes+w.lane] * unit
		squares += near * near
		if near > 0 {
			count += float32(stride)
		}
		if near > nearest {
			nearest = near
		}
	}
	_ = append(row, squash(30*nearest), squash(1e3*squares*float32(stride)), log(1+count), count/float32(1+len(tops)))
}
