package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/graphio"
)

// formatEdges is the size of the network that formats.py writes.
const formatEdges = 1_000_000

// otherFormats are the files that formats.py writes, each with the options that it needs.
var otherFormats = []struct {
	name, file string
	options    graphio.Options
}{
	{"GraphML", "g.graphml", graphio.Options{}},
	{"GEXF", "g.gexf", graphio.Options{}},
	{"GML", "g.gml", graphio.Options{}},
	{"JSON nodes and links", "links.json", graphio.Options{}},
	{"JSON Lines", "g.jsonl", graphio.Options{}},
	{"JSON array of records", "records.json", graphio.Options{}},
	{"BIOM", "g.biom", graphio.Options{}},
	{"OTU table", "otu.tsv", graphio.Options{}},
	{"gene sets", "g.gmt", graphio.Options{}},
	{"baskets", "baskets.csv", graphio.Options{Format: "baskets"}},
	{"names in one cell", "authors.csv", graphio.Options{Separate: ";"}},
	{"folder of Parquet", "parts", graphio.Options{}},
	{"event log", "events.csv", graphio.Options{
		Where: []string{"shop!=test"}, Weigh: map[string]float64{"view": 1, "buy": 5}, Times: true,
	}},
}

// compareFormats times the reading of one network from each of the otherFormats.
func compareFormats() {
	folder := filepath.Join(*dir, "formats")
	if _, err := os.Stat(folder); err != nil {
		harness.Python(new(any), "bench/read/formats.py", "write", folder, fmt.Sprint(formatEdges))
	}
	wanted := harness.Must(regexp.Compile(*only))
	harness.Header("Format", "twomode, ms", "Peer", "Peer, ms", "Ratio")
	for _, f := range otherFormats {
		if !wanted.MatchString(f.name) {
			continue
		}
		path, count := filepath.Join(folder, f.file), 0
		seconds := harness.Best(*runs, func() {
			count = harness.ReadGraph(context.Background(), path, f.options).NumEdges()
		})
		var theirs []struct {
			Peer    string
			Seconds float64
			Edges   int
		}
		if !*peers {
			harness.Row(f.name, 1000*seconds, "", "", "")
			continue
		}
		harness.Python(&theirs, "bench/read/formats.py", "read", path)
		for _, peer := range theirs {
			if peer.Edges != count {
				log.Fatalf("%s: twomode counts %d edges, and %s %d", f.name, count, peer.Peer, peer.Edges)
			}
			harness.Row(f.name, 1000*seconds, peer.Peer, 1000*peer.Seconds, harness.Ratio(peer.Seconds, seconds))
		}
	}
}
