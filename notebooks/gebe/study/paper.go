package study

import (
	_ "embed"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/eval"
)

// The paper's two tables, as its authors' slides give them: a row a method, and a
// column for each network and metric. A dash is a run that did not finish.
var (
	//go:embed links.tsv
	linksTable string
	//go:embed top10.tsv
	top10Table string
)

// A Task is one of the paper's two experiments.
type Task struct {
	protocols []eval.Protocol // the paper's, and a second opinion
	metrics   []eval.Metric   // in the paper's table
	table     [][]string
	prepare   func(*bigraph.Graph) *bigraph.Graph
	prepared  string // what a prepared network's name ends in
}

// The tasks.
var (
	// LinkPrediction ignores weights, and runs eval.Links and eval.HardLinks.
	LinkPrediction = Task{
		[]eval.Protocol{eval.Links, eval.HardLinks}, []eval.Metric{eval.AUCROC, eval.AUCPR}, cells(linksTable),
		(*bigraph.Graph).Unweighted, "",
	}
	// Recommendation keeps the 10-core, which of all that was tried comes nearest
	// to the paper's figures, and runs eval.Heaviest and eval.FullRanking.
	Recommendation = Task{
		[]eval.Protocol{eval.Heaviest, eval.FullRanking}, []eval.Metric{eval.F1, eval.NDCG, eval.MRR},
		cells(top10Table), func(g *bigraph.Graph) *bigraph.Graph { return g.Core(10) }, ", 10-core",
	}
)

func cells(table string) (rows [][]string) {
	for line := range strings.Lines(table) {
		rows = append(rows, strings.Split(strings.TrimSpace(line), "\t"))
	}
	return rows
}

// paper returns the paper's figure, or NaN if it has none.
func (t Task) paper(network, method string, metric eval.Metric) float64 {
	column := slices.Index(t.table[0], network+" "+string(metric))
	for _, row := range t.table[1:] {
		if column >= 0 && row[0] == method {
			if figure, err := strconv.ParseFloat(row[column], 64); err == nil {
				return figure
			}
		}
	}
	return math.NaN()
}

// counterparts gives the paper's name for each dataset that is one of its
// networks, or that stands in for one.
var counterparts = map[string]struct {
	name    string
	standIn bool
}{
	"wikipedia": {"Wikipedia", false}, "pinterest": {"Pinterest", false}, "yelp": {"Yelp", false},
	"mind": {"MIND", false}, "orkut": {"Orkut", false},
	"dblp": {"DBLP", false}, "movielens-10m": {"MovieLens", false}, "lastfm-360k": {"Last.fm", false},
	"netflix": {"Netflix", false}, "mag": {"MAG", false},
	"pinterest-subset": {"Pinterest", true}, "movielens-small": {"MovieLens", true}, "lastfm-2k": {"Last.fm", true},
}

// A Kind is a group of rows in the tables.
type Kind string

// The kinds of method.
const (
	GEBE     Kind = "GEBE"     // GEBEᵖ, and GEBE with each weighting
	Rival    Kind = "rival"    // the fifteen that the paper compares it with
	Ours     Kind = "ours"     // twomode's own, which the paper does not have
	Baseline Kind = "baseline" // popularity and degree
)

// A row of the tables is a method: its name in package method, and in the paper.
type row struct {
	name, label string
	kind        Kind
}

var rows = []row{
	{"gebep", "GEBEᵖ", GEBE},
	{"gebe-poisson", "GEBE (Poisson)", GEBE},
	{"gebe-geometric", "GEBE (Geometric)", GEBE},
	{"gebe-uniform", "GEBE (Uniform)", GEBE},
	{"bine", "BiNE", Rival},
	{"bigi", "BiGI", Rival},
	{"deepwalk", "DeepWalk", Rival},
	{"node2vec", "node2vec", Rival},
	{"line", "LINE", Rival},
	{"nrp", "NRP", Rival},
	{"bpr", "BPR", Rival},
	{"ncf", "NCF", Rival},
	{"ngcf", "NGCF", Rival},
	{"lightgcn", "LightGCN", Rival},
	{"gcmc", "GCMC", Rival},
	{"cse", "CSE", Rival},
	{"lcfn", "LCFN", Rival},
	{"lr-gccf", "LR-GCCF", Rival},
	{"scf", "SCF", Rival},
	{"tuned", "tuned (ours)", Ours},
	{"popularity", "popularity", Baseline},
	{"degree", "degree", Baseline},
}

func rowOf(method string) row {
	if at := slices.IndexFunc(rows, func(r row) bool { return r.name == method }); at >= 0 {
		return rows[at]
	}
	return row{name: method, label: method}
}
