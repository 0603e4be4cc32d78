package main

import (
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/baseline"
	"github.com/twomode-go/twomode/pkg/eval"
)

// deepWalk gives gensim the walks that DeepWalk learns from. Our time includes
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
		var walks []byte
		walked := 0
		for walk := range method.Corpus(g) {
			walks, walked = fmt.Appendln(walks, strings.Trim(fmt.Sprint(walk), "[]")), walked+len(walk)
		}
		harness.Check(os.WriteFile(walksPath, walks, 0o600))

		var ours embedding.Scorer
		seconds := harness.Best(2, func() { ours = harness.Must(method.Fit(ctx, g)) })
		var peerSeconds float64
		nodes := g.NumTop() + g.NumBottom()
		harness.Python(&peerSeconds, "bench/baseline/peer.py", walksPath, vectorsPath, fmt.Sprint(nodes), fmt.Sprint(dim), fmt.Sprint(runtime.GOMAXPROCS(0)))
		vectors := embedding.Matrix{Rows: nodes, Cols: dim, Data: make([]float32, nodes*dim)}
		harness.Must(binary.Decode(harness.Must(os.ReadFile(vectorsPath)), binary.NativeEndian, vectors.Data))
		theirs := &embedding.Embedding{Top: vectors.Slice(0, g.NumTop()), Bottom: vectors.Slice(g.NumTop(), nodes)}

		ndcg := func(s embedding.Scorer) float64 {
			return harness.Must(eval.Rank(ctx, s, split, eval.RankOptions{})).NDCG
		}
		missed = missed || seconds > peerSeconds
		harness.Row(name, walked, seconds, peerSeconds, harness.Ratio(peerSeconds, seconds), ndcg(ours), ndcg(theirs))
	}
}
