package parquet

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
	"github.com/twomode-go/twomode/pkg/graphio/internal/table"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// errNeedsRows stops the reading by columns at a null, or a value that makes its row a bad one.
var errNeedsRows = errors.New("a value needs the rules for rows")

// ReadColumns reads edges a column at a time, for as long as every value is valid. It
// returns the first row group that is left, or -1 if there is none.
func (t *Table) ReadColumns(c *collect.Collector, l table.Columns, n cell.Notation, clock cell.Clock) (int, error) {
	var edges bigraph.EdgeList
	readers := []func(group) error{
		columnReader(c.Ctx, t.names[l.Top], &edges.Top, nameConverter(&c.Top)),
		columnReader(c.Ctx, t.names[l.Bottom], &edges.Bottom, nameConverter(&c.Bottom)),
	}
	if l.Weight >= 0 {
		readers = append(readers, columnReader(c.Ctx, t.names[l.Weight], &edges.Weights, weightConverter(n)))
	}
	if l.Time >= 0 {
		readers = append(readers, columnReader(c.Ctx, t.names[l.Time], &edges.Times, timeConverter(clock)))
	}
	errs := make([]error, len(readers))
	for i, g := range t.groups {
		parallel.Do(len(readers), 1, func(_, column, _ int) { errs[column] = readers[column](g) })
		if slices.Contains(errs, errNeedsRows) {
			return i, nil
		}
		if err := cmp.Or(errs...); err != nil {
			return 0, err
		}
		if err := c.AddList(edges, source.Position{Done: int64(i + 1), Size: int64(len(t.groups))}); err != nil {
			return 0, err
		}
		c.Progress.Report("reading", i+1, len(t.groups))
	}
	return -1, nil
}

// A converter turns values that are not null into one column of edges.
type converter[T any] func(to []T, values []parquet.Value, toText formatter) error

// columnReader returns a function that reads a column of a row group into a slice.
func columnReader[T any](ctx context.Context, name string, into *[]T, convert converter[T]) func(group) error {
	d := &pageDecoder[T]{convert: convert, values: make([]parquet.Value, batchSize), converted: make([]T, batchSize)}
	return func(g group) (err error) {
		defer source.RefusePanic(&err)
		if cap(*into) < g.rows {
			*into = memory.Make[T](g.rows)
		}
		*into = (*into)[:g.rows]
		chunk := g.chunks[name]
		d.toText, d.dictionary = chunk.toText, nil
		if chunk.ColumnChunk == nil {
			return d.repeat(*into, chunk.constant)
		}
		if chunk.err != nil {
			return chunk.err
		}
		pages := chunk.Pages()
		defer func() { _ = pages.Close() }()
		for rest := *into; len(rest) > 0 && err == nil; {
			page, failure := pages.ReadPage()
			if failure != nil {
				return missingRows(failure)
			}
			n := page.NumValues()
			err = cmp.Or(d.decode(rest[:n], page), ctx.Err())
			rest = rest[n:]
			parquet.Release(page)
		}
		return err
	}
}

// A pageDecoder converts each entry of a dictionary only once, when a row first uses it.
type pageDecoder[T any] struct {
	convert    converter[T]
	toText     formatter
	dictionary parquet.Dictionary
	entries    []T
	used       []bool

	// Scratch.
	fresh     []int32
	values    []parquet.Value
	converted []T
}

// repeat fills a column with the value of a partition.
func (d *pageDecoder[T]) repeat(to []T, constant string) error {
	if len(to) == 0 {
		return nil
	}
	err := d.convert(to[:1], []parquet.Value{parquet.ByteArrayValue([]byte(constant))}, formatPlain)
	for i := range to {
		to[i] = to[0]
	}
	return err
}

func (d *pageDecoder[T]) decode(to []T, page parquet.Page) error {
	if page.NumNulls() > 0 {
		return errNeedsRows
	}
	if page.Dictionary() != nil {
		return d.lookUp(to, page)
	}
	for values := page.Values(); len(to) > 0; {
		n, err := values.ReadValues(d.values[:min(len(to), batchSize)])
		if n == 0 {
			return missingRows(cmp.Or(err, io.ErrNoProgress))
		}
		if err := d.convert(to[:n], d.values[:n], d.toText); err != nil {
			return err
		}
		to = to[n:]
	}
	return nil
}

func (d *pageDecoder[T]) lookUp(to []T, page parquet.Page) error {
	if d.dictionary == nil {
		d.dictionary = page.Dictionary()
		d.entries, d.used = collect.Resized(d.entries, d.dictionary.Len()), collect.Resized(d.used, d.dictionary.Len())
		clear(d.used)
	}
	data := page.Data()
	picks, fresh := data.Int32()[:len(to)], d.fresh[:0]
	for _, pick := range picks {
		if !d.used[pick] {
			d.used[pick] = true
			fresh = append(fresh, pick)
		}
	}
	d.fresh = fresh
	for some := range slices.Chunk(fresh, batchSize) {
		d.dictionary.Lookup(some, d.values[:len(some)])
		if err := d.convert(d.converted[:len(some)], d.values[:len(some)], d.toText); err != nil {
			return err
		}
		for i, pick := range some {
			d.entries[pick] = d.converted[i]
		}
	}
	for i, pick := range picks {
		to[i] = d.entries[pick]
	}
	return nil
}

func nameConverter(names *collect.NameTable) converter[int32] {
	var text []byte
	var ends []int
	var keys []collect.Key
	return func(nodes []int32, values []parquet.Value, toText formatter) error {
		text, ends, keys = text[:0], ends[:0], keys[:0]
		for _, value := range values {
			start := len(text)
			text = append(toText(text, value), '\n')
			if len(text)-start > collect.MaxName {
				return errNeedsRows
			}
			ends = append(ends, len(text)-1)
		}
		text = append(text, scan.Padding...)
		if scan.CheckEncoding(text) != nil {
			return errNeedsRows
		}
		start := 0
		for _, end := range ends {
			lo, hi := scan.Trim(text, start, end)
			start = end + 1
			if lo == hi {
				return errNeedsRows
			}
			keys = append(keys, collect.KeyOf(text, scan.Span{Lo: int32(lo), Hi: int32(hi)}))
		}
		return names.Number(nodes, keys, text)
	}
}

func weightConverter(n cell.Notation) converter[float32] {
	var text []byte
	return func(weights []float32, values []parquet.Value, toText formatter) (err error) {
		for i, value := range values {
			weights[i] = 0
			switch value.Kind() {
			case parquet.Float:
				weights[i] = value.Float()
			case parquet.Double:
				weights[i] = float32(value.Double())
			}
			if weights[i] > 0 && weights[i] < math.MaxFloat32 {
				continue
			}
			text = toText(text[:0], value)
			if weights[i], err = n.Weight(bytes.TrimSpace(text)); err != nil {
				return errNeedsRows
			}
		}
		return nil
	}
}

func timeConverter(clock cell.Clock) converter[float64] {
	var text []byte
	return func(times []float64, values []parquet.Value, toText formatter) (err error) {
		for i, value := range values {
			text = toText(text[:0], value)
			if times[i], err = clock.Time(bytes.TrimSpace(text)); err != nil {
				return errNeedsRows
			}
		}
		return nil
	}
}
