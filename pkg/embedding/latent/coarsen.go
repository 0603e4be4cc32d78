package latent

import (
	"context"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// A level is a weighted graph on clusters of nodes from both sides.
type level struct {
	offsets []int64
	links   []link
	size    []int32 // the nodes in each cluster
	parent  []int32 // its cluster on the next level
}

type link struct {
	to     int32
	weight float32
}

func (l *level) len() int          { return len(l.size) }
func (l *level) row(at int) []link { return l.links[l.offsets[at]:l.offsets[at+1]] }

// finestLevel has the top nodes and then the bottom nodes. An edge weighs less the
// higher its ends' degrees, since those of hubs are long, and much less at a hub
// that spans a good part of the circle, which would fold its arc around itself.
func finestLevel(ctx context.Context, g *bigraph.Graph) (*level, error) {
	const degreePower, wideShare = -0.2, 1.0 / 15 // tuned on planted networks
	n := g.NumTop() + g.NumBottom()
	l := &level{
		offsets: make([]int64, 1, n+1),
		links:   make([]link, 0, 2*g.NumEdges()),
		size:    slices.Repeat([]int32{1}, n),
	}
	views := [2]*bigraph.Graph{g, g.Transpose()}
	shares := make([]float32, 0, n)
	for _, view := range views {
		for node := range view.NumTop() {
			degree := float32(view.Degree(node))
			shares = append(shares, exp2(degreePower*log2(degree))/(1+degree/(wideShare*float32(view.NumBottom()))))
		}
	}
	for side, view := range views {
		first := int32((1 - side) * g.NumTop())
		for node := range view.NumTop() {
			if node%cancelEvery == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			share := shares[len(l.offsets)-1]
			for _, neighbor := range view.Neighbors(node) {
				l.links = append(l.links, link{first + neighbor, share * shares[first+neighbor]})
			}
			l.offsets = append(l.offsets, int64(len(l.links)))
		}
	}
	return l, nil
}

const (
	coarsest      = 24 // clusters, at most: few enough to order by search
	firstLimit    = 64 // on the nodes in a cluster
	clusterPasses = 3  // over the nodes of a level; few move after that

	leastGrowth, mostGrowth = 1.3, 3 // of the limit, from one try to the next
)

// coarsen merges the nodes of a connected graph into ever larger clusters until they are
// few enough, and returns the levels from the finest up.
func coarsen(ctx context.Context, g *bigraph.Graph, fewEnough int) (levels []*level, err error) {
	l, err := finestLevel(ctx, g)
	if err != nil {
		return nil, err
	}
	scratch := make([]link, len(l.links))
	wide := float64(l.len()) / 8 // from here the limit grows slowly, so as not to overshoot
	limit := min(firstLimit, wide)
	for {
		levels = append(levels, l)
		if l.len() <= fewEnough {
			return levels, nil
		}
		clusters := l.len()
		// A level is worth keeping only if it merges three nodes in ten.
		for 10*clusters > 7*l.len() {
			if clusters, err = l.cluster(ctx, float32(limit)); err != nil {
				return nil, err
			}
			limit = clamp(wide, leastGrowth*limit, mostGrowth*limit)
		}
		if l, err = l.contract(ctx, clusters, scratch); err != nil {
			return nil, err
		}
	}
}

// cluster sets each node's parent and returns how many parents there are. A node
// joins the cluster in which its share of link weight most exceeds size/limit,
// much as in the Louvain method, which keeps sizes below the limit. It never joins
// one far weaker than its strongest, which would be a distant arc that is merely small.
func (l *level) cluster(ctx context.Context, limit float32) (int, error) {
	l.parent = make([]int32, l.len())
	clusters := make([]struct {
		size   int32
		weight float32 // of the links from the node being visited
	}, l.len())
	for node := range l.parent {
		l.parent[node], clusters[node].size = int32(node), l.size[node]
	}
	var candidates []int32
	for pass := range clusterPasses {
		for node, best := range l.parent {
			if node%cancelEvery == 0 && ctx.Err() != nil {
				return 0, ctx.Err()
			}
			if pass == 0 && clusters[best].size > l.size[node] {
				continue // others have joined it; were it to leave, a chain might never merge
			}
			candidates = candidates[:0]
			penalty, strongest := float32(0), float32(0)
			for _, link := range l.row(node) {
				candidates = append(candidates, l.parent[link.to])
				clusters[l.parent[link.to]].weight += link.weight
				penalty += link.weight
				if weight := clusters[l.parent[link.to]].weight; weight > strongest {
					strongest = weight
				}
			}
			clusters[best].size -= l.size[node]
			penalty /= limit
			most := clusters[best].weight - penalty*float32(clusters[best].size)
			for _, c := range candidates {
				gain := clusters[c].weight - penalty*float32(clusters[c].size)
				if gain > most && clusters[c].weight >= strongest/2 {
					best, most = c, gain
				}
				clusters[c].weight = 0
			}
			l.parent[node] = best
			clusters[best].size += l.size[node]
		}
	}

	numbers, count := make([]int32, l.len()), int32(0)
	for node, c := range l.parent {
		if numbers[c] == 0 {
			count++
			numbers[c] = count
		}
		l.parent[node] = numbers[c] - 1
	}
	return int(count), nil
}

// cancelEvery is how many nodes a serial loop visits between looks at its context.
const cancelEvery = 4096

// contract returns the level whose nodes are the parents. It gathers their links in scratch.
func (l *level) contract(ctx context.Context, clusters int, scratch []link) (*level, error) {
	next := &level{offsets: make([]int64, 1, clusters+1), links: scratch[:0], size: make([]int32, clusters)}
	first, sibling := slices.Repeat([]int32{-1}, clusters), make([]int32, l.len())
	for node, c := range l.parent {
		first[c], sibling[node] = int32(node), first[c]
		next.size[c] += l.size[node]
	}
	weights := make([]float32, clusters)
	for c := range clusters {
		if c%cancelEvery == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for node := first[c]; node >= 0; node = sibling[node] {
			for _, edge := range l.row(int(node)) {
				if to := l.parent[edge.to]; int(to) != c {
					if weights[to] == 0 {
						next.links = append(next.links, link{to: to})
					}
					weights[to] += edge.weight
				}
			}
		}
		next.offsets = append(next.offsets, int64(len(next.links)))
		row := next.row(c)
		for i := range row {
			row[i].weight = weights[row[i].to]
			weights[row[i].to] = 0
		}
	}
	next.links = slices.Clone(next.links)
	return next, nil
}
