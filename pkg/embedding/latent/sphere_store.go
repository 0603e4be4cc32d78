package latent

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/archive"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/sphere"
)

func init() { archive.Register("latent-draws", storeDraws, restoreDraws) }

type storedDraws struct {
	Dim    int       `json:"dim"`
	Betas  []float64 `json:"betas"` // one for each draw
	Hidden float64   `json:"hidden"`
}

// storeDraws adds the arrays top_draws and bottom_draws, with a row for each draw and node.
func storeDraws(p *sphere.Predictor, a *archive.Archive) {
	stored := storedDraws{Dim: p.Draws[0].Rows[0].Cols - 2, Hidden: p.Hidden}
	var values [2][]float32
	for _, draw := range p.Draws {
		stored.Betas = append(stored.Betas, draw.Beta)
		for side, rows := range draw.Rows {
			values[side] = append(values[side], rows.Data...)
		}
	}
	a.PutSettings(stored)
	for _, side := range bothSides {
		width := stored.Dim + 2
		all := linalg.AnyMatrix{Rows: len(values[side]) / width, Cols: width, Data: values[side]}
		a.PutMatrix(side.String()+"_draws", all)
	}
}

func restoreDraws(a *archive.Archive, g *bigraph.Graph) (*sphere.Predictor, error) {
	var stored storedDraws
	a.Settings(&stored)
	implausible := func(beta float64) bool { return beta < 0 || beta > sphere.MaxSteepness*sphere.MaxDim }
	if stored.Dim < 1 || stored.Dim > sphere.MaxDim || len(stored.Betas) == 0 ||
		slices.ContainsFunc(stored.Betas, implausible) || stored.Hidden < 0 || stored.Hidden > 1 {
		return nil, cmp.Or(a.Err(), errors.New("the map's dimension, beta or hidden share is out of range"))
	}
	p := &sphere.Predictor{Draws: make([]sphere.State, len(stored.Betas)), Hidden: stored.Hidden}
	for _, side := range bothSides {
		nodes := g.Names(side).Len()
		all := linalg.Matrix(a.Matrix(side.String()+"_draws", len(p.Draws)*nodes, stored.Dim+2))
		if err := a.Err(); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(all.Data, func(x float32) bool { return math.Abs(float64(x)) > mostStoredValue }) {
			return nil, errors.New("a coordinate of the map is out of range")
		}
		for i, beta := range stored.Betas {
			p.Draws[i].Beta, p.Draws[i].Rows[side] = beta, all.Slice(i*nodes, (i+1)*nodes)
		}
	}
	return p, nil
}

// mostStoredValue is far above any bias, and keeps the powers of a distance finite.
const mostStoredValue = 1e5
