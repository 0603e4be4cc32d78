package latent

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/progress"
)

// RoutingOptions are the settings of [Map.Route].
type RoutingOptions struct {
	// Targets is how many nodes are drawn as destinations. With 0 it is 500, and fewer
	// for a network of over 200,000 edges, down to 20.
	Targets  int
	Seed     uint64
	Progress progress.Func // nil for none
}

// A Routing says how well a map guides a message that knows only the coordinates of its destination.
type Routing struct {
	Pairs   int     `json:"pairs"`     // of a source and a destination
	Success float64 `json:"success"`   // the share of messages that arrive
	StdErr  float64 `json:"std_error"` // of Success, from the choice of destinations

	// Stretch is the mean, over the messages that arrive, of their hops over those of a shortest path.
	Stretch float64 `json:"stretch"`

	// ShuffledSuccess is Success with the directions shuffled, which is what the degrees alone achieve.
	ShuffledSuccess float64 `json:"shuffled_success"`
}

// Route measures greedy routing (Boguñá, Papadopoulos and Krioukov, Nat. Commun. 1, 62). Each node passes a message
// to its neighbor that is nearest to the destination in the hyperbolic ball, and a message that comes back to a
// node is lost. Messages go from every node of the largest component, on both sides, to a sample of them.
func (m *Map) Route(ctx context.Context, options RoutingOptions) (Routing, error) {
	if options.Targets < 0 {
		return Routing{}, fault.Errorf("%v cannot be negative", fault.Setting{Option: "Targets"})
	}
	const routingStream = 0x726f757465 // "route" in ASCII
	rng := rand.New(rand.NewPCG(options.Seed, routingStream))
	mapped := m.routingNetwork()
	shuffled := mapped.shuffled(rng)
	nodes := len(mapped.growth)
	const edgeVisits, fewest, most = 100_000_000, 20, 500 // about two seconds of work
	count := cmp.Or(options.Targets, min(max(fewest, edgeVisits/(m.Graph.NumEdges()+1)), most))
	targets := rng.Perm(nodes)[:min(count, nodes)]

	success, stretch := make([]float64, len(targets)), make([]float64, len(targets))
	byDegrees := make([]float64, len(targets))
	done := options.Progress.Counter("routing", len(targets))
	err := parallel.For(ctx, len(targets), 1, func(_, i, _ int) {
		shortest := mapped.shortestHops(targets[i])
		success[i], stretch[i] = deliveries(mapped.greedyHops(targets[i]), shortest)
		byDegrees[i], _ = deliveries(shuffled.greedyHops(targets[i]), shortest)
		done.Add(1)
	})
	if err != nil {
		return Routing{}, err
	}
	r := Routing{
		Pairs: len(targets) * (nodes - 1), Success: stat.Mean(success, nil),
		Stretch: stat.Mean(stretch, success), ShuffledSuccess: stat.Mean(byDegrees, nil),
	}
	if len(targets) > 1 {
		unsampled := 1 - float64(len(targets))/float64(nodes)
		r.StdErr = math.Sqrt(unsampled * stat.Variance(success, nil) / float64(len(targets)))
	}
	return r, nil
}

// deliveries returns the share of the sources whose message arrives, and their mean stretch.
// The target's neighbors always deliver.
func deliveries(greedy, shortest []int32) (success, stretch float64) {
	arrived := 0.0
	for source, hops := range greedy {
		if hops > 0 {
			arrived++
			stretch += float64(hops) / float64(shortest[source])
		}
	}
	return arrived / float64(len(greedy)-1), stretch / arrived
}

// A routingNetwork is one component, with its top nodes numbered first and then its bottom nodes.
type routingNetwork struct {
	graph     *bigraph.Graph
	growth    []float64 // exp(radius)
	direction [][]float64
}

func (m *Map) routingNetwork() routingNetwork {
	tops, bottoms := m.Graph.Components().Members(0)
	n := routingNetwork{graph: m.Graph.Subgraph(tops, bottoms)}
	for side, members := range [][]int32{tops, bottoms} {
		at := m.Of(bigraph.Side(side))
		for _, node := range members {
			n.growth = append(n.growth, math.Exp(at.Radius[node]))
			n.direction = append(n.direction, at.Direction[node])
		}
	}
	return n
}

func (n routingNetwork) shuffled(rng *rand.Rand) routingNetwork {
	n.direction = slices.Clone(n.direction)
	rng.Shuffle(len(n.direction), func(i, j int) { n.direction[i], n.direction[j] = n.direction[j], n.direction[i] })
	return n
}

// neighbors lists a node's neighbors by their numbers within their side, and gives that side's first number.
func (n routingNetwork) neighbors(node int) (neighbors []int32, first int) {
	tops := n.graph.NumTop()
	if node < tops {
		return n.graph.Neighbors(node), tops
	}
	return n.graph.Transpose().Neighbors(node - tops), 0
}

// The hops of a node that is not yet known to reach the target, and of one that never does.
const (
	unknownHops = -1
	lostHops    = -2
)

// shortestHops is a breadth-first search.
func (n routingNetwork) shortestHops(target int) []int32 {
	hops := slices.Repeat([]int32{unknownHops}, len(n.growth))
	hops[target] = 0
	for queue := append(make([]int, 0, len(hops)), target); len(queue) > 0; queue = queue[1:] {
		neighbors, first := n.neighbors(queue[0])
		for _, neighbor := range neighbors {
			if next := first + int(neighbor); hops[next] == unknownHops {
				hops[next] = hops[queue[0]] + 1
				queue = append(queue, next)
			}
		}
	}
	return hops
}

// greedyHops follows a message from every node. A node's choice depends on the target alone, so a route that meets
// an earlier one ends as that did.
func (n routingNetwork) greedyHops(target int) []int32 {
	distances := n.distancesTo(target)
	hops := slices.Repeat([]int32{unknownHops}, len(n.growth))
	hops[target] = 0
	var route []int
	for source := range hops {
		route = route[:0]
		node := source
		for hops[node] == unknownHops {
			hops[node] = lostHops // which stays so if the route loops
			route = append(route, node)
			node = n.nearestNeighbor(node, distances)
		}
		if remaining := hops[node]; remaining != lostHops {
			for i, passed := range route {
				hops[passed] = remaining + int32(len(route)-i)
			}
		}
	}
	return hops
}

func (n routingNetwork) nearestNeighbor(node int, distances []float64) int {
	neighbors, first := n.neighbors(node)
	distances = distances[first:]
	nearest, least := neighbors[0], math.Inf(1)
	for _, neighbor := range neighbors {
		if distances[neighbor] < least {
			nearest, least = neighbor, distances[neighbor]
		}
	}
	return first + int(nearest)
}

// distancesTo gives the hyperbolic cosine of each node's distance from the target, and 0 for the target itself.
// With c the chord between their directions it is cosh(r − s) + sinh r · sinh s · c²/2, which loses no digits.
func (n routingNetwork) distancesTo(target int) []float64 {
	distances, own := make([]float64, len(n.growth)), n.growth[target]
	ownSinh := (own - 1/own) / 2
	for node, growth := range n.growth {
		squaredChord := 0.0
		for axis, x := range n.direction[node] {
			gap := x - n.direction[target][axis]
			squaredChord += gap * gap
		}
		cosh, sinh := (growth/own+own/growth)/2, (growth-1/growth)/2
		distances[node] = cosh + sinh*ownSinh*squaredChord/2
	}
	distances[target] = 0
	return distances
}
