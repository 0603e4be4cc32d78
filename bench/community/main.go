// Command community measures package community beside its peers.
//
//	go run ./bench/community modularity gowalla yelp   # NetworKit, igraph and scikit-network; by default on gowalla
//	go run ./bench/community blocks                    # graph-tool, on planted networks
//	go run ./bench/community planted                   # many more planted networks, with no peer
//	go run ./bench/community given-k cora flickr       # HOPE; folders of $TWOMODE_DATA
//	go run ./bench/community webs                      # the best known Q of the pollination webs
//	go run ./bench/community large                     # Leiden on 10⁸ edges
//
// $PYTHON must have the peers, scikit-learn and threadpoolctl. Both sides start from a graph in memory.
package main

import (
	"context"
	"encoding/binary"
	"errors"
	"flag"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"time"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/community"
)

var (
	ctx   = context.Background()
	seeds = flag.Int("seeds", 3, "how many seeds to run")
	first = flag.Int("first", 0, "the first seed")
)

func main() {
	flag.Parse()
	if flag.NArg() == 0 {
		modularity([]string{"gowalla"})
		return
	}
	job, found := map[string]func(names []string){
		"modularity": modularity, "webs": webs, "large": large, "blocks": blocks, "planted": planted, "given-k": givenK,
	}[flag.Arg(0)]
	if !found {
		log.Fatal("name a job: modularity, webs, large, blocks, planted or given-k")
	}
	job(flag.Args()[1:])
}

// A result is one search: its time, and a label for each top node and then for each bottom node.
type result struct {
	Seconds float64
	Labels  []int32
}

// ours times a search on a copy of g that has no transpose yet, and no memory to reuse.
func ours(g *bigraph.Graph, threads int, search func(*bigraph.Graph) (*community.Partition, error)) result {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
	fresh := harness.WithoutTranspose(g)
	debug.FreeOSMemory()
	start := time.Now()
	p := harness.Must(search(fresh))
	return result{time.Since(start).Seconds(), slices.Concat(p.Top, p.Bottom)}
}

// theirs runs a peer of peers.py, without the weights.
func theirs(peer string, g *bigraph.Graph, threads, seed, k int) (r result) {
	ends := make([]int32, 0, 2*g.NumEdges())
	for _, edge := range g.Edges() {
		ends = append(ends, int32(edge.Top), int32(edge.Bottom))
	}
	file := harness.Must(os.CreateTemp("", "edges"))
	defer os.Remove(file.Name())
	harness.Check(errors.Join(binary.Write(file, binary.LittleEndian, ends), file.Close()))

	args := []string{peer, file.Name()}
	for _, number := range []int{g.NumTop(), g.NumBottom(), threads, seed, k} {
		args = append(args, strconv.Itoa(number))
	}
	harness.Python(&r, "bench/community/peers.py", args...)
	return r
}

func allSeeds() (all []int) {
	for i := range *seeds {
		all = append(all, *first+i)
	}
	return all
}

func distinct(labels []int32) int { return len(slices.Compact(slices.Sorted(slices.Values(labels)))) }
