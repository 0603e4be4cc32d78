// Command eval times link prediction and t-SNE beside NumPy and scikit-learn, on GEBEᵖ's vectors.
//
//	go run ./bench/eval [-pictures 1000,10000] [FILE…]
//
// Without a file it takes the dataset gowalla. Both programs classify the same pairs.
package main

import (
	"context"
	"encoding/binary"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/gebe"
	"github.com/twomode-go/twomode/pkg/embedding/tsne"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/graphio"
)

var pictures = flag.String("pictures", "", "in place of link prediction, time t-SNE on these numbers of nodes")

func main() {
	flag.Parse()
	ctx := context.Background()
	harness.Header("Network", "Job", "Seconds", "Peer's", "Faster by", "Quality", "Peer's")
	if flag.NArg() == 0 {
		run(ctx, "gowalla", harness.Must(dataset.Load(ctx, "gowalla")))
	}
	for _, path := range flag.Args() {
		g := harness.ReadGraph(ctx, path, graphio.Options{})
		run(ctx, filepath.Base(path), g)
	}
}

// A bench is one network's vectors, with a folder for the arrays that the peer reads.
type bench struct {
	name, folder string
	split        eval.Split
	model        *embedding.Model
}

func run(ctx context.Context, name string, g *bigraph.Graph) {
	split := harness.Must(eval.Splits(g, eval.SplitOptions{}))[0]
	b := bench{name: name, folder: harness.Must(os.MkdirTemp("", "eval")), split: split}
	defer func() { harness.Check(os.RemoveAll(b.folder)) }()
	b.model = harness.Must(embedding.Fit(ctx, b.split.Train, gebe.GEBEP{}))
	harness.Check(b.model.Save(filepath.Join(b.folder, "model.npz")))
	if *pictures == "" {
		b.writePairs("edges", g)
		b.links(ctx)
		return
	}
	for nodes := range strings.SplitSeq(*pictures, ",") {
		b.picture(ctx, harness.Must(strconv.Atoi(nodes)))
	}
}

// An answer is what the peer prints. For a picture, it also judges ours.
type answer struct{ Seconds, Quality, Ours float64 }

func (b bench) peer(job string) (a answer) {
	harness.Python(&a, "bench/eval/peer.py", job, b.folder)
	return a
}

func (b bench) row(job string, seconds float64, peer answer, qualities ...any) {
	cells := []any{b.name, job, seconds, peer.Seconds, harness.Ratio(peer.Seconds, seconds)}
	harness.Row(append(cells, qualities...)...)
}

func (b bench) links(ctx context.Context) {
	var train, test *bigraph.Graph
	seconds := harness.Best(2, func() {
		var err error
		train, test, err = eval.Links.Pairs(ctx, b.split)
		harness.Check(err)
	})
	b.row("Drawing non-edges", seconds, b.peer("draw"), "", "")
	b.writePairs("train", train)
	b.writePairs("test", test)
	for _, features := range []string{"concatenated", "multiplied"} {
		var m eval.Metrics
		options := eval.ClassifyOptions{Hadamard: features == "multiplied"}
		seconds := harness.Best(2, func() {
			m = harness.Must(eval.Classify(ctx, b.model.Scorer, train, test, options))
		})
		peer := b.peer(features)
		b.row("Classifying, "+features, seconds, peer, m.AUCROC, peer.Quality)
	}
}

func (b bench) picture(ctx context.Context, nodes int) {
	var p *tsne.Picture
	seconds := harness.Best(2, func() { p = harness.Must(tsne.Layout(ctx, b.model, tsne.Options{Nodes: nodes})) })
	b.write("nodes", p.Nodes)
	b.write("picture", append(p.X, p.Y...))
	peer := b.peer("picture")
	b.row(fmt.Sprintf("t-SNE of %d nodes", p.Len()), seconds, peer, peer.Ours, peer.Quality)
}

// writePairs writes rows of a top node, a bottom node and a label.
func (b bench) writePairs(name string, g *bigraph.Graph) {
	var rows []int32
	for _, e := range g.Edges() {
		rows = append(rows, int32(e.Top), int32(e.Bottom), int32(min(e.Weight, 1)))
	}
	b.write(name, rows)
}

func (b bench) write(name string, values any) {
	data := harness.Must(binary.Append(nil, binary.NativeEndian, values))
	harness.Check(os.WriteFile(filepath.Join(b.folder, name), data, 0o600))
}
