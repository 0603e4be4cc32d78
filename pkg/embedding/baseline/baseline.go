// Package baseline holds the fifteen methods that GEBE's paper compares it with.
//
// Each is an [embedding.Method] whose zero value is its default, and whose Scorer
// is an [embedding.Vectorizer]. [All] lists them. Each type's comment gives its
// source and says where it departs from it.
//
//   - [DeepWalk], [Node2vec], [LINE], [BiNE] and [CSE] learn by lock-free SGD on
//     all cores, so a seed fixes their result only when GOMAXPROCS is 1.
//   - [NRP] is a truncated SVD and a closed-form descent.
//   - [BPR], [NCF], [NGCF], [LightGCN], [LCFN], [LRGCCF], [SCF], [GCMC] and [BiGI]
//     learn by Adam with early stopping, as [Training] describes.
//
// # Conventions
//
// Node2vec, LINE, BiNE, CSE and GCMC use the weights of the edges, and take a
// weight of 0 for the smallest above it. The others were published for graphs
// without weights, and ignore them.
//
// A method that sets several equal parts end to end rounds Dim up to a multiple
// of their number.
package baseline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/progress"
)

// A Method is an embedding.Method that can say what it will cost.
type Method interface {
	embedding.Method
	// Work estimates the core-seconds that Fit takes on g, on a core with AVX-512,
	// from the size of g, the length of a vector and the length of training. It is
	// good to a factor of about three, unless training stops very early.
	Work(g *bigraph.Graph) float64
}

// Options are the settings that every method has.
type Options struct {
	Dim      int           // the length of a vector; 0 means 128, unless the method says otherwise
	Seed     uint64        // of everything random
	Progress progress.Func `json:"-"` // may be nil
}

// All returns the fifteen methods, with the given Options and their own defaults.
func All(o Options) []Method {
	return []Method{
		BiNE{Options: o}, BiGI{Options: o},
		DeepWalk{Options: o}, Node2vec{Options: o}, LINE{Options: o}, NRP{Options: o},
		BPR{Options: o}, NCF{Options: o}, NGCF{Options: o}, LightGCN{Options: o}, LCFN{Options: o},
		LRGCCF{Options: o}, SCF{Options: o}, GCMC{Options: o}, CSE{Options: o},
	}
}

const (
	defaultDim = 128 // as in GEBE's paper
	maxDim     = 4096
)

func (o Options) dim() int { return cmp.Or(o.Dim, defaultDim) }

// width is the length of each of a vector's equal parts.
func (o Options) width(parts int) int { return (o.dim() + parts - 1) / parts }

// check refuses what no method can fit.
func check(ctx context.Context, m Method, g *bigraph.Graph) error {
	if g == nil || g.NumEdges() == 0 {
		return fmt.Errorf("%s cannot learn from a graph that has no edges", m.Name())
	}
	settings := reflect.ValueOf(m)
	for _, field := range reflect.VisibleFields(settings.Type()) {
		value := settings.FieldByIndex(field.Index)
		if !value.CanInt() && !value.CanFloat() {
			continue
		}
		number := value.Convert(reflect.TypeFor[float64]()).Float()
		if most := cmp.Or(limits[field.Name], math.MaxInt32); !(number >= 0 && number <= most) {
			return fmt.Errorf("%s: %s is %v, and must be from 0 (the default) to %v", m.Name(), field.Name, value, most)
		}
	}
	const leastTables, bytesAnEdge = 4, 64 // every method holds at least these
	dim := cmp.Or(int(settings.FieldByName("Dim").Int()), defaultDim)
	bytes := leastTables*tableBytes(g, dim) + bytesAnEdge*float64(g.NumEdges())
	return cmp.Or(ctx.Err(), memory.Check("fitting "+m.Name(), bytes))
}

// tableBytes is the size of a vector for every node.
func tableBytes(g *bigraph.Graph, dim int) float64 {
	return 4 * float64(dim) * float64(g.NumTop()+g.NumBottom())
}

// limits are the largest values of the settings that have these names. Each is far above
// any published value, and keeps a mistyped one from overflowing or from running for days.
var limits = map[string]float64{
	"Dim": maxDim, "Hidden": maxDim, "Frequencies": maxDim, "Layers": 16, "Levels": 16, "Order": 16,
	"Length": 10000, "Window": 1000, "MaxWalks": 1000, "Negatives": 100, "Batch": 1 << 28,
	"Dropout": 0.99, "Restart": 0.99, "Infomax": 0.99, "Corruption": 1,
}

var errDiverged = errors.New("training diverged: lower the method's Rate")

// bounded reports whether products of the elements are sure to be finite.
func bounded(elements []float32) bool {
	const largest = 1e15 // its square, summed over maxDim terms, is within float32
	return !slices.ContainsFunc(elements, func(x float32) bool { return !(x > -largest && x < largest) })
}
