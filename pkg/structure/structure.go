package structure

import (
	"context"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding/latent"
	"github.com/twomode-go/twomode/pkg/internal/heldout"
	"github.com/twomode-go/twomode/pkg/progress"
)

// A Kind is an explanation of a network, or the lack of one.
type Kind string

// The kinds. Undecided means that the network is too small, or that the gap between two models is within its error.
const (
	Degrees   Kind = "degrees"
	Blocks    Kind = "blocks"
	Geometry  Kind = "geometry"
	Undecided Kind = "undecided"
)

// Options are the settings of [Compare].
type Options struct {
	Seed     uint64
	Progress progress.Func // nil for none
}

// A Model is one that was tried.
type Model struct {
	Kind Kind `json:"model" table:"model"`

	// Size is the dimension, or the number of blocks. For Degrees it is 0 for the configuration
	// model, and 1 for a model with a chance for each pair of classes of degree.
	Size int `json:"size"`

	// Gain is the mean log₂ chance of a held-out edge, less that under degrees alone: the configuration
	// model, or the model by classes if that is clearly better.
	Gain    float64 `json:"gain"`
	StdErr  float64 `json:"std_error"`
	HeldOut int     `json:"held_out"` // the edges that it was scored on: more where the contest was close
}

// A Result is the outcome of [Compare].
type Result struct {
	Structure Kind    `json:"structure"`
	Dim       int     `json:"dim"`    // 0 unless Structure is Geometry
	Beta      float64 `json:"beta"`   // the same
	Blocks    int     `json:"blocks"` // 0 unless Structure is Blocks
	Verdict   string  `json:"verdict"`

	Models []Model    `json:"models"` // none if the network is too small or too fragmented
	Twins  *TwinCheck `json:"twins"`  // nil if Structure is Undecided

	Map *latent.Map `json:"-"` // of the whole network in Dim dimensions; nil unless Structure is Geometry
}

// String is the verdict.
func (r *Result) String() string { return r.Verdict }

// Compare says which model explains a network best.
func Compare(ctx context.Context, g *bigraph.Graph, options Options) (*Result, error) {
	r := &Result{Structure: Undecided, Models: []Model{}}
	if 2*slices.Max(append(g.Components().Edges, 0)) < g.NumEdges() {
		r.Verdict = tooFragmented
		return r, nil
	}
	if g.NumEdges() < heldout.LeastEdges {
		r.Verdict = tooSmall
		return r, nil
	}
	contest := heldout.NewContest(heldout.LargerOnTop(g), options.Seed)
	if contest.TooSmall() {
		r.Verdict = tooSmall
		return r, nil
	}
	f := newFamilies(contest, options)
	best, err := f.run(ctx)
	if err != nil {
		return nil, err
	}
	r.Structure, r.Models = best.winner(), f.table(best.degrees)
	if r.Structure != Undecided {
		twin, err := r.fitWinner(ctx, g, best, options)
		if err != nil {
			return nil, err
		}
		if r.Twins, err = checkTwins(ctx, g, twin, options); err != nil {
			return nil, err
		}
	}
	r.Verdict = r.describe(best)
	return r, nil
}
