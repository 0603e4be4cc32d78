package eval

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/internal/memory"
)

// A Split is training edges and test edges on the same nodes.
type Split struct {
	Train, Test *bigraph.Graph
	// WithRepeats, if not nil, is Test and also the test events that repeat a training
	// edge. It takes the place of Test when lists show seen nodes.
	WithRepeats *bigraph.Graph
	// TrainPairs and TestPairs, if not nil, are the cases of the Links protocol.
	TrainPairs, TestPairs *bigraph.Graph
	// Seed draws the non-edges of link prediction.
	Seed uint64
}

func (s Split) check() error {
	switch {
	case s.Train == nil || s.Test == nil:
		return errors.New("a split needs both Train and Test")
	case (s.TrainPairs == nil) != (s.TestPairs == nil):
		return errors.New("a split needs both TrainPairs and TestPairs, or neither")
	}
	for _, g := range []*bigraph.Graph{s.Test, s.WithRepeats, s.TrainPairs, s.TestPairs} {
		if g != nil && (g.NumTop() != s.Train.NumTop() || g.NumBottom() != s.Train.NumBottom()) {
			return errors.New("the parts of the split have different nodes: make it with NewSplit")
		}
	}
	if s.Train.NumEdges() == 0 || s.truth(true).NumEdges() == 0 {
		return fmt.Errorf("the split has %d training edges and %d test edges: it needs some of each",
			s.Train.NumEdges(), s.Test.NumEdges())
	}
	return nil
}

// truth returns the edges that count as hits.
func (s Split) truth(showSeen bool) *bigraph.Graph {
	if showSeen && s.WithRepeats != nil {
		return s.WithRepeats
	}
	return s.Test
}

// checkTruth returns an error if no edge counts as a hit.
func (s Split) checkTruth(showSeen bool) error {
	if s.truth(showSeen).NumEdges() > 0 {
		return nil
	}
	return fault.Errorf("every test edge is a training edge too: test on other edges, or count repeats with %v",
		fault.Setting{Option: "ShowSeen", Value: true})
}

// splitOf sets apart the test edges that repeat a training edge.
func splitOf(train, test *bigraph.Graph) Split {
	s := Split{Train: train}
	s.Test = test.FilterEdges(func(_ int, e bigraph.Edge) bool { return !train.HasEdge(e.Top, e.Bottom) })
	if s.Test.NumEdges() < test.NumEdges() {
		s.WithRepeats = test
	}
	return s
}

// checkScorer checks the split, and that the scorer's vectors, if it has any, are those of the split's nodes.
func (s Split) checkScorer(scorer embedding.Scorer) error {
	if err := s.check(); err != nil {
		return err
	}
	if scorer == nil {
		return errors.New("the scorer is nil")
	}
	vectorizer, ok := scorer.(embedding.Vectorizer)
	if !ok {
		return nil
	}
	tops, bottoms := vectorizer.Vectors().Top.Rows, vectorizer.Vectors().Bottom.Rows
	if tops != s.Train.NumTop() || bottoms != s.Train.NumBottom() {
		return fmt.Errorf("the scorer knows %d × %d nodes, and the split has %d × %d: fit it to the split's Train",
			tops, bottoms, s.Train.NumTop(), s.Train.NumBottom())
	}
	return nil
}

// NewSplit matches the nodes of separate training and test graphs by name. It
// keeps the test edges that are training edges too out of Test, and returns their number.
// If the times show that the test edges are not the later ones, Train loses its times.
func NewSplit(train, test *bigraph.Graph) (split Split, dropped int, err error) {
	if train == nil || test == nil {
		return Split{}, 0, errors.New("a split needs both a training graph and a test graph")
	}
	parts, err := bigraph.Align(train, test)
	if err != nil {
		return Split{}, 0, err
	}
	if !follows(parts[0], parts[1]) {
		parts[0] = withoutTimes(parts[0])
	}
	split = splitOf(parts[0], parts[1])
	dropped = test.NumEdges() - split.Test.NumEdges()
	return split, dropped, split.check()
}

// A Holdout is a way to choose the test edges.
type Holdout string

// The holdouts. All but Random need edges with times.
const (
	Random       Holdout = "random" // a uniform share of the edges, without their times
	ByTime       Holdout = "time"   // the latest share of the events
	LeaveLastOut Holdout = "last"   // the latest event of each top node that has several
)

// SplitOptions say how Splits divides a graph. The zero value is one random 60/40 split.
type SplitOptions struct {
	Holdout Holdout // "" for Random
	Share   float64 // of the edges to test on; 0 for 0.4
	Core    int     // first keep only the k-core; 0 keeps all
	Repeats int     // the number of random splits, up to 1,000, with seeds from Seed upward; 0 for 1
	Seed    uint64
}

// Splits divides the edges of g for training and testing. A split by time divides
// the events first and merges each part's repeats afterwards, so training knows nothing later.
func Splits(g *bigraph.Graph, options SplitOptions) ([]Split, error) {
	holdout := cmp.Or(options.Holdout, Random)
	share := cmp.Or(options.Share, defaultTestShare)
	repeats := cmp.Or(options.Repeats, 1)
	switch {
	case g == nil:
		return nil, errors.New("there is no graph to split")
	case !(share > 0 && share < 1):
		return nil, fmt.Errorf("the share of test edges is %v: it must lie between 0 and 1", share)
	case repeats < 0 || repeats > maxRepeats:
		return nil, fmt.Errorf("the number of splits is %d: it must lie between 1 and %d", repeats, maxRepeats)
	case options.Core < 0:
		return nil, fmt.Errorf("there is no %d-core: k cannot be negative", options.Core)
	case repeats > 1 && holdout != Random:
		return nil, errors.New("a split by time is the same every time: ask for one split, or for random ones")
	case options.Core > 0:
		g = g.Core(options.Core)
		if g.NumEdges() == 0 {
			return nil, fmt.Errorf("the %d-core of the graph is empty: ask for a smaller one", options.Core)
		}
	}
	bytes := bytesAnEdge * float64(repeats) * float64(g.NumEdges())
	if err := memory.Check(fmt.Sprint("making ", repeats, " splits"), bytes); err != nil {
		return nil, err
	}
	splits := make([]Split, repeats)
	for i := range splits {
		seed := options.Seed + uint64(i)
		var train, test *bigraph.Graph
		var err error
		switch holdout {
		case Random:
			train, test = withoutTimes(g).Split(share, seed)
		case ByTime:
			train, test, err = splitByTime(g, share)
		case LeaveLastOut:
			train, test, err = splitLast(g)
		default:
			err = fmt.Errorf("there is no split %q: use %s, %s or %s", holdout, Random, ByTime, LeaveLastOut)
		}
		if err != nil {
			return nil, err
		}
		splits[i] = splitOf(train, test)
		splits[i].Seed = seed
		if err := splits[i].check(); err != nil {
			return nil, err
		}
	}
	return splits, nil
}

const (
	defaultTestShare = 0.4  // as in the GEBE paper
	maxRepeats       = 1000 // all splits are held at once
	bytesAnEdge      = 8    // a neighbor and a weight
)
