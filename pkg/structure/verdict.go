package structure

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/twomode-go/twomode/pkg/internal/heldout"
	"github.com/twomode-go/twomode/pkg/internal/sphere"
)

const (
	// margin is the least gap that counts, in bits an edge. On a large network a smaller one can be many
	// standard errors, and still come from how the fits differ and not from the models.
	margin = 0.05

	// Degrees win only if no other model could gain this many bits. Otherwise the network may just be too small.
	ruledOut = 0.15
)

// bestModels holds the best model of each family.
type bestModels struct {
	degrees, blocks, geometry *heldout.Entry
	rivalDims                 []int // that the best geometry does not beat
}

func (s bestModels) extend(ctx context.Context, folds int) error {
	return cmp.Or(s.degrees.Extend(ctx, folds), s.blocks.Extend(ctx, folds), s.geometry.Extend(ctx, folds))
}

func (s bestModels) winner() Kind {
	beatsBoth := func(e, rival *heldout.Entry) bool { return e.Beats(s.degrees, margin) && e.Beats(rival, margin) }
	useless := func(e *heldout.Entry) bool {
		gain, stdErr := e.Scores.Over(s.degrees.Scores)
		return !e.Beats(s.degrees, margin) && gain+heldout.Sigmas*stdErr < ruledOut
	}
	switch {
	case beatsBoth(s.geometry, s.blocks):
		return Geometry
	case beatsBoth(s.blocks, s.geometry):
		return Blocks
	case useless(s.geometry) && useless(s.blocks):
		return Degrees
	}
	return Undecided
}

const tooFragmented = "Undecided: no component has half of the edges, so the network is not one whole to explain."

// neededEdges is the size of a network that leaves heldout.LeastEdges for training, rounded down to a multiple of 50.
const neededEdges = heldout.LeastEdges * heldout.Folds / (heldout.Folds - 1) / 50 * 50

var tooSmall = fmt.Sprintf(
	"Undecided: the network is too small. It takes about %d connected edges to tell models apart.", neededEdges)

// describe puts the result in words.
func (r *Result) describe(s bestModels) string {
	gap := func(e, rival *heldout.Entry) string {
		gain, stdErr := e.Scores.Over(rival.Scores)
		return fmt.Sprintf("%.2f ± %.2f", gain, stdErr)
	}
	var verdict string
	switch r.Structure {
	case Geometry:
		verdict = fmt.Sprintf("Geometry in %s, with beta %.2f: it predicts a held-out edge %s bits better than "+
			"degrees alone, and %s better than the best block model.%s",
			dimensions(r.Dim), r.Beta, gap(s.geometry, s.degrees), gap(s.geometry, s.blocks), s.caveats(r))
	case Blocks:
		verdict = fmt.Sprintf("Blocks: %d of them predict a held-out edge %s bits better than degrees alone, "+
			"and %s better than the best geometry.", r.Blocks, gap(s.blocks, s.degrees), gap(s.blocks, s.geometry))
	case Degrees:
		verdict = fmt.Sprintf(
			"Degrees alone: blocks add %s bits to the prediction of a held-out edge, and a geometry %s.",
			gap(s.blocks, s.degrees), gap(s.geometry, s.degrees))
	default:
		reason := "blocks and a geometry predict about equally well"
		if !s.blocks.Beats(s.degrees, margin) && !s.geometry.Beats(s.degrees, margin) {
			reason = "there are too few edges to tell whether anything but degrees matters"
		}
		return fmt.Sprintf("Undecided: %s. Over degrees alone, %s %s bits on a held-out edge, and %s %s.",
			reason, blocksGain(s.blocks.Size), gap(s.blocks, s.degrees),
			dimensions(s.geometry.Size), gap(s.geometry, s.degrees))
	}
	return verdict + " " + r.Twins.String()
}

// caveats say how far the dimension can be trusted.
func (s bestModels) caveats(r *Result) (text string) {
	if r.Dim == sphere.MaxDim {
		text += " That is the highest dimension tried, so the network has no geometry of few dimensions."
	}
	if len(s.rivalDims) > 0 {
		var rivals []string
		for _, dim := range s.rivalDims {
			rivals = append(rivals, fmt.Sprint(dim))
		}
		text += fmt.Sprintf(" A dimension of %s predicts about as well.", strings.Join(rivals, " or "))
	}
	if r.Beta < float64(r.Dim) {
		text += " The geometry is weak, as beta is below the dimension."
	}
	return text
}

func blocksGain(count int) string {
	if count == 1 {
		return "blocks gain"
	}
	return fmt.Sprintf("%d blocks gain", count)
}

func dimensions(dim int) string {
	if dim == 1 {
		return "1 dimension"
	}
	return fmt.Sprintf("%d dimensions", dim)
}
