package linalg

import "github.com/twomode-go/twomode/pkg/internal/kernel"

// MulTransposedWide sets dst to a·bᵀ, on the calling goroutine, for an a of tens of
// rows and a b of very many. It reads b from memory once, in order and as it lies.
func MulTransposedWide(dst, a, b Matrix) {
	whole, width := b.Rows/lanes*lanes, RoundUp(a.Rows)
	if a.Rows <= 3 || a.Cols == 0 { // too few to fill a tile
		whole = 0
	}
	if whole > 0 {
		columns, tiles := NewMatrix(a.Cols, width), NewMatrix(lanes, width)
		kernel.Transpose(columns.Data, width, a.Data, a.Cols, a.Rows, a.Cols)
		for j := 0; j < whole; j += lanes {
			clear(tiles.Data)
			for i := 0; i < width; i += lanes {
				rows, coming := b.Data[j*b.Cols:], b.Data[(j+lanes)*b.Cols:]
				kernel.Tile(tiles.Data[i:], width, rows, b.Cols, 1, columns.Data[i:], width, a.Cols, coming)
			}
			kernel.Transpose(dst.Data[j:], dst.Cols, tiles.Data, width, lanes, a.Rows)
		}
	}
	for j := whole; j < b.Rows; j++ {
		for i := range a.Rows {
			dst.Data[i*dst.Cols+j] = kernel.Dot(a.Row(i), b.Row(j))
		}
	}
}
