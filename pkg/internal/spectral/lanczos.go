package spectral

import (
	"context"
	"errors"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// lanczos is block Lanczos on p(G), with full reorthogonalization and thick restarts.
type lanczos struct {
	basis
	Options
	gram   *Gram
	filter filter

	projected linalg.Matrix // basisᵀ·p(G)·basis
	next      linalg.Matrix // the panel that the next step adds
	leftover  linalg.Matrix // the Gram matrix of what p(G)·(last panel) has outside the basis
	recent    int           // the first panel that next is coupled to
	products  int
	forecast  forecast
}

// mostProducts ends a run that does not converge, which then reports the error it reached.
const mostProducts = 5000

// errFilter says that the filter damps a wanted eigenvalue, or drowns it in rounding.
var errFilter = errors.New("the filter does not suit the spectrum")

// keptWidth is the basis that a restart keeps, and fullWidth the one that calls for it.
func keptWidth(rank int) int { return linalg.RoundUp(rank + lanes) }
func fullWidth(rank int) int { return keptWidth(rank) + max(keptWidth(rank), 8*lanes) }

// byLanczos finds the leading eigenpairs of m's Gram matrix.
func byLanczos(ctx context.Context, m *Matrix, options Options) (*SVD, error) {
	full := fullWidth(options.Rank)
	l := &lanczos{
		basis: basis{of: m, seed: options.Seed}, Options: options,
		gram: m.Gram(), filter: noFilter, projected: linalg.NewMatrix(full, full), forecast: newForecast(options.Rank),
	}
	if err := l.chooseFilter(ctx, m.graph.NumEdges()); err != nil {
		return nil, err
	}
	found, err := l.solve(ctx)
	if errors.Is(err, errFilter) {
		l.filter = noFilter
		l.truncate(0)
		if err = l.begin(ctx, l.randomPanel()); err == nil {
			found, err = l.solve(ctx)
		}
	}
	if err != nil {
		return nil, err
	}

	values := found.singularValues()
	l.gram, l.unused = nil, nil
	reclaim(l.order() * lanes)
	vectors := m.newVectors(len(values))
	err = l.combine(ctx, found.Vectors(linalg.RoundUp(len(values))), func(band linalg.Matrix, lo int) {
		for i := range min(band.Rows, m.own().len()-lo) {
			copy(vectors.Row(lo+i), band.Row(i))
		}
	})
	reached := Convergence{Error: slices.Max(found.errors[:len(values)]), Products: l.products}
	return &SVD{Values: values, Left: vectors, Convergence: reached}, err
}

// begin makes start the next panel.
func (l *lanczos) begin(ctx context.Context, start linalg.Matrix) error {
	l.next, l.recent = start, 0
	_, _, err := l.orthonormalize(ctx, start, 0)
	return err
}

// step adds a panel to the basis.
func (l *lanczos) step(ctx context.Context) error {
	last := l.next
	l.panels, l.next = append(l.panels, last), l.newPanel()
	l.products += l.filter.degree
	if err := l.gram.Apply(ctx, l.next, last, l.filter.stages()); err != nil {
		return err
	}
	column, leftover, err := l.orthonormalize(ctx, l.next, l.recent)
	l.leftover, l.recent = leftover, len(l.panels)-1
	for i := range column.Rows {
		for lane, v := range column.Row(i) {
			j := column.Rows - lanes + lane
			l.projected.Row(i)[j], l.projected.Row(j)[i] = v, v
		}
	}
	return err
}

// solve converges, and then makes sure of repeated eigenvalues: a block of 16 finds
// at most 16 copies of one, so each time that many are found, a fresh block looks for more.
func (l *lanczos) solve(ctx context.Context) (*ritz, error) {
	found, err := l.converge(ctx, l.Rank)
	for blocks := 1; err == nil && l.products < mostProducts; blocks++ {
		if !found.repeats(blocks*lanes, l.Rank, l.Tolerance) {
			break
		}
		// Only converged vectors stay, so that what their residuals lose is within tolerance.
		kept := linalg.RoundUp(l.Rank)
		if found, err = l.converge(ctx, kept); err != nil {
			break
		}
		earlier := slices.Max(found.errors)
		if err = l.restart(ctx, found, kept); err != nil {
			break
		}
		l.unused = append(l.unused, l.next)
		if err = l.begin(ctx, l.randomPanel()); err != nil {
			break
		}
		if found, err = l.converge(ctx, kept+1); err == nil {
			found.errors[0] = max(found.errors[0], earlier)
			found.keep(l.Rank)
		}
	}
	return found, err
}

// converge steps until the leading count Ritz pairs are within tolerance.
func (l *lanczos) converge(ctx context.Context, count int) (*ritz, error) {
	full := fullWidth(l.Rank)
	checkAt := count + 2*lanes
	if l.recent > 0 && l.width() >= count {
		checkAt = 0
	}
	for {
		if l.width() >= min(checkAt, full) {
			found, err := l.ritz(ctx, count)
			if err != nil {
				return nil, err
			}
			open := found.unconverged(l.Tolerance)
			l.forecast.update(l.products, found, l.Tolerance)
			if (open == 0 || l.width() == full) && l.filter != noFilter && !found.suits(l.filter, l.Tolerance) {
				return nil, errFilter
			}
			if open == 0 || l.products >= mostProducts {
				return found, nil
			}
			if l.width() == full {
				if err := l.restart(ctx, found, keptWidth(l.Rank)); err != nil {
					return nil, err
				}
			}
			// A step seldom settles more than a panel or two, and on a small graph a check costs more than it.
			checkAt = l.width() + lanes
			if l.width()*l.width() > l.order()/4 {
				checkAt += open / (lanes + lanes/4) * lanes
			}
		}
		if err := l.step(ctx); err != nil {
			return nil, err
		}
		l.Progress.Report("decomposing", l.products, max(l.forecast.total, l.products+1))
	}
}

// restart shrinks the basis to its leading Ritz vectors.
func (l *lanczos) restart(ctx context.Context, found *ritz, width int) error {
	clear(l.projected.Data)
	for i, value := range found.Values[:width] {
		l.projected.Row(i)[i] = float32(value)
	}
	l.recent = 0
	return l.rotate(ctx, found.Vectors(width))
}
