package sphere

import "github.com/twomode-go/twomode/pkg/internal/kernel"

// These were tuned for the least noise in the forces at a given number of partners.
const (
	nearDeviations = 2   // the pairs that matter lie this many standard deviations nearer than the typical one
	forcePower     = 0.6 // the force is this power of the chance, as a few near pairs make most of the variance
	mostPerStratum = 4   // partners; a cell that would give more is opened
	enoughFactor   = 25  // no rate need be more than this many times the force
	rateRounds     = 4   // of rateFactor, for the final rates
	fewNodes       = 256 // a side this small is summed whole
)

// A stratum is a run of the other side's nodes, of which a panel meets one in every stride.
type stratum struct {
	lo, hi int32
	stride float32
}

// A candidate is a cell of the other side, with a guess at the force from each of its nodes.
type candidate struct {
	cell  int32
	size  float32
	force float32
}

// A stratifier shares out a panel's budget of partners. It opens the cells that could hold near
// nodes, as the Barnes–Hut method does, and samples each cell in proportion to its force. The
// sum is unbiased whatever the guesses, which matters in many dimensions, where they are poor.
type stratifier struct {
	other      *forest
	link       kernel.Link
	mostFactor float32 // of rateFactor

	center     []float32 // of the panel
	panel      cell
	candidates []candidate
}

func (s *stratifier) candidate(at int32) candidate {
	c, dims := &s.other.cells[at], float32(len(s.center)-1)
	variance := s.panel.variance + c.variance
	// The root mean square distance of a pair, whose standard deviation falls with the dimension.
	typical := sqrt(squaredDistance(s.center, s.other.centers.Row(int(at))) + variance)
	near := max(0, typical-nearDeviations*sqrt(variance/dims))
	squared := near*near + s.panel.variance/dims/2 + kernel.LeastChord
	odds := kernel.Odds(s.panel.bias + c.bias - s.link.HalfBeta*kernel.FastLog2(squared))
	return candidate{at, float32(c.hi - c.lo), kernel.Odds(forcePower * kernel.FastLog2(odds/(1+odds)))}
}

// stratify appends strata that hold about budget partners.
func (s *stratifier) stratify(strata []stratum, budget float32) []stratum {
	if all := int32(len(s.other.order)); float32(all) <= min(budget, fewNodes) {
		return append(strata, stratum{0, all, 1})
	}
	s.candidates = s.candidates[:0]
	for _, root := range s.other.roots {
		s.candidates = append(s.candidates, s.candidate(root))
	}
	for opened := true; opened; {
		opened = false
		limit := mostPerStratum / s.rateFactor(budget, 1)
		for i := 0; i < len(s.candidates); i++ {
			if c := s.candidates[i]; c.size*c.force > limit && c.size > lanes {
				s.candidates[i] = s.candidate(c.cell + 1)
				s.candidates = append(s.candidates, s.candidate(s.other.second(c.cell)))
				opened = true
			}
		}
	}
	factor := s.rateFactor(budget, rateRounds)
	for _, c := range s.candidates {
		cell := &s.other.cells[c.cell]
		strata = append(strata, stratum{cell.lo, cell.hi, max(1, 1/(factor*c.force))})
	}
	return strata
}

// rateFactor is the factor by which the forces become rates of sampling. No rate can pass 1, so
// each round gives what the strongest cells cannot use to the others.
func (s *stratifier) rateFactor(budget float32, rounds int) (factor float32) {
	for range rounds {
		left, forces := budget, float32(0)
		for _, c := range s.candidates {
			if factor*c.force >= 1 {
				left -= c.size
			} else {
				forces += c.size * c.force
			}
		}
		if forces > 0 {
			factor = max(factor, left/forces)
		}
	}
	return min(factor, s.mostFactor)
}

// drawPartners takes a systematic sample of the strata.
func (w *worker) drawPartners(strata []stratum, other *side) {
	partners, order, width := w.partners[:0], other.forest.order, other.rows.Cols
	phase := float64(w.rng.Uint64()>>11) / (1 << 53)
	for _, s := range strata {
		nodes, stride := order[s.lo:s.hi], float64(s.stride)
		at := phase * stride
		for ; at < float64(len(nodes)); at += stride {
			offset := uint32(nodes[int(at)]) * uint32(width)
			partners = append(partners, kernel.Partner{Offset: offset, Weight: s.stride})
		}
		phase = (at - float64(len(nodes))) / stride
	}
	w.partners = padded(partners)
}

// padded fills the last group with partners of no weight.
func padded(partners []kernel.Partner) []kernel.Partner {
	for len(partners)%kernel.PartnerGroup != 0 {
		partners = append(partners, kernel.Partner{})
	}
	return partners
}
