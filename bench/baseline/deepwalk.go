package main

import (
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/baseline"
	"github.com/twomode-go/twomode/pkg/eval"
)

// DeepWalk's default corpus.
const walksANode, walkLength = 10, 40

// uniformWalks returns a corpus as text, a walk a line, and its length in nodes.
// Bottom node i has the number g.NumTop() + i.
func uniformWalks(g *bigraph.Graph) (text []byte, walked int) {
	rng := rand.New(rand.NewPCG(0, 0))
	neighbors := func(node int) (nodes []int32, offset int) {
		if node < g.NumTop() {
			return g.Neighbors(node), g.NumTop()
		}
		return g.Transpose().Neighbors(node - g.NumTop()), 0
	}
	starts := rng.Perm(g.NumTop() + g.NumBottom())
	for _, node := range slices.Repeat(starts, walksANode) {
		if next, _ := neighbors(node); len(next) == 0 {
			continue
		}
		for range walkLength {
			text = fmt.Append(text, node, " ")
			next, offset := neighbors(node)
			node = offset + int(next[rng.IntN(len(next))])
		}
		text[len(text)-1] = '\n'
		walked += walkLength
	}
	return text, walked
}

// deepWalk gives gensim walks like those that DeepWalk learns from. Our time includes
// making them; gensim's is its training alone. Both sets of vectors are scored.
func deepWalk(ctx context.Context) {
	const dim = 128
	folder := harness.Must(os.MkdirTemp("", "walks"))
	defer func() { harness.Check(os.RemoveAll(folder)) }()
	walksPath, vectorsPath := filepath.Join(folder, "walks.txt"), filepath.Join(folder, "vectors")
	harness.Header("DeepWalk", "Nodes walked", "Ours, s", "gensim, s", "Faster by", "Our NDCG@20", "gensim's")
	for _, name := range []string{"dblp", "movielens-small"} {
		split := harness.Must(eval.Splits(harness.Must(dataset.Load(ctx, name)), eval.SplitOptions{}))[0]
		g, method := split.Train, baseline.DeepWalk{Options: baseline.Options{Dim: dim}}
		walks, walked := uniformWalks(g)
		harness.Check(os.WriteFile(walksPath, walks, 0o600))

		var ours embedding.Scorer
		seconds := harness.Best(2, func() { ours = harness.Must(method.Fit(ctx, g)) })
		var peerSeconds float64
		nodes := g.NumTop() + g.NumBottom()
		harness.Python(&peerSeconds, "bench/baseline/peer.py", walksPath, vectorsPath,
			fmt.Sprint(nodes), fmt.Sprint(dim), fmt.Sprint(runtime.GOMAXPROCS(0)))
		vectors := embedding.Matrix{Rows: nodes, Cols: dim, Data: make([]float32, nodes*dim)}
		harness.Must(binary.Decode(harness.Must(os.ReadFile(vectorsPath)), binary.NativeEndian, vectors.Data))
		theirs := &embedding.Embedding{Top: vectors.Slice(0, g.NumTop()), Bottom: vectors.Slice(g.NumTop(), nodes)}

		ndcg := func(s embedding.Scorer) float64 {
			return harness.Must(eval.Rank(ctx, s, split, eval.RankOptions{})).NDCG
		}
		failed = failed || seconds > peerSeconds
		harness.Row(name, walked, seconds, peerSeconds, harness.Ratio(peerSeconds, seconds), ndcg(ours), ndcg(theirs))
	}
}
