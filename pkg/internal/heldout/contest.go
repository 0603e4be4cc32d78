package heldout

import (
	"cmp"
	"context"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

const (
	// Sigmas is how many standard errors a gap must be to count.
	Sigmas = 2

	// LeastEdges is the fewest edges from which models can be told apart. Held-out edges then number about 50.
	LeastEdges = 500

	// Every model is fitted to enough folds to hold out the first of these numbers of edges.
	// To settle a close contest, the best are fitted to more, up to the second.
	firstEdges, settlingEdges = 400, 4000
)

// A Contest fits models to the same training edges of a network, and scores them on the same held-out ones.
type Contest struct {
	graph *bigraph.Graph
	seed  uint64
	folds []*Fold

	firstFolds int // that every entry is fitted to
}

// LargerOnTop makes a contest take the larger side as given and predict the smaller. That is cheaper,
// and the result is the same whichever side a file has first.
func LargerOnTop(g *bigraph.Graph) *bigraph.Graph {
	if g.NumBottom() > g.NumTop() {
		return g.Transpose()
	}
	return g
}

// NewContest divides the edges into folds.
func NewContest(g *bigraph.Graph, seed uint64) *Contest {
	first := newFold(g, 0, seed)
	folds := min(Folds, 1+firstEdges*Folds/(1+first.Train.NumEdges()))
	return &Contest{graph: g, seed: seed, folds: []*Fold{first}, firstFolds: folds}
}

// TooSmall reports whether the training graph has too few edges to tell models apart.
func (c *Contest) TooSmall() bool {
	return c.folds[0].Train.NumEdges() < LeastEdges || len(c.folds[0].tops) < 2
}

// Fit fits a model of a given size, such as a dimension or a number of blocks.
type Fit func(ctx context.Context, train *bigraph.Graph, size int) (Scorer, error)

// A Family is the models that differ only in size.
type Family struct {
	contest *Contest
	fit     Fit
	Entries []*Entry // by size
}

// An Entry is one model.
type Entry struct {
	Size   int
	Scores Scores
	Folds  int // how many it was fitted to

	family *Family
}

// Family starts a family with no entries.
func (c *Contest) Family(fit Fit) *Family { return &Family{contest: c, fit: fit} }

// Try returns the entry of a size, which it first fits if it is new.
func (f *Family) Try(ctx context.Context, size int) (*Entry, error) {
	bySize := func(e *Entry, size int) int { return cmp.Compare(e.Size, size) }
	at, found := slices.BinarySearchFunc(f.Entries, size, bySize)
	if !found {
		f.Entries = slices.Insert(f.Entries, at, &Entry{Size: size, family: f})
	}
	return f.Entries[at], f.Entries[at].Extend(ctx, f.contest.firstFolds)
}

// Extend fits the model to more folds, until it has the given number.
func (e *Entry) Extend(ctx context.Context, folds int) error {
	c := e.family.contest
	for ; e.Folds < folds; e.Folds++ {
		if len(c.folds) == e.Folds {
			c.folds = append(c.folds, newFold(c.graph, e.Folds, c.seed))
		}
		scorer, err := e.family.fit(ctx, c.folds[e.Folds].Train, e.Size)
		if err != nil {
			return err
		}
		scores, err := c.folds[e.Folds].score(ctx, scorer)
		if err != nil {
			return err
		}
		e.Scores = append(e.Scores, scores...)
	}
	return nil
}

// Beats reports whether the entry gains over a rival by more than its error, and by a margin in bits besides.
func (e *Entry) Beats(rival *Entry, margin float64) bool {
	gain, stdErr := e.Scores.Over(rival.Scores)
	return gain > max(margin, Sigmas*stdErr)
}

// CanExtend reports whether another fold would be worth its time.
func (e *Entry) CanExtend() bool { return e.Folds < Folds && e.Scores.Edges() < settlingEdges }

// Best is the entry with the highest score, among those that have the most folds.
func (f *Family) Best() *Entry {
	best := f.Entries[0]
	for _, e := range f.Entries[1:] {
		if gain, _ := e.Scores.Over(best.Scores); e.Folds > best.Folds || e.Folds == best.Folds && gain > 0 {
			best = e
		}
	}
	return best
}

// Grow doubles the size until the score clearly falls. The first doubling alone does not stop it, as a
// circle can be a better fit than a sphere and still not the best.
func (f *Family) Grow(ctx context.Context, least, most int) error {
	for size := least; ; size = min(2*size, most) {
		e, err := f.Try(ctx, size)
		if err != nil || size >= most || size > 2*least && f.Best().Beats(e, 0) {
			return err
		}
	}
}

// Search calls Grow, and then bisects between the best size and its neighbors, until the larger
// of two is at most 4/3 of the smaller. Sizes that were tried before are not fitted again.
func (f *Family) Search(ctx context.Context, least, most int) error {
	err := f.Grow(ctx, least, most)
	for err == nil {
		best, between := f.Best(), 0
		for _, neighbor := range f.around(best) {
			small, large := min(best.Size, neighbor.Size), max(best.Size, neighbor.Size)
			if between == 0 && large-small > 1 && 3*large > 4*small && best.Size < most {
				between = (small + large) / 2
			}
		}
		if between == 0 {
			return nil
		}
		_, err = f.Try(ctx, between)
	}
	return err
}

// Settle fits more folds of the best entry and of its neighbors in size, while it does not beat them.
func (f *Family) Settle(ctx context.Context) error {
	for best := f.Best(); best.CanExtend(); best = f.Best() {
		near := f.contenders()
		if len(near) == 1 {
			return nil
		}
		folds := best.Folds + 1
		for _, e := range near {
			if err := e.Extend(ctx, folds); err != nil {
				return err
			}
		}
	}
	return nil
}

// Rivals lists the sizes next to the best that it does not beat.
func (f *Family) Rivals() (sizes []int) {
	for _, e := range f.contenders() {
		if e != f.Best() {
			sizes = append(sizes, e.Size)
		}
	}
	return sizes
}

// contenders are the best entry, and those of its neighbors in size that it does not beat.
func (f *Family) contenders() []*Entry {
	best := f.Best()
	return slices.DeleteFunc(slices.Clone(f.around(best)), func(e *Entry) bool { return best.Beats(e, 0) })
}

// around returns an entry and its neighbors in size.
func (f *Family) around(e *Entry) []*Entry {
	at := slices.Index(f.Entries, e)
	return f.Entries[max(0, at-1):min(len(f.Entries), at+2)]
}
