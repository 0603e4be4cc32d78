package community

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/progress"
)

// MaxBlocks is the most blocks that a side can have. The time of a round of merges rises with its cube.
const MaxBlocks = 512

// The effort of the search. Three times as many sweeps changed the held-out likelihood of
// dblp, openflights and planted networks by at most 0.06 bits an edge.
const (
	gibbsSweeps  = 3 // in a round
	greedySweeps = 2
	surplus      = 2 // a start should have this many times the blocks that it ends with
	patience     = 2 // rounds that may fail to shorten the description

	// The mergers in a round, as shares of the blocks.
	mostMerged   = 0.3
	forcedMerged = 0.1 // when none is worthwhile
)

var sides = [2]bigraph.Side{bigraph.Top, bigraph.Bottom}

// A blockSearch looks for the blocking with the shortest description. It starts from too many blocks, which
// are modules at a high resolution, and then takes turns at merging blocks and moving nodes.
type blockSearch struct {
	*blockGraph
	*sweeper
	seed       uint64
	resolution float64 // of the latest modules
	modules    []int32 // by node, from 0 for the module with the most edges
	effective  float64 // their effective number: the exponential of the entropy of their shares of the edges
	rounds     *progress.Counter
}

// blockStream ("block" in ASCII) keeps the sweeps independent of the restarts that share their seed.
const blockStream = 0x626c6f636b

func newBlockSearch(ctx context.Context, g *bigraph.Graph, options BlockOptions) (*blockSearch, error) {
	n, err := newNetwork(ctx, g.Unweighted())
	if err != nil {
		return nil, err
	}
	graph := newBlockGraph(n, g.NumTop())
	return &blockSearch{
		blockGraph: graph, sweeper: newSweeper(ctx, graph, rand.New(rand.NewPCG(options.Seed, blockStream))),
		seed: options.Seed, resolution: 1, rounds: options.Progress.Counter("fitting blocks", 0),
	}, nil
}

// chooseCount is the shortest blocking, unless a randomized copy of the graph has one half as good. The model
// expects several edges between two great hubs and finds one, and that alone can pay for a few blocks. On
// networks with no structure and γ = 2.1 it saves under 0.1 nats an edge, so a larger saving is not tested.
func (b *blockSearch) chooseCount(g *bigraph.Graph, options BlockOptions) (*blocking, error) {
	const clearSaving = 0.5 // nats an edge
	best := b.shortest()
	saving := -best.length()
	if saving == 0 || saving > clearSaving*float64(b.edges) {
		return best, nil
	}
	randomized, err := model.Randomize(b.ctx, g, model.RandomizeOptions{Seed: options.Seed})
	if err != nil {
		return nil, err
	}
	null, err := newBlockSearch(b.ctx, randomized, options)
	if err != nil {
		return nil, err
	}
	if byChance := -null.shortest().length(); saving < 2*byChance {
		return b.oneBlock(), nil
	}
	return best, nil
}

func (b *blockGraph) oneBlock() *blocking { return b.newBlocking(make([]int32, b.nodes()), firstShape) }

// withCount finds a blocking of exactly k blocks a side.
func (b *blockSearch) withCount(k int) *blocking {
	s := b.padded(b.start(surplus*k), k)
	b.relax(s)
	for s.largerCount() > k && b.ctx.Err() == nil {
		for _, side := range sides {
			mergers := s.mergers(b.ctx, side, mostMerged)
			s = s.merged(side, mergers[:min(len(mergers), s.count(side)-k)])
		}
		b.relax(s)
	}
	return s
}

// shortest descends from ever finer starts, until one has clearly more blocks than the best blocking.
func (b *blockSearch) shortest() *blocking {
	best := b.oneBlock()
	for wanted := 1; b.ctx.Err() == nil; {
		found := b.descend(b.start(wanted))
		if found.length() < best.length() {
			best = found
		}
		blocks := float64(best.largerCount())
		enough := wanted > 1 && b.effective >= surplus*blocks
		finest := b.effective < float64(wanted) || b.effective > MaxBlocks/surplus
		if enough || finest {
			break
		}
		wanted = min(int((surplus+1)*max(blocks, b.effective/surplus)), MaxBlocks/surplus+1)
	}
	return best
}

// descend merges blocks while that shortens the description, and a little further in case it falls again.
func (b *blockSearch) descend(s *blocking) (best *blocking) {
	best, shortest := s, math.Inf(1)
	for failures := 0; b.ctx.Err() == nil; {
		length := b.relax(s)
		if length < shortest {
			best, shortest, failures = s.clone(), length, 0
		} else {
			failures++
		}
		if failures == patience || s.largerCount() == 1 {
			break
		}
		s = b.mergeSome(s)
	}
	return best
}

func (b *blockSearch) mergeSome(s *blocking) *blocking {
	before := len(s.between)
	for _, side := range sides {
		mergers := s.mergers(b.ctx, side, mostMerged)
		s = s.merged(side, mergers[:s.worthwhile(side, mergers)])
	}
	if len(s.between) == before {
		for _, side := range sides {
			s = s.merged(side, s.mergers(b.ctx, side, forcedMerged))
		}
	}
	return s
}

// relax moves nodes at random for a while, which frees them from a poor start, and then greedily.
func (b *blockSearch) relax(s *blocking) (length float64) {
	for range gibbsSweeps {
		b.sweep(s, drawn)
	}
	for range greedySweeps {
		b.sweep(s, likeliest)
	}
	b.rounds.Add(1)
	return s.fitPrior()
}

// start returns a blocking of about so many blocks a side, or of more if the modules found so far are more.
func (b *blockSearch) start(wanted int) *blocking {
	if b.modules == nil {
		b.findModules()
	}
	// The number of modules grows with the resolution, at a power from about ½ to 1½.
	const leastRise, greatestRise = 1.5, 6
	for b.effective < float64(wanted) && b.resolution < float64(b.edges) && b.ctx.Err() == nil {
		b.resolution *= min(max(leastRise, float64(wanted)/b.effective), greatestRise)
		b.findModules()
	}
	// The smallest modules, which may be thousands of small components, start as one block.
	const allowance = 1.5 // for modules of unequal size
	most := int32(min(max(float64(wanted), allowance*b.effective+1), MaxBlocks))
	labels := make([]int32, b.nodes())
	for node, module := range b.modules {
		labels[node] = min(module, most-1)
	}
	return b.newBlocking(labels, firstShape)
}

func (b *blockSearch) findModules() {
	leiden := newSearch(b.ctx, b.network, b.resolution, b.seed, 0)
	b.modules = leiden.iterate(b.network, identity(b.nodes()), math.MaxInt).labels
	count := numberByWeight(b.modules, func(node int) int { return len(b.arcs[node]) })
	ends := make([]float64, count)
	for module, d := range b.totals(b.modules, count) {
		ends[module] = (d.top + d.bottom) / float64(b.size)
	}
	b.effective = math.Exp(stat.Entropy(ends))
}

// padded gives single nodes blocks of their own until each side has k.
func (b *blockSearch) padded(s *blocking, k int) *blocking {
	for side, sizes := range s.sizes {
		count := len(sizes)
		for node := b.first[side]; node < b.first[side+1] && count < k; node++ {
			if own := s.labels[node]; len(b.arcs[node]) > 0 && sizes[own] > 1 {
				sizes[own]--
				s.labels[node] = int32(count)
				count++
			}
		}
	}
	return b.newBlocking(s.labels, s.step)
}
