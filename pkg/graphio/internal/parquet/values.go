package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/twomode-go/twomode/pkg/graphio/internal/encode"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// A formatter appends a value that is not null as text.
type formatter func([]byte, parquet.Value) []byte

const (
	secondsPerDay = 24 * 60 * 60
	maxScale      = 76 // the digits of Arrow's widest decimal
)

func appendDate(text []byte, date time.Time) []byte {
	return date.UTC().AppendFormat(text, time.RFC3339Nano)
}

// formatterOf goes by the footer's element for the types that parquet-go does not know, such as Float16.
func formatterOf(kind parquet.Type, element format.SchemaElement) formatter {
	logical := element.LogicalType.Value
	if kind.LogicalType() != nil {
		logical = kind.LogicalType().Value
	}
	switch logical := logical.(type) {
	case *format.TimestampType:
		unit := logical.Unit.Value.Duration()
		perSecond := int64(time.Second / unit)
		return func(text []byte, v parquet.Value) []byte {
			return appendDate(text, time.Unix(v.Int64()/perSecond, v.Int64()%perSecond*int64(unit)))
		}
	case *format.DateType:
		return func(text []byte, v parquet.Value) []byte {
			return appendDate(text, time.Unix(int64(v.Int32())*secondsPerDay, 0))
		}
	case *format.DecimalType:
		return func(text []byte, v parquet.Value) []byte {
			return append(text, decimal(v, min(max(int(logical.Scale), 0), maxScale))...)
		}
	case *format.Float16Type:
		return func(text []byte, v parquet.Value) []byte {
			return appendFloat(text, encode.Float32, halfFloat(binary.LittleEndian.Uint16(v.ByteArray())))
		}
	case nil:
		if kind.Kind() == parquet.ByteArray || kind.Kind() == parquet.FixedLenByteArray {
			return formatBytes
		}
	case *format.UUIDType:
		return func(text []byte, v parquet.Value) []byte {
			start := len(text)
			text = hex.AppendEncode(text, v.ByteArray())
			for _, at := range []int{20, 16, 12, 8} {
				text = slices.Insert(text, start+at, '-')
			}
			return text
		}
	case *format.IntType:
		if !logical.IsSigned {
			return func(text []byte, v parquet.Value) []byte {
				return strconv.AppendUint(text, v.Uint64()&(1<<uint8(logical.BitWidth)-1), 10)
			}
		}
	}
	return formatPlain
}

func formatPlain(text []byte, v parquet.Value) []byte {
	switch v.Kind() {
	case parquet.Boolean, parquet.Int32:
		return strconv.AppendInt(text, int64(v.Int32()), 10)
	case parquet.Int64:
		return strconv.AppendInt(text, v.Int64(), 10)
	case parquet.Int96: // Spark's time: nanoseconds into a Julian day
		const unixEpoch = 2440588
		return appendDate(text, time.Unix((int64(v.Int96()[2])-unixEpoch)*secondsPerDay, v.Int96().Int64()))
	case parquet.Float:
		return appendFloat(text, encode.Float32, float64(v.Float()))
	case parquet.Double:
		return appendFloat(text, encode.Float64, v.Double())
	}
	return append(text, v.ByteArray()...)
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
		units.SetBytes(digits)
		if len(digits) > 0 && digits[0] >= 0x80 {
			units.Sub(units, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
		}
	}
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return new(big.Rat).SetFrac(units, unit).FloatString(scale)
}

// appendFloat leaves a NaN empty, since it is how pandas writes a missing value.
func appendFloat(text []byte, kind encode.Kind, x float64) []byte {
	if math.IsNaN(x) {
		return text
	}
	return encode.AppendNumber(text, encode.Number(kind, x))
}

// halfFloat is the value of an IEEE 754 binary16: a sign, 5 bits of exponent and 10 of fraction.
func halfFloat(bits uint16) float64 {
	sign := 1 - 2*float64(bits>>15)
	switch exponent, fraction := int(bits>>10&0x1f), float64(bits&0x3ff); {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 0x1f:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

// formatBytes formats bytes that are not declared to be text. Old writers leave text so,
// and anything else is given in hex.
func formatBytes(text []byte, v parquet.Value) []byte {
	if scan.CheckEncoding(v.ByteArray()) != nil {
		return hex.AppendEncode(text, v.ByteArray())
	}
	return append(text, v.ByteArray()...)
}
