package eval

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/memory"
)

// A Split is training edges and test edges on the same nodes.
type Split struct {
	Train, Test *bigraph.Graph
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
	for _, g := range []*bigraph.Graph{s.Test, s.TrainPairs, s.TestPairs} {
		if g != nil && (g.NumTop() != s.Train.NumTop() || g.NumBottom() != s.Train.NumBottom()) {
			return errors.New("the parts of the split have different nodes: make it with NewSplit")
		}
	}
	if s.Train.NumEdges() == 0 || s.Test.NumEdges() == 0 {
		return fmt.Errorf("the split has %d training edges and %d test edges: it needs some of each",
			s.Train.NumEdges(), s.Test.NumEdges())
	}
	return nil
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
// drops the test edges that are training edges too, and returns their number.
func NewSplit(train, test *bigraph.Graph) (split Split, dropped int, err error) {
	if train == nil || test == nil {
		return Split{}, 0, errors.New("a split needs both a training graph and a test graph")
	}
	parts, err := bigraph.Align(train, test)
	if err != nil {
		return Split{}, 0, err
	}
	split.Train = parts[0]
	split.Test = parts[1].FilterEdges(func(_ int, e bigraph.Edge) bool { return !split.Train.HasEdge(e.Top, e.Bottom) })
	dropped = test.NumEdges() - split.Test.NumEdges()
	if dropped > 0 && split.Test.NumEdges() == 0 {
		return Split{}, dropped, errors.New("every test edge is a training edge too: test on other edges")
	}
	return split, dropped, split.check()
}

// A Holdout is a way to choose the test edges.
type Holdout string

// The holdouts. All but Random need edges with times.
const (
	Random       Holdout = "random" // a uniform share of the edges
	ByTime       Holdout = "time"   // the latest share of the edges
	LeaveLastOut Holdout = "last"   // the latest edge of each top node that has several
)

// SplitOptions say how Splits divides a graph. The zero value is one random 60/40 split.
type SplitOptions struct {
	Holdout Holdout // "" for Random
	Share   float64 // of the edges to test on; 0 for 0.4
	Core    int     // first keep only the k-core; 0 keeps all
	Repeats int     // the number of random splits, up to 1,000, with seeds from Seed upward; 0 for 1
	Seed    uint64
}

// Splits divides the edges of g for training and testing.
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
		if g = g.Core(options.Core); g.NumEdges() == 0 {
			return nil, fmt.Errorf("the %d-core of the graph is empty: ask for a smaller one", options.Core)
		}
	}
	bytes := bytesAnEdge * float64(repeats) * float64(g.NumEdges())
	if err := memory.Check(fmt.Sprint("making ", repeats, " splits"), bytes); err != nil {
		return nil, err
	}
	splits := make([]Split, repeats)
	for i := range splits {
		s := &splits[i]
		s.Seed = options.Seed + uint64(i)
		var err error
		switch holdout {
		case Random:
			s.Train, s.Test = g.Split(share, s.Seed)
		case ByTime:
			s.Train, s.Test, err = splitByTime(g, share)
		case LeaveLastOut:
			s.Train, s.Test, err = splitLast(g)
		default:
			err = fmt.Errorf("there is no split %q: use %s, %s or %s", holdout, Random, ByTime, LeaveLastOut)
		}
		if err != nil {
			return nil, err
		}
		if err := s.check(); err != nil {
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
