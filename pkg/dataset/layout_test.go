package dataset

import (
	"path/filepath"
	"strings"
	"testing"
)

// The full networks are read here from a few rows in their published layouts.
func TestLayoutsOfTheFullNetworks(t *testing.T) {
	for name, test := range map[string]struct {
		files  map[string]string
		edges  int
		weight float64
	}{
		"movielens-10m": {map[string]string{"ratings.dat": "1::122::5::838985046\n1::185::4.5::838983525\n", "movies.dat": "122::A: Film (1992)::Comedy\n"}, 2, 9.5},
		"lastfm-360k":   {map[string]string{playsFile: "u1\tm1\t\"weird\" al\t20\nu1\t\tno id\t7\nu2\tm1\tal\t3\n"}, 2, 23},
		"orkut":         {map[string]string{"edges.dat": "% bip unweighted\n1 1 \n1 2 \n2 1 \n"}, 3, 3},
		"pinterest":     {map[string]string{"pinterest-20.train.rating": "0\t2\t1\t0\n0\t2\t1\t0\n", "pinterest-20.test.rating": "0\t1\t1\t0\n"}, 2, 2},
		"netflix":       {map[string]string{"edges.dat": "1 2 3\n1 3 5\n"}, 2, 8},
	} {
		dir := t.TempDir()
		for file, content := range test.files {
			writeFile(t, filepath.Join(dir, file), content)
		}
		e, _ := find(name)
		if _, err := (Store{}).readWhole(t.Context(), e, dir); !e.Checksummed() && (err == nil || !strings.Contains(err.Error(), "as if cut off")) {
			t.Errorf("%s with rows missing: got %v", name, err)
		}
		small := *e
		small.Edges = test.edges
		if g, err := (Store{}).readWhole(t.Context(), &small, dir); err != nil || g.NumEdges() != test.edges || g.TotalWeight() != test.weight {
			t.Errorf("%s: got %v (%v), want %d edges of weight %v", name, g, err, test.edges, test.weight)
		}
	}
}
