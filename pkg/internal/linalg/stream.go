package linalg

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A Stream multiplies panels by a large sparse matrix and by its transpose, from
// the one copy of its rows. They are fastest in the order of ClusterRows.
// Its products are safe for concurrent use.
//
// For the transpose each thread owns a range of columns, and goes through all the
// rows. A column's terms are thus added in one order, however the columns are divided.
type Stream struct {
	rows     bigraph.Rows
	degrees  []int32 // by column
	spans    []kernel.Span
	division atomic.Pointer[division]
}

const (
	maxSpan    = 255     // edges; a longer row is cut into spans, whose counts then fit in a byte
	hubDegree  = 1 << 12 // a longer column is summed in two levels, to limit float32's rounding
	flushSpans = 1 << 16 // spans between the times that such a column's partial sum is set aside
	batchSpans = 1 << 9  // spans in one call of a kernel
)

// NewStream prepares the products with rows.
func NewStream(ctx context.Context, rows bigraph.Rows, columns int) (*Stream, error) {
	s := &Stream{rows: rows, degrees: memory.Make[int32](columns)}
	for some := range slices.Chunk(rows.Neighbors, 1<<20) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, column := range some {
			s.degrees[column]++
		}
	}
	s.cutSpans()
	return s, s.divideByEdges(ctx)
}

func (s *Stream) cutSpans() {
	rows := len(s.rows.Offsets) - 1
	s.spans = memory.Make[kernel.Span](rows + len(s.rows.Neighbors)/maxSpan + kernel.SpansAhead)[:0]
	for row := range int32(rows) {
		for start, end := s.rows.Offsets[row], s.rows.Offsets[row+1]; start < end; start += maxSpan {
			s.spans = append(s.spans, kernel.Span{Start: start, Count: int32(min(maxSpan, end-start)), Row: row})
		}
	}
}

// Mul sets the panel dst to the matrix times src.
func (s *Stream) Mul(ctx context.Context, dst, src Matrix) error {
	dst, src = dst.Slice(0, len(s.rows.Offsets)-1), src.Slice(0, len(s.degrees))
	ForRows(dst, func(lo, hi int) { clear(dst.Slice(lo, hi).Data) })
	rowStart := func(at int) int {
		for at > 0 && at < len(s.spans) && s.spans[at].Row == s.spans[at-1].Row {
			at++
		}
		return at
	}
	return parallel.For(ctx, len(s.spans), 8*batchSpans, func(_, lo, hi int) {
		spans := s.spans[rowStart(lo) : rowStart(hi)+kernel.SpansAhead]
		kernel.GatherSpans(dst.Data, src.Data, spans, s.rows.Neighbors, s.rows.Weights)
	})
}

// TransposedMul sets the panel dst to the transpose times src.
func (s *Stream) TransposedMul(ctx context.Context, dst, src Matrix) error {
	dst, src = dst.Slice(0, len(s.degrees)), src.Slice(0, len(s.rows.Offsets)-1)
	d := s.division.Load()
	seconds := make([]float64, len(d.parts))
	var threads sync.WaitGroup
	for i := range d.parts {
		threads.Go(func() {
			start := time.Now()
			s.scatter(ctx, d.parts, i, dst, src)
			seconds[i] = time.Since(start).Seconds()
		})
	}
	threads.Wait()
	return cmp.Or(ctx.Err(), s.rebalance(ctx, d, seconds))
}

// scatter sets the rows of dst in one range of columns.
func (s *Stream) scatter(ctx context.Context, parts []columnRange, i int, dst, src Matrix) {
	part := parts[i]
	clear(dst.Slice(part.lo, part.hi).Data)
	aside, batch := NewMatrix(len(part.hubs), lanes), make([]kernel.Span, batchSpans+kernel.SpansAhead)
	for lo := 0; lo < len(s.spans) && ctx.Err() == nil; lo += batchSpans {
		if lo%flushSpans == 0 {
			for h, hub := range part.hubs {
				kernel.Axpy(1, dst.Row(int(hub)), aside.Row(h))
				clear(dst.Row(int(hub)))
			}
		}
		for j := range copy(batch, s.spans[lo:]) {
			var before uint8
			if i > 0 {
				before = parts[i-1].ends[lo+j]
			}
			batch[j].Start, batch[j].Count = batch[j].Start+int64(before), int32(part.ends[lo+j]-before)
		}
		spans := batch[:min(batchSpans, len(s.spans)-lo)+kernel.SpansAhead]
		kernel.ScatterSpans(dst.Data, src.Data, spans, s.rows.Neighbors, s.rows.Weights)
	}
	for h, hub := range part.hubs {
		kernel.Axpy(1, aside.Row(h), dst.Row(int(hub)))
	}
}
