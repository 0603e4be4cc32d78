package kernel

// lookAhead is how many edges before its use a row of src is prefetched.
const lookAhead = 32

// Gather multiplies sparse rows by a dense matrix of cols columns. For each row r
// of offsets, which has one entry more than there are rows,
//
//	dst[r] = scales[r] · Σ weights[e] · src[columns[e]]   over offsets[r] ≤ e < offsets[r+1].
//
// Nil weights or scales are all 1. The columns are trusted to be rows of src.
func Gather(dst, src []float32, cols int, offsets []int64, columns []int32, weights, scales []float32) {
	rows := len(offsets) - 1
	if rows == 0 || cols == 0 {
		return
	}
	end := int(offsets[rows])
	_, _ = dst[rows*cols-1], columns[:end]
	weighted := 0
	if weights != nil {
		weighted, weights = 1, weights[:end]
	}
	if scales != nil {
		scales = scales[:rows]
	}
	if end == 0 { // the assembly may look at the first edge
		clear(dst[:rows*cols])
		return
	}
	ahead := min(lookAhead, len(columns)-end)
	at := 0
	for ; at+4*Lanes <= cols; at += 4 * Lanes {
		gather[1][weighted](dst[at:], src[at:], cols, offsets, columns, weights, scales, ahead)
	}
	for ; at+Lanes <= cols; at += Lanes {
		gather[0][weighted](dst[at:], src[at:], cols, offsets, columns, weights, scales, ahead)
	}
	if at < cols && cols > Lanes { // one more panel, overlapping the last
		gather[0][weighted](dst[cols-Lanes:], src[cols-Lanes:], cols, offsets, columns, weights, scales, ahead)
	} else if at < cols {
		gatherGo(cols)(dst, src, cols, offsets, columns, weights, scales, ahead)
	}
}

type gatherFunc func(
	dst, src []float32, stride int, offsets []int64, columns []int32, weights, scales []float32, ahead int,
)

// gather holds the loops for 16 and 64 columns, without weights and with them.
var gather = [2][2]gatherFunc{{gatherGo(Lanes), gatherGo(Lanes)}, {gatherGo(4 * Lanes), gatherGo(4 * Lanes)}}

func gatherGo(width int) gatherFunc {
	return func(dst, src []float32, stride int, offsets []int64, columns []int32, weights, scales []float32, _ int) {
		for r := range len(offsets) - 1 {
			sum := dst[r*stride:][:width]
			clear(sum)
			addRows(sum, src, stride, columns[offsets[r]:offsets[r+1]], weights[min(offsets[r], int64(len(weights))):])
			if scales != nil {
				scale(scales[r], sum, sum)
			}
		}
	}
}

// addRows is sum += Σ weights[e]·src[columns[e]], for rows of src that lie stride apart.
func addRows(sum, src []float32, stride int, columns []int32, weights []float32) {
	j := 0
	for ; j+8 <= len(sum); j += 8 { // eight sums stay in registers
		out := (*[8]float32)(sum[j:])
		s0, s1, s2, s3, s4, s5, s6, s7 := out[0], out[1], out[2], out[3], out[4], out[5], out[6], out[7]
		for e, column := range columns {
			w, at := WeightAt(weights, e), int(column)*stride+j
			x := src[at : at+8 : at+8]
			s0, s1, s2, s3 = s0+w*x[0], s1+w*x[1], s2+w*x[2], s3+w*x[3]
			s4, s5, s6, s7 = s4+w*x[4], s5+w*x[5], s6+w*x[6], s7+w*x[7]
		}
		*out = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
	}
	for ; j < len(sum); j++ {
		for e, column := range columns {
			sum[j] += WeightAt(weights, e) * src[int(column)*stride+j]
		}
	}
}
