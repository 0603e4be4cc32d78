package tuned

import (
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

const (
	mostRank     = 4096
	usualRank    = 512
	leastRank    = 64
	mostFormed   = 4096 // bottom nodes, for P to be a matrix
	mostForming  = 1.5  // core-seconds for that, as it cannot be cancelled
	mostTrials   = 10
	trialEdges   = 1000  // a graph has this many for each trial, or the best trial is only the luckiest
	searchUsers  = 2500  // choose the filter
	checkUsers   = 2500  // judge it, and are used for nothing else
	mostLearners = 10000 // teach the ranker
	leastUsers   = 50    // fewer cannot tell settings apart
)

// A plan divides the budget. It rests on counts, so that it is the same on any machine.
type plan struct {
	rank   int
	terms  termSet
	trials int // of weighings
	users  int // whose edges are held out; 0 for no tuning

	decomposition, row float64 // core-seconds for one
}

func newPlan(g *bigraph.Graph, dim int, budget float64) plan {
	edges, tops, bottoms := float64(g.NumEdges()), float64(g.NumTop()), float64(g.NumBottom())
	passes := edges + 4*(tops+bottoms)
	decomposition := func(rank int) float64 {
		k := float64(rank)
		return 3e-9*passes*(10+k/4) + 2e-10*min(tops, bottoms)*k*k + 2e-9*k*k*k
	}
	// Beyond half of the smaller side, the eigenvectors give back little but the edges themselves.
	p := plan{rank: max(1, min(usualRank, g.NumTop()/2, g.NumBottom()/2))}
	for p.rank > leastRank && decomposition(p.rank) > budget/8 {
		p.rank = max(leastRank, p.rank/2)
	}
	if dim > 0 {
		p.rank = min(dim, g.NumTop(), g.NumBottom())
	}
	p.decomposition, p.row = decomposition(p.rank), bottoms*(2e-11*float64(p.rank)+1e-9)

	// Walks cost every list a share of a pass over the graph, so they stay only if
	// the lists of all top nodes would then take no more than ten budgets.
	if forming, pays := formingWork(g); pays && forming <= min(budget/8, mostForming) {
		p.terms, p.decomposition = termSet{Walks: true, Formed: true}, p.decomposition+forming
		p.row += 2e-10*bottoms*edges/tops + 5e-5
	} else if walk := 2e-10 * passes; tops*walk <= 10*budget && 2*searchUsers*walk <= budget {
		p.terms.Walks, p.row = true, p.row+walk+1e-4
	}
	spare := budget - p.decomposition
	if spare < p.decomposition+2*leastUsers*p.row {
		return p
	}
	p.users = min(g.NumTop(), searchUsers+checkUsers+mostLearners, max(2*leastUsers, int(spare/3/p.row)))
	p.trials = max(1, min(mostTrials, g.NumEdges()/trialEdges, int(spare/4/p.trial())))
	return p
}

// formingWork is the cost of P and P² as matrices. They pay where a few bottom nodes have very many top nodes each.
func formingWork(g *bigraph.Graph) (work float64, pays bool) {
	if g.NumBottom() > mostFormed || g.NumEdges() < mostVisited*g.NumBottom() || g.NumTop() < 4*g.NumBottom() {
		return 0, false
	}
	for top := range g.NumTop() {
		degree := float64(g.Degree(top))
		work += 2e-8*degree + 1e-9*degree*degree
	}
	return work + 2e-11*math.Pow(float64(g.NumBottom()), 3), true
}

func (p plan) trial() float64 {
	return p.decomposition + float64(min(p.users, searchUsers))*(p.row+2e-4)
}

func (p plan) work() float64 {
	return p.decomposition + float64(p.trials)*p.trial() + float64(p.users)*(p.row+3e-4)
}
