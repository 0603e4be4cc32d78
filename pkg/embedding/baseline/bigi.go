package baseline

import (
	"cmp"
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/autodiff"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
	"github.com/twomode-go/twomode/pkg/internal/sample"
)

// BiGI is bipartite graph infomax. Each layer of its encoder takes the mean over
// neighbors twice, so that a node aggregates nodes of its own side, and joins the result to
// the node's own vector. A two-layer perceptron scores a pair, and is trained with a
// margin against non-edges at either end. A bilinear discriminator must also
// tell an edge's subgraph, pooled by attention, from that of a corrupted graph, given
// the mean vectors of the two sides.
//
// Source: Cao, Lin, Guo, Liu, Liu and Wang, Bipartite Graph Embedding via Mutual
// Information Maximization, WSDM 2021.
//
// Departures: subgraphs reach one hop, as in the authors' program. Corruption only
// adds edges, where the paper's flips would also remove one edge in 1/β, and four
// corrupted graphs are used in turn. The authors have 128 dimensions, one or two
// layers, a margin of 0.3 on the sigmoid of the score, and dropout for a penalty.
// Their program also puts a ReLU after each layer, where a layer here ends in its linear join.
//
// Defaults: Dim 32, Rate 0.01, Penalty 0.01, Patience 50, Batch a quarter of the edges.
type BiGI struct {
	Options
	Training
	Layers     int     // 0 means 1
	Margin     float64 // γ; 0 means 1
	Infomax    float64 // λ, the discriminator's share of the loss; 0 means 0.3
	Corruption float64 // β, the share of pairs that are flipped; 0 means 0.0001
}

const (
	bigiDim        = 32
	corruptedViews = 4 // used in turn, since drawing one for each step would cost more than the step
)

// Name is "bigi".
func (BiGI) Name() string { return "bigi" }

// Work implements Method.
func (m BiGI) Work(g *bigraph.Graph) float64 {
	return work(g, cmp.Or(m.Dim, bigiDim), 7000, 1000) * m.steps(200)
}

// Fit implements embedding.Method.
func (m BiGI) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	if err := check(ctx, m, g); err != nil {
		return nil, err
	}
	trainer := m.trainer(m.Options, g, defaults{rate: 0.01, penalty: 0.01, parts: 4, patience: 50, costlyScores: true})
	return trainer.fit(ctx, g, m.network)
}

func (m BiGI) network(p *autodiff.Params, g *bigraph.Graph, n nodes) (network, error) {
	dim, margin, infomax := cmp.Or(m.Dim, bigiDim), float32(cmp.Or(m.Margin, 1)), float32(cmp.Or(m.Infomax, 0.3))
	views, source := []view{newView(n)}, sample.NewSource(m.Seed, 3)
	for range corruptedViews {
		corrupted, err := corrupt(n.ctx, g, cmp.Or(m.Corruption, 1e-4), source)
		if err != nil {
			return network{}, err
		}
		views = append(views, newView(join(n.ctx, corrupted)))
	}
	table, tower := p.New(n.count, dim, 0.1), newTower(p, n, dim, max(dim, 8))
	type layer struct{ out, back, union sided }
	layers := several(cmp.Or(m.Layers, 1), func() layer {
		return layer{newSided(p, n, dim, dim), newSided(p, n, dim, dim), newSided(p, n, 2*dim, dim)}
	})
	values, own, others := newSided(p, n, dim, dim), newSided(p, n, dim, 1), newSided(p, n, dim, 1)
	discriminator := p.Dense(2*dim, 2*dim)

	encode := func(t *autodiff.Tape, v view) *autodiff.Var {
		x := table
		for _, l := range layers {
			across := t.ReLU(l.out.apply(t, t.Spread(v.mean, x)), 0.1)
			x = l.union.apply(t, t.Concat(t.ReLU(l.back.apply(t, t.Spread(v.mean, across)), 0.1), x))
		}
		return x
	}
	// discriminate gives the logit of each edge's subgraph. That is bilinear, and so
	// a sum of one term for each end. The rows of query are the two sides' weights.
	discriminate := func(t *autodiff.Tape, b *batch, v view, x, query *autodiff.Var) *autodiff.Var {
		z := values.apply(t, x)
		local := t.Sigmoid(t.Add(t.Attend(v.Rows, z, own.apply(t, z), others.apply(t, z)), x))
		terms := t.MulSides(local, n.tops, t.Rows(query, 0, dim), t.Rows(query, dim, 2*dim))
		return t.Add(t.Gather(terms, b.tops), t.Gather(terms, b.bottoms))
	}
	turn := 0
	return network{
		loss: func(t *autodiff.Tape, b *batch) {
			x := encode(t, views[0])
			entries := tower.entries(t, x)
			score := func(tops, bottoms []int32) *autodiff.Var { return tower.score(t, entries, tops, bottoms) }
			seen := score(b.tops, b.bottoms)
			t.Hinge(t.Blend(1, seen, -1, score(b.tops, b.negatives(b.tops))), margin, 1-infomax)
			t.Hinge(t.Blend(1, seen, -1, score(b.negatives(b.bottoms), b.bottoms)), margin, 1-infomax)

			global := t.Sigmoid(t.Concat(t.Mean(t.Rows(x, 0, n.tops)), t.Mean(t.Rows(x, n.tops, n.count))))
			query := t.Reshape(t.Mul(global, discriminator), 1)
			turn = 1 + turn%(len(views)-1)
			t.Logistic(discriminate(t, b, views[0], x, query), 1, infomax/2)
			t.Logistic(discriminate(t, b, views[turn], encode(t, views[turn]), query), 0, infomax/2)
			t.Penalize(table, b.penalty, b.tops, b.bottoms, b.drawn)
		},
		scorer: func(t *autodiff.Tape) embedding.Vectorizer {
			x := encode(t, views[0])
			return tower.scorer(t, x, x)
		},
	}, nil
}

// A view is a graph, true or corrupted, with its mean over neighbors.
type view struct {
	nodes
	mean autodiff.Operator
}

func newView(n nodes) view { return view{n, n.adjacency(1, 0, 0)} }

// corrupt adds a share of all pairs to the edges of g: at least one, and at most as many as g has.
func corrupt(ctx context.Context, g *bigraph.Graph, share float64, s *sample.Source) (*bigraph.Graph, error) {
	var edges bigraph.EdgeList
	add := func(top, bottom int) {
		edges.Top, edges.Bottom = append(edges.Top, int32(top)), append(edges.Bottom, int32(bottom))
	}
	for _, edge := range g.Edges() {
		add(edge.Top, edge.Bottom)
	}
	for range min(1+int(share*float64(g.NumTop())*float64(g.NumBottom())), g.NumEdges()) {
		add(s.IntN(g.NumTop()), s.IntN(g.NumBottom()))
	}
	return rawgraph.FromEdges(ctx, g.TopNames(), g.BottomNames(), edges)
}
