package harness

import (
	"encoding/binary"
	"os"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// SaveRows writes a graph for a peer to load: the counts of top nodes, bottom nodes and edges
// and then the offsets, all as int64, and the neighbors as int32.
func SaveRows(path string, g *bigraph.Graph) {
	f := Must(os.Create(path))
	sizes := []int64{int64(g.NumTop()), int64(g.NumBottom()), int64(g.NumEdges())}
	for _, data := range []any{sizes, g.Rows().Offsets, g.Rows().Neighbors} {
		Check(binary.Write(f, binary.NativeEndian, data))
	}
	Check(f.Close())
}
