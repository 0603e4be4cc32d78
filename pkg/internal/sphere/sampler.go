package sphere

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A sampler is the state of the Markov chain.
type sampler struct {
	sides      [2]side
	beta       float64
	fixedBeta  bool
	hidden     float32
	effort     Effort
	thermostat thermostat
	covariance mat.Dense // of the coefficients, were the nodes known
	rng        *rand.PCG
	workers    []*worker
}

// A side numbers its nodes by where they first lay, so that neighbors are near in memory too.
type side struct {
	graph      *bigraph.Graph // with this side on top
	numbers    []int32        // of each node in the caller's graph
	rows, next linalg.Matrix  // a direction and a bias for each node: now, and after the step
	velocities linalg.Matrix
	masses     []mass
	forest     *forest
	strata     [][]stratum // for each panel
	prior      prior
}

func newSampler(g *bigraph.Graph, start [2]linalg.Matrix, options Options) *sampler {
	const stream = 0x737068657265 // "sphere" in ASCII
	s := &sampler{
		beta: options.Beta, fixedBeta: options.FixBeta, hidden: float32(options.Hidden),
		effort: options.Effort, rng: rand.NewPCG(options.Seed, stream), workers: parallel.PerWorker[*worker](),
	}
	for i := range s.sides {
		s.sides[i].place(g.From(bigraph.Side(i)), start[i])
	}
	g = g.Unweighted().Subgraph(s.sides[0].numbers, s.sides[1].numbers)
	s.sides[0].graph, s.sides[1].graph = g, g.Transpose()
	s.setBiases()
	return s
}

// place puts the nodes at their first directions, and numbers them.
func (s *side) place(g *bigraph.Graph, directions linalg.Matrix) {
	n, width := directions.Rows, directions.Cols+1
	rows := linalg.NewMatrix(n, width)
	for node := range n {
		copy(rows.Row(node), directions.Row(node))
		normalize(rows.Row(node)[:width-1])
	}
	byDegree := slices.Clone(g.TopNodes())
	slices.SortStableFunc(byDegree, func(a, b int32) int { return cmp.Compare(g.Degree(int(b)), g.Degree(int(a))) })
	s.forest = newForest(byDegree, g.Degree, directions.Cols)
	s.forest.sort(rows)
	s.numbers = slices.Clone(s.forest.order)
	for node := range s.forest.order {
		s.forest.order[node] = int32(node)
	}
	s.rows, s.next, s.velocities = linalg.Pick(rows, s.numbers), rows, linalg.NewMatrix(n, width)
	s.masses, s.strata = make([]mass, n), make([][]stratum, len(s.forest.leaves))
}

// setBiases starts each node at the κ of its degree, in a model with the right number of edges.
func (s *sampler) setBiases() {
	g, dims := s.sides[0].graph, float64(s.sides[0].rows.Cols-2)
	density := float64(g.NumEdges()) / float64(g.NumTop()) / float64(g.NumBottom())
	power := max(1, s.beta/dims)
	for i := range s.sides {
		side := &s.sides[i]
		mean := float64(g.NumEdges()) / float64(side.rows.Rows)
		for node := range side.rows.Rows {
			kappa := (float64(side.graph.Degree(node)) + 0.5) / (mean + 0.5)
			side.rows.Row(node)[side.rows.Cols-1] = float32(power * math.Log2(kappa*math.Sqrt(density)))
		}
		side.prior = newPrior(side.someBiases(0))
	}
}

// someBiases returns the biases of enough nodes to fit a prior to. Each turn takes other nodes.
func (s *side) someBiases(turn int) (biases []float64) {
	const enough = 4000
	stride := 1 + s.rows.Rows/enough
	for node := turn % stride; node < s.rows.Rows; node += stride {
		biases = append(biases, float64(s.rows.Row(node)[s.rows.Cols-1]))
	}
	return biases
}

func (s *sampler) link() kernel.Link {
	return kernel.Link{HalfBeta: float32(s.beta / 2), Hidden: s.hidden}
}

