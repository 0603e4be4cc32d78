// Package embedding defines what every method of scoring a bipartite network
// has in common.
//
// A [Method] fits a graph and returns a [Scorer], which says how strongly a top
// node is drawn to a bottom node. An [Embedding] is the Scorer that is a dot
// product of vectors. [TopN] ranks bottom nodes by any Scorer, and a [Model] is a
// Scorer with its graph, as kept in a model file.
//
// To add a method, implement Method and return an *Embedding or a Scorer of your own.
// To adjust a fitted scorer, embed it in a struct and override Score and ScoreRows.
//
// The methods themselves are in the packages below this one, and package method
// finds them by name.
package embedding

import (
	"context"
	"fmt"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// A Method learns to score the pairs of a graph. Its value is its options: a
// struct whose zero value is the default, and which encoding/json can write.
type Method interface {
	// Name is the name that the command line knows the method by.
	Name() string
	// Fit learns from the edges of g and from nothing else.
	Fit(ctx context.Context, g *bigraph.Graph) (Scorer, error)
}

// A Scorer scores pairs of a top and a bottom node; higher is likelier. Scores
// are finite, and a Scorer is safe for concurrent use.
type Scorer interface {
	// Score scores one pair.
	Score(top, bottom int) float32
	// ScoreRows scores each of tops against every bottom node, a row of dst for
	// each. It is fastest for tens of rows, and callers spread the calls over the cores.
	ScoreRows(dst []float32, tops []int32)
}

// A Vectorizer is a Scorer that has a vector for every node.
type Vectorizer interface {
	Scorer
	Vectors() *Embedding
}

// An Embedding scores a pair by the dot product of its two vectors.
type Embedding struct {
	Top, Bottom    Matrix
	SingularValues []float64 // falling; nil unless the method has them
}

// Dim is the length of a vector.
func (e *Embedding) Dim() int { return e.Top.Cols }

// Vectors returns e.
func (e *Embedding) Vectors() *Embedding { return e }

// Score is the dot product of the two nodes' vectors.
func (e *Embedding) Score(top, bottom int) float32 {
	return kernel.Dot(e.Top.Row(top), e.Bottom.Row(bottom))
}

// ScoreRows implements Scorer.
func (e *Embedding) ScoreRows(dst []float32, tops []int32) {
	scores := linalg.Matrix{Rows: len(tops), Cols: e.Bottom.Rows, Data: dst[:len(tops)*e.Bottom.Rows]}
	linalg.MulTransposedWide(scores, linalg.Pick(linalg.Matrix(e.Top), tops), linalg.Matrix(e.Bottom))
}

// Side returns the vectors of one side.
func (e *Embedding) Side(side bigraph.Side) Matrix {
	if side == bigraph.Bottom {
		return e.Bottom
	}
	return e.Top
}

// check returns an error unless e has a vector of one length for every node of g.
func (e *Embedding) check(g *bigraph.Graph) error {
	if e.Top.Rows != g.NumTop() || e.Bottom.Rows != g.NumBottom() {
		return fmt.Errorf("vectors of %d top and %d bottom nodes do not fit a graph of %d and %d",
			e.Top.Rows, e.Bottom.Rows, g.NumTop(), g.NumBottom())
	}
	dim := e.Dim()
	if len(e.Top.Data) != e.Top.Rows*dim || len(e.Bottom.Data) != e.Bottom.Rows*dim || e.Bottom.Cols != dim {
		return fmt.Errorf("not every vector has %d values", dim)
	}
	return nil
}
