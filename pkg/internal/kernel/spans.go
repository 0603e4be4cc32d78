package kernel

// A Span is some edges of one sparse row, which lie together.
type Span = struct {
	Start      int64
	Count, Row int32
}

// SpansAhead is how many spans before its use a span's edges are prefetched.
const SpansAhead = 8

// GatherSpans multiplies sparse rows by a panel. For each edge e of each span,
//
//	dst[span.Row] += weights[e] · src[columns[e]].
//
// The last SpansAhead spans are only looked ahead to. Nil weights are all 1. Spans
// and columns are trusted to be within range.
func GatherSpans(dst, src []float32, spans []Span, columns []int32, weights []float32) {
	gatherSpans[min(1, len(weights))](dst, src, spans[:len(spans)-SpansAhead], columns, weights)
}

// ScatterSpans is GatherSpans for the transpose. In the order of the spans,
//
//	dst[columns[e]] += weights[e] · src[span.Row].
func ScatterSpans(dst, src []float32, spans []Span, columns []int32, weights []float32) {
	scatterSpans[min(1, len(weights))](src, dst, spans[:len(spans)-SpansAhead], columns, weights)
}

// A spansFunc has a line of byRow for each row, and one of byColumn for each column.
type spansFunc func(byRow, byColumn []float32, spans []Span, columns []int32, weights []float32)

// The loops without weights and with them.
var (
	gatherSpans  = [2]spansFunc{gatherSpansGo, gatherSpansGo}
	scatterSpans = [2]spansFunc{scatterSpansGo, scatterSpansGo}
)

func gatherSpansGo(byRow, byColumn []float32, spans []Span, columns []int32, weights []float32) {
	for _, span := range spans {
		var sum [Lanes]float32
		ownWeights := weights[min(span.Start, int64(len(weights))):]
		addRows(sum[:], byColumn, Lanes, columns[span.Start:][:span.Count], ownWeights)
		addLine(line(byRow, span.Row), 1, &sum)
	}
}

func scatterSpansGo(byRow, byColumn []float32, spans []Span, columns []int32, weights []float32) {
	for _, span := range spans {
		for e := span.Start; e < span.Start+int64(span.Count); e++ {
			addLine(line(byColumn, columns[e]), WeightAt(weights, int(e)), line(byRow, span.Row))
		}
	}
}

func line(panel []float32, i int32) *[Lanes]float32 { return (*[Lanes]float32)(panel[int(i)*Lanes:]) }

func addLine(sum *[Lanes]float32, weight float32, x *[Lanes]float32) {
	for j, v := range x {
		sum[j] += weight * v
	}
}

// WeightAt is weights[e], or 1 if there are no weights.
func WeightAt(weights []float32, e int) float32 {
	if len(weights) == 0 {
		return 1
	}
	return weights[e]
}