// refresh renews what changes slowly: the trees, the priors and the information.
func (s *sampler) refresh(turn int) error {
	parallel.Do(len(s.sides), 1, func(_, i, _ int) {
		side := &s.sides[i]
		side.forest.sort(side.rows)
		for panel := range side.strata {
			side.strata[panel] = side.strata[panel][:0]
		}
		if turn > 0 {
			biases := side.someBiases(turn)
			const rounds = 2 // of expectation–maximization
			for range rounds {
				side.prior.refit(biases)
			}
		}
	})
	return s.covariance.Inverse(s.information())
}

// panelsAtOnce is how many panels make a task.
const panelsAtOnce = 4

// step moves every node once.
func (s *sampler) step(ctx context.Context) (total tally, err error) {
	topPanels := len(s.sides[0].strata)
	panels := topPanels + len(s.sides[1].strata)
	tallies, seed := make([]tally, parallel.Chunks(panels, panelsAtOnce)), s.rng.Uint64()
	err = parallel.For(ctx, panels, panelsAtOnce, func(thread, lo, hi int) {
		w := s.worker(thread, seed, lo)
		var sum tally
		for panel := lo; panel < hi; panel++ {
			if panel < topPanels {
				s.movePanel(w, bigraph.Top, panel, &sum)
			} else {
				s.movePanel(w, bigraph.Bottom, panel-topPanels, &sum)
			}
		}
		tallies[lo/panelsAtOnce] = sum
	})
	for _, t := range tallies {
		floats.Add(total.score[:], t.score[:])
		total.squaredSpeed += t.squaredSpeed
	}
	for i := range s.sides {
		s.sides[i].rows, s.sides[i].next = s.sides[i].next, s.sides[i].rows
	}
	return total, err
}

// worker readies a thread's scratch space for a task.
func (s *sampler) worker(thread int, seed uint64, task int) *worker {
	if s.workers[thread] == nil {
		s.workers[thread] = new(worker)
	}
	const golden = 0x9e3779b97f4a7c15 // 2⁶⁴ over the golden ratio, which spreads small numbers over the state
	s.workers[thread].rng.Seed(seed, uint64(task)*golden)
	return s.workers[thread]
}

// stratify returns the strata of a panel, for so many times the usual number of partners.
// They last until the worker's next call.
func (s *sampler) stratify(w *worker, at bigraph.Side, leaf int32, times float32) []stratum {
	own, edges := &s.sides[at], 0
	nodes := own.forest.nodes(leaf)
	for _, node := range nodes {
		edges += own.graph.Degree(int(node))
	}
	budget := s.effort.partners + s.effort.partnersAnEdge*float32(edges)/float32(len(nodes))
	t := &w.stratifier
	t.other, t.link, t.mostFactor = s.sides[at.Other()].forest, s.link(), times*enoughFactor
	t.center, t.panel = own.forest.centers.Row(int(leaf)), own.forest.cells[leaf]
	w.strata = t.stratify(w.strata[:0], times*budget)
	return w.strata
}

func (s *sampler) movePanel(w *worker, at bigraph.Side, panel int, sum *tally) {
	own, other, link := &s.sides[at], &s.sides[at.Other()], s.link()
	leaf := own.forest.leaves[panel]
	nodes := own.forest.nodes(leaf)
	if len(own.strata[panel]) == 0 {
		own.strata[panel] = append(own.strata[panel], s.stratify(w, at, leaf, 1)...)
	}
	w.sumPairs(own, other, nodes, own.strata[panel], link)

	var space [maxWidth]float32
	force, last := space[:own.rows.Cols], own.rows.Cols-1
	for lane, node := range nodes {
		row := own.rows.Row(int(node))
		byBeta := w.gradient(force, own, other, node, lane, link)
		// Each pair is met from both sides.
		sum.score[closeness] += float64(byBeta) / 2
		sum.score[intercept] += float64(force[last]) / 2
		sum.score[topBias+int(at)] += float64(force[last] * row[last])
		force[last] += own.prior.force(row[last])
		next, velocity := own.next.Row(int(node)), own.velocities.Row(int(node))
		sum.squaredSpeed += float64(s.thermostat.advance(next, row, velocity, force, &own.masses[node], w.rng.Uint64()))
	}
}
