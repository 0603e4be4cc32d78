package graphio

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math/big"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

const parquetBatch = 1024

// parquetRows opens a Parquet file, and returns a function that writes its flat columns as TSV.
func parquetRows(ctx context.Context, s *source) (write func(io.Writer) error, err error) {
	defer refusePanic(&err)
	whole, err := s.all()
	if err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(whole, whole.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, damaged(err)
	}
	if err := checkDeclared(0, 0, int(file.NumRows())); err != nil {
		return nil, err
	}
	for _, group := range file.Metadata().RowGroups {
		if group.TotalByteSize > unpackedLimit(whole.Size()) {
			return nil, errUnpacked
		}
	}
	var names []string
	cells := make([]func(*Table, parquet.Value), len(file.Schema().Columns()))
	for _, column := range file.Root().Columns() {
		if column.Leaf() && !column.Repeated() {
			names, cells[column.Index()] = append(names, column.Name()), parquetCell(column.Type())
		}
	}
	if len(names) < 2 {
		return nil, errors.New("the file has fewer than two columns that are not lists or records")
	}
	return func(w io.Writer) (err error) {
		defer refusePanic(&err)
		return WriteTable(ctx, w, TSV, names, func(t *Table) error { return copyParquet(t, file, cells) })
	}, nil
}

func copyParquet(t *Table, file *parquet.File, cells []func(*Table, parquet.Value)) error {
	reader := parquet.NewReader(file)
	defer func() { _ = reader.Close() }()
	batch := make([]parquet.Row, parquetBatch)
	for left := file.NumRows(); left > 0; {
		n, err := reader.ReadRows(batch)
		if left -= int64(n); err != nil && (left != 0 || !errors.Is(err, io.EOF)) {
			return damaged(fmt.Errorf("%d rows are missing: %s", left, err.Error())) // a wrapped io.EOF would pass for the end
		}
		for _, row := range batch[:n] {
			for _, value := range row {
				if cell := cells[value.Column()]; cell != nil && value.IsNull() {
					t.Text("")
				} else if cell != nil {
					cell(t, value)
				}
			}
			if err := t.End(); err != nil {
				return err
			}
		}
	}
	return nil
}

// parquetCell returns a function that adds a value of the given type to a table.
func parquetCell(kind parquet.Type) func(*Table, parquet.Value) {
	date := func(t *Table, date time.Time) { t.Text(date.UTC().Format(time.RFC3339Nano)) }
	var logical format.LogicalTypeValue
	if kind.LogicalType() != nil {
		logical = kind.LogicalType().Value
	}
	switch logical := logical.(type) {
	case *format.TimestampType:
		unit := logical.Unit.Value.Duration()
		perSecond := int64(time.Second / unit)
		return func(t *Table, v parquet.Value) {
			date(t, time.Unix(v.Int64()/perSecond, v.Int64()%perSecond*int64(unit)))
		}
	case *format.DateType:
		return func(t *Table, v parquet.Value) { date(t, time.Unix(int64(v.Int32())*86400, 0)) }
	case *format.DecimalType:
		return func(t *Table, v parquet.Value) { t.Text(decimal(v, min(max(int(logical.Scale), 0), 76))) }
	case *format.UUIDType:
		return func(t *Table, v parquet.Value) {
			digits := hex.EncodeToString(v.ByteArray())
			t.Text(digits[:8] + "-" + digits[8:12] + "-" + digits[12:16] + "-" + digits[16:20] + "-" + digits[20:])
		}
	case *format.IntType:
		if !logical.IsSigned {
			return func(t *Table, v parquet.Value) { t.Text(fmt.Sprint(v.Uint64() & (1<<uint8(logical.BitWidth) - 1))) }
		}
	}
	return func(t *Table, v parquet.Value) {
		switch v.Kind() {
		case parquet.Boolean, parquet.Int32:
			t.Int(int(v.Int32()))
		case parquet.Int64:
			t.Int(int(v.Int64()))
		case parquet.Int96: // Spark's time: nanoseconds into a Julian day
			const unixEpoch = 2440588
			date(t, time.Unix((int64(v.Int96()[2])-unixEpoch)*86400, v.Int96().Int64()))
		case parquet.Float:
			t.Float32(v.Float())
		case parquet.Double:
			t.Float(v.Double())
		default:
			t.Text(string(v.ByteArray()))
		}
	}
}

func decimal(v parquet.Value, scale int) string {
	units := new(big.Int)
	switch v.Kind() {
	case parquet.Int32:
		units.SetInt64(int64(v.Int32()))
	case parquet.Int64:
		units.SetInt64(v.Int64())
	default: // two's complement, big-endian
		digits := v.ByteArray()
		if units.SetBytes(digits); len(digits) > 0 && digits[0] >= 0x80 {
			units.Sub(units, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
		}
	}
	return new(big.Rat).SetFrac(units, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)).FloatString(scale)
}
