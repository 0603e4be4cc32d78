package geometry

import "fmt"

const (
	significance = 0.05
	strongRatio  = 2
)

// Comparisons lists the four statistics.
func (r *Result) Comparisons() []Comparison {
	return []Comparison{r.ClusteringTop, r.ClusteringBottom, r.ManyCommon, r.MostCommon}
}

// String says what the test shows.
func (r *Result) String() string {
	verdict := "No excess of clustering that holds on both sides"
	switch {
	case r.Clustered:
		verdict = "More clustering than the degrees explain"
	case r.PValue <= significance && r.Fragmented:
		verdict = "Too fragmented to tell, as no component has half of the edges"
	case r.PValue <= significance:
		verdict = "A little more clustering than the degrees explain"
	case float64(r.Samples+1)*significance < 1:
		verdict = "Too few randomized networks to tell"
	}
	times := func(c Comparison) string {
		if c.Ratio < strongRatio {
			return fmt.Sprintf("%.2f", c.Ratio)
		}
		return fmt.Sprintf("%.1f", c.Ratio)
	}
	text := fmt.Sprintf("%s: clustering is %s (top) and %s (bottom) times that of %d randomized networks, p = %.2g.",
		verdict, times(r.ClusteringTop), times(r.ClusteringBottom), r.Samples, r.PValue)
	if r.Estimated {
		text += " Some counts are estimated from a sample of nodes."
	}
	return text
}
