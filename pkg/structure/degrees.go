package structure

import (
	"context"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/heldout"
	"github.com/twomode-go/twomode/pkg/internal/sphere"
)

// In a nested network the degrees explain everything, but not in the configuration model's way: the chance
// of an edge is a step in them, over a floor of stray edges. A geometry can mimic that, and would win. So
// the family has a second model, with a chance for each pair of classes of degree.
const (
	configuration = 0
	byClasses     = 1

	classesAnOctave = 4
)

// fitConfiguration uses the sampler of the geometries with β = 0. All three families then shrink a node's
// degree toward its side's in the same way, which would otherwise be worth up to a tenth of a bit.
func (f *families) fitConfiguration(ctx context.Context, train *bigraph.Graph) (_ *sphere.Predictor, err error) {
	if f.configurations[train] == nil {
		f.options.Progress.Report("fitting the degrees", 0, 0)
		f.configurations[train], err = sphere.FitDegrees(ctx, train, heldout.Share, f.options.Seed)
	}
	return f.configurations[train], err
}

func (f *families) fitDegrees(ctx context.Context, train *bigraph.Graph, which int) (heldout.Scorer, error) {
	fitted, err := f.fitConfiguration(ctx, train)
	if err != nil || which == configuration {
		return fitted, err
	}
	return newClassScorer(train, fitted.Draws[0]), nil
}

// searchDegrees returns the model by classes only if it is the better one.
func (f *families) searchDegrees(ctx context.Context) (*heldout.Entry, error) {
	plain, err := f.degrees.Try(ctx, configuration)
	if err != nil {
		return nil, err
	}
	classes, err := f.degrees.Try(ctx, byClasses)
	if err != nil || classes.Beats(plain, 0) {
		return classes, err
	}
	return plain, nil
}

// degreeClasses labels the nodes of each side.
func degreeClasses(g *bigraph.Graph) (classes [2][]int32) {
	for side := range classes {
		for _, degree := range g.Degrees(bigraph.Side(side)) {
			classes[side] = append(classes[side], int32(classesAnOctave*math.Log2(float64(1+degree))))
		}
	}
	return classes
}

// A classScorer has the odds of an edge for each class of top nodes and each of bottom nodes.
type classScorer struct {
	classes [2][]int32
	odds    [][]float32
}

// A class is the nodes of one side with about the same degree.
type class struct {
	nodes, bias     float64 // the bias is their mean in the configuration model, in bits
	edges, expected float64 // observed, and by the configuration model
}

func newClassScorer(g *bigraph.Graph, fitted sphere.State) classScorer {
	const priorEdges = 3 // the configuration model counts as so many edges for each pair of classes
	s := classScorer{classes: degreeClasses(g)}
	var sides [2][]class
	for side, labels := range s.classes {
		sides[side] = make([]class, 1+slices.Max(labels))
		for node, label := range labels {
			c, row := &sides[side][label], fitted.Rows[side].Row(node)
			c.nodes++
			c.bias += (float64(row[len(row)-1]) - c.bias) / c.nodes
		}
	}
	tops, bottoms := sides[bigraph.Top], sides[bigraph.Bottom]
	chance := func(r, t int) float64 { return (1 - heldout.Share) / (1 + math.Exp2(-tops[r].bias-bottoms[t].bias)) }
	edges := make([]float64, len(tops)*len(bottoms))
	for _, edge := range g.Edges() {
		edges[int(s.classes[bigraph.Top][edge.Top])*len(bottoms)+int(s.classes[bigraph.Bottom][edge.Bottom])]++
	}
	for at, count := range edges {
		r, t := at/len(bottoms), at%len(bottoms)
		for _, c := range []*class{&tops[r], &bottoms[t]} {
			c.edges += count
			c.expected += tops[r].nodes * bottoms[t].nodes * chance(r, t)
		}
	}
	s.odds = slices.Collect(slices.Chunk(make([]float32, len(edges)), len(bottoms)))
	for at, count := range edges {
		r, t := at/len(bottoms), at%len(bottoms)
		// Nodes fall into a class partly by luck. Scaling to the expected degrees takes that out.
		count *= (tops[r].expected + 1) / (tops[r].edges + 1) * (bottoms[t].expected + 1) / (bottoms[t].edges + 1)
		p := min(1-heldout.Share, (count+priorEdges)/(tops[r].nodes*bottoms[t].nodes+priorEdges/chance(r, t)))
		s.odds[r][t] = float32(p / (1 - p))
	}
	return s
}

func (s classScorer) ScoreRows(dst []float32, tops []int32) {
	bottoms := s.classes[bigraph.Bottom]
	for i, top := range tops {
		odds := s.odds[s.classes[bigraph.Top][top]]
		for bottom, class := range bottoms {
			dst[i*len(bottoms)+bottom] = odds[class]
		}
	}
}
