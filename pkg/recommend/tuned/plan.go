package tuned

import (
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

const (
	mostRank  = 4096
	leastRank = 16
	// usualRank is the most that a plan chooses. Half as many lost 2% of the recall on gowalla.
	usualRank = 512
	// usualUsers have edges held out under the default budget. All 30,000 of gowalla's gained 1% more.
	usualUsers = 18000
	// edgesPerUser limits those in a small graph, whose folds would otherwise repeat the same edges.
	edgesPerUser = 4
	// rankPerRoot times √edges gives gowalla the usual rank, and keeps a small graph's fit short.
	rankPerRoot = 0.6
	mostMoments = 5
	// decompositionShare of the budget is for one decomposition, and for those of all moments.
	decompositionShare = 1.0 / 16
)

// Estimates of core-seconds, from timed fits of gowalla and of generated networks.
const (
	sparseWork = 3e-9  // an edge in a decomposition, times 10 + rank/4
	denseWork  = 2e-10 // a node of the smaller side, times rank²
	listWork   = 4e-4  // a list, and learning from it
	nodeEdges  = 4     // a node costs as much as this many edges
)

// A plan divides the budget. It rests on counts, so that it is the same on any machine.
type plan struct {
	rank  int
	users int // whose edges are held out
	// moments is the number of folds if there are times. Each costs a decomposition.
	moments int
	work    float64
}

func newPlan(g *bigraph.Graph, dim int, budget float64) plan {
	smaller := min(g.NumTop(), g.NumBottom())
	size := float64(g.NumEdges() + nodeEdges*(g.NumTop()+g.NumBottom()))
	decomposition := func(rank int) float64 {
		k := float64(rank)
		return sparseWork*size*(10+k/4) + denseWork*float64(smaller)*k*k
	}
	useful := leastRank * int(math.Ceil(rankPerRoot*math.Sqrt(float64(g.NumEdges()))/leastRank))
	p := plan{rank: max(1, min(usualRank, useful, smaller/2))}
	for p.rank > leastRank && decomposition(p.rank) > decompositionShare*budget {
		p.rank = max(leastRank, p.rank/2)
	}
	if dim > 0 {
		p.rank = min(dim, smaller)
	}
	p.users = max(1, int(min(usualUsers*budget/defaultBudget, float64(g.NumEdges())/edgesPerUser)))
	p.moments = max(1, min(mostMoments, int(decompositionShare*budget/decomposition(p.rank))))
	p.work = 2*decomposition(p.rank) + listWork*float64(p.users)
	return p
}
