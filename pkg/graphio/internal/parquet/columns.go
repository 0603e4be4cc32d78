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

// errOddValue stops the reading by columns at a null, or a value that makes its row a bad one.
var errOddValue = errors.New("a value needs the rules for rows")

// ReadColumns reads the edges of a Parquet file a column at a time, for as long as every value is
// sound. It returns the row groups that are left as text, or nil if there are none.
func (f *File) ReadColumns(c *collect.Collector, l table.Columns, n cell.Notation) (*scan.Text, error) {
	var edges bigraph.EdgeList
	readers := []func(parquet.RowGroup) error{
		columnReader(c.Ctx, f.columns[l.Top], &edges.Top, nameConverter(f.columns[l.Top].spell, &c.Top)),
		columnReader(c.Ctx, f.columns[l.Bottom], &edges.Bottom, nameConverter(f.columns[l.Bottom].spell, &c.Bottom)),
	}
	if l.Weight >= 0 {
		readers = append(readers, columnReader(c.Ctx, f.columns[l.Weight], &edges.Weights, weightConverter(f.columns[l.Weight].spell, n)))
	}
	if l.Time >= 0 {
		readers = append(readers, columnReader(c.Ctx, f.columns[l.Time], &edges.Times, timeConverter(f.columns[l.Time].spell, n)))
	}
	rows, faults := 0, make([]error, len(readers))
	for i, group := range f.groups {
		// The names before an odd value have been numbered. That does no harm if its row
		// is empty or an error, but a row that is skipped must add no name.
		if !c.SkipBadRows {
			parallel.Do(len(readers), 1, func(_, column, _ int) { faults[column] = readers[column](group) })
		}
		if c.SkipBadRows || slices.Contains(faults, errOddValue) {
			return scan.NewRows(f.source.Pipe(f.rowsFrom(i, false)), rows), nil
		}
		if err := cmp.Or(faults...); err != nil {
			return nil, err
		}
		if err := c.AddList(edges, source.Position{Done: int64(i + 1), Size: int64(len(f.groups))}); err != nil {
			return nil, err
		}
		rows += len(edges.Top)
		c.Progress.Report("reading", i+1, len(f.groups))
	}
	return nil, nil
}

// A converter turns values that are not null into one column of edges.
type converter[T any] func(to []T, values []parquet.Value) error

// columnReader returns a function that reads a column of a row group into a slice.
func columnReader[T any](ctx context.Context, column column, into *[]T, convert converter[T]) func(parquet.RowGroup) error {
	d := &pageDecoder[T]{convert: convert, values: make([]parquet.Value, batchSize), converted: make([]T, batchSize)}
	return func(group parquet.RowGroup) (err error) {
		defer source.RefusePanic(&err)
		rows, pages := int(group.NumRows()), group.ColumnChunks()[column.Index()].Pages()
		defer func() { _ = pages.Close() }()
		if cap(*into) < rows {
			*into = memory.Make[T](rows)
		}
		*into, d.dictionary = (*into)[:rows], nil
		for rest := *into; len(rest) > 0 && err == nil; {
			page, failure := pages.ReadPage()
			if failure != nil {
				return errMissingRows(failure)
			}
			n := page.NumValues()
			rest, err = rest[n:], cmp.Or(d.decode(rest[:n], page), ctx.Err())
			parquet.Release(page)
		}
		return err
	}
}

// A pageDecoder converts each entry of a dictionary only once, when a row first uses it.
type pageDecoder[T any] struct {
	convert    converter[T]
	dictionary parquet.Dictionary
	entries    []T
	used       []bool

	// Scratch.
	fresh     []int32
	values    []parquet.Value
	converted []T
}

func (d *pageDecoder[T]) decode(to []T, page parquet.Page) error {
	if page.NumNulls() > 0 {
		return errOddValue
	}
	if page.Dictionary() != nil {
		return d.lookUp(to, page)
	}
	for values := page.Values(); len(to) > 0; {
		n, err := values.ReadValues(d.values[:min(len(to), batchSize)])
		if n == 0 {
			return errMissingRows(cmp.Or(err, io.ErrNoProgress))
		}
		if err := d.convert(to[:n], d.values[:n]); err != nil {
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
			d.used[pick], fresh = true, append(fresh, pick)
		}
	}
	d.fresh = fresh
	for some := range slices.Chunk(fresh, batchSize) {
		d.dictionary.Lookup(some, d.values[:len(some)])
		if err := d.convert(d.converted[:len(some)], d.values[:len(some)]); err != nil {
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

func nameConverter(spell speller, names *collect.NameTable) converter[int32] {
	var text []byte
	var ends []int
	var keys []collect.Key
	return func(nodes []int32, values []parquet.Value) error {
		text, ends, keys = text[:0], ends[:0], keys[:0]
		for _, value := range values {
			start := len(text)
			if text = append(spell(text, value), '\n'); len(text)-start > collect.MaxName {
				return errOddValue
			}
			ends = append(ends, len(text)-1)
		}
		if text = append(text, scan.Padding...); scan.CheckEncoding(text) != nil {
			return errOddValue
		}
		start := 0
		for _, end := range ends {
			lo, hi := scan.Trim(text, start, end)
			if start = end + 1; lo == hi {
				return errOddValue
			}
			keys = append(keys, collect.KeyOf(text, scan.Span{Lo: int32(lo), Hi: int32(hi)}))
		}
		return names.Number(nodes, keys, text)
	}
}

func weightConverter(spell speller, n cell.Notation) converter[float32] {
	var text []byte
	return func(weights []float32, values []parquet.Value) (err error) {
		for i, value := range values {
			switch weights[i] = 0; value.Kind() {
			case parquet.Float:
				weights[i] = value.Float()
			case parquet.Double:
				weights[i] = float32(value.Double())
			}
			if weights[i] > 0 && weights[i] < math.MaxFloat32 {
				continue
			}
			text = spell(text[:0], value)
			if weights[i], err = n.Weight(bytes.TrimSpace(text)); err != nil {
				return errOddValue
			}
		}
		return nil
	}
}

func timeConverter(spell speller, n cell.Notation) converter[float64] {
	var text []byte
	return func(times []float64, values []parquet.Value) (err error) {
		for i, value := range values {
			text = spell(text[:0], value)
			if times[i], err = n.Time(string(bytes.TrimSpace(text))); err != nil {
				return errOddValue
			}
		}
		return nil
	}
}
