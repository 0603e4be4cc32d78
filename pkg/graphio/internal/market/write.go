package market

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio/internal/encode"
)

// Write writes the given number of entries, which pairs yields. With one side, the matrix is
// symmetric and its lower triangle is written.
func Write(
	ctx context.Context, w io.Writer, sides []*bigraph.Names, entries int, weights encode.Kind, pairs encode.Pairs,
) error {
	rows, columns := sides[0], sides[len(sides)-1]
	symmetric, symmetry := len(sides) == 1, "general"
	if symmetric {
		symmetry = "symmetric"
	}
	head := bufio.NewWriterSize(w, encode.BufferSize)
	_, _ = fmt.Fprintln(head, "%%MatrixMarket matrix coordinate real", symmetry)
	writeNames(ctx, head, rowComment, rows)
	writeNames(ctx, head, columnComment, columns)
	if err := head.Flush(); err != nil {
		return err
	}
	const width = 3
	size := fmt.Appendln(nil, rows.Len(), columns.Len(), entries)
	return encode.Rows(ctx, encode.Spaced(w, size, width), width, func(t *encode.Table) error {
		return pairs(func(row, column int, weight float64) error {
			if symmetric && row < column {
				row, column = column, row
			}
			return t.Int(row + 1).Int(column + 1).Add(encode.Number(weights, weight)).End()
		})
	})
}

// writeNames writes a comment for each name, quoted as in Go. The writer keeps any error.
func writeNames(ctx context.Context, w *bufio.Writer, prefix string, names *bigraph.Names) {
	for node := 0; node < names.Len() && ctx.Err() == nil; node++ {
		line := append(w.AvailableBuffer(), prefix...)
		if name := names.Name(node); encode.IsBare(name, '\\') && utf8.ValidString(name) {
			line = append(append(append(line, '"'), name...), '"')
		} else {
			line = strconv.AppendQuote(line, name)
		}
		_, _ = w.Write(append(line, '\n'))
	}
}
