package kernel

// Tile adds a product to a Lanes × Lanes tile: for each i and j below Lanes,
//
//	c[i·cRow + j] += Σ a[i·aRow + k·aCol] · b[k·bRow + j]   over k < depth.
//
// Meanwhile it prefetches depth cache lines from the start of coming, which may be nil.
func Tile(c []float32, cRow int, a []float32, aRow, aCol int, b []float32, bRow, depth int, coming []float32) {
	const last = Lanes - 1
	_, _, _ = c[last*cRow+last], a[last*aRow+(depth-1)*aCol], b[(depth-1)*bRow+last]
	if coming == nil {
		coming = b
	}
	tile(c, cRow, a, aRow, aCol, b, bRow, depth, coming)
}

// Transpose is dst[j·dstRow + i] = src[i·srcRow + j] for i < rows and j < cols.
func Transpose(dst []float32, dstRow int, src []float32, srcRow, rows, cols int) {
	wholeRows, wholeCols := rows&^7, cols&^7
	for i := 0; i < wholeRows && wholeCols > 0; i += 8 {
		_, _ = dst[(wholeCols-1)*dstRow+i+7], src[(i+7)*srcRow+wholeCols-1]
		transpose8(dst[i:], dstRow, src[i*srcRow:], srcRow, wholeCols)
	}
	for i := range rows {
		j := 0
		if i < wholeRows {
			j = wholeCols
		}
		for ; j < cols; j++ {
			dst[j*dstRow+i] = src[i*srcRow+j]
		}
	}
}

// A Givens is a rotation in the plane of two rows.
type Givens = struct{ Cos, Sin float32 }

// RotatedWidth is the length of the rows that Rotate takes.
const RotatedWidth = 2 * Lanes

// Rotate takes one row more than there are rotations. The first rotation is of the last two rows, and
// each further one is a row higher. With x the upper row and y the lower, it is
//
//	x, y = Cos·x − Sin·y, Sin·x + Cos·y.
func Rotate(rows []float32, rotations []Givens) {
	rotate(rows[:(len(rotations)+1)*RotatedWidth], rotations)
}

var rotate = func(rows []float32, rotations []Givens) {
	for i, r := range rotations {
		pair := (*[2 * RotatedWidth]float32)(rows[(len(rotations)-1-i)*RotatedWidth:])
		for j := range RotatedWidth {
			x, y := pair[j], pair[RotatedWidth+j]
			pair[j], pair[RotatedWidth+j] = r.Cos*x-r.Sin*y, r.Sin*x+r.Cos*y
		}
	}
}

var tile = func(c []float32, cRow int, a []float32, aRow, aCol int, b []float32, bRow, depth int, _ []float32) {
	for i := range Lanes {
		for j := 0; j < Lanes; j += 8 { // eight sums stay in registers
			out := (*[8]float32)(c[i*cRow+j:])
			s0, s1, s2, s3, s4, s5, s6, s7 := out[0], out[1], out[2], out[3], out[4], out[5], out[6], out[7]
			for k := range depth {
				w, x := a[i*aRow+k*aCol], (*[8]float32)(b[k*bRow+j:])
				s0, s1, s2, s3 = s0+w*x[0], s1+w*x[1], s2+w*x[2], s3+w*x[3]
				s4, s5, s6, s7 = s4+w*x[4], s5+w*x[5], s6+w*x[6], s7+w*x[7]
			}
			*out = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
		}
	}
}

// transpose8 transposes 8 rows of cols columns, a positive multiple of 8.
var transpose8 = func(dst []float32, dstRow int, src []float32, srcRow, cols int) {
	for i := range 8 {
		for j, v := range src[i*srcRow:][:cols] {
			dst[j*dstRow+i] = v
		}
	}
}
