package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	groups["dense"] = func(s isa) {
		s.tile()
		if s.lanes == 8 {
			s.transpose8()
		}
	}
}

const panel = 16

// strided addresses rows that lie a run-time stride apart, with one base register for every four.
type strided struct {
	bases        []reg.Register
	once, thrice reg.Register
}

func newStrided(first, stride reg.Register, rows int) strided {
	s := strided{[]reg.Register{first}, stride, GP64()}
	LEAQ(Mem{Base: stride, Index: stride, Scale: 2}, s.thrice)
	for i := 1; i < rows/4; i++ {
		s.bases = append(s.bases, GP64())
		LEAQ(Mem{Base: s.bases[i-1], Index: stride, Scale: 4}, s.bases[i])
	}
	return s
}

func (s strided) row(i int) Mem {
	from := s.bases[i/4]
	return [4]Mem{{Base: from}, {Base: from, Index: s.once, Scale: 1}, {Base: from, Index: s.once, Scale: 2}, {Base: from, Index: s.thrice, Scale: 1}}[i%4]
}

func (s strided) advance(by Op) {
	for _, from := range s.bases {
		ADDQ(by, from)
	}
}

// tile keeps as many rows of c in registers as fit: all 16, or 4 at a time on AVX2.
func (s isa) tile() {
	s.function("tile", "(c []float32, cRow int, a []float32, aRow, aCol int, b []float32, bRow, depth int, coming []float32)")
	across := panel / s.lanes
	rows := panel / (across * across)
	band := func(slice, rowStride string, first int) strided {
		from, apart := base(slice), stride(rowStride)
		if first > 0 {
			skip := GP64()
			IMUL3Q(U32(first), apart, skip)
			ADDQ(skip, from)
		}
		return newStrided(from, apart, rows)
	}
	for first := 0; first < panel; first += rows {
		sums := s.vectors(rows * across)
		zero(sums...)
		a, aCol, b, bRow := band("a", "aRow", first), stride("aCol"), base("b"), stride("bRow")
		left, label := Load(Param("depth"), GP64()), fmt.Sprint("depth", first)
		coming := base("coming")
		Label(label)
		if first == 0 {
			PREFETCHT1(Mem{Base: coming})
			ADDQ(U8(4*panel), coming)
		}
		right := s.vectors(across)
		for j, v := range right {
			VMOVUPS(Mem{Base: b, Disp: j * s.bytes()}, v)
		}
		for i := range rows {
			s.multiplyAdd(a.row(i), right, sums[i*across:])
		}
		a.advance(aCol)
		ADDQ(bRow, b)
		DECQ(left)
		JNZ(LabelRef(label))

		c := band("c", "cRow", first)
		for i, sum := range sums {
			at := c.row(i / across).Offset(i % across * s.bytes())
			VADDPS(at, sum, sum)
			VMOVUPS(sum, at)
		}
	}
	finish()
}

// multiplyAdd emits sums[j] += value · vectors[j].
func (s isa) multiplyAdd(value Mem, vectors, sums []reg.VecVirtual) {
	if s.lanes == 16 && len(vectors) == 1 {
		VFMADD231PS_BCST(value, vectors[0], sums[0])
		return
	}
	spread := s.vector()
	VBROADCASTSS(value, spread)
	for j, v := range vectors {
		VFMADD231PS(spread, v, sums[j])
	}
}

// transpose8 swaps values, then pairs, then halves, in each block of 8 × 8.
func (s isa) transpose8() {
	s.function("transpose8", "(dst []float32, dstRow int, src []float32, srcRow, cols int)")
	dst, src := newStrided(base("dst"), stride("dstRow"), 8), newStrided(base("src"), stride("srcRow"), 8)
	block := GP64()
	IMUL3Q(U32(8), dst.once, block)
	loop("blocks", counter(), Load(Param("cols"), GP64()), 8, func() {
		rows, pairs, quads := s.vectors(8), s.vectors(8), s.vectors(8)
		for i, row := range rows {
			VMOVUPS(src.row(i), row)
		}
		for i := 0; i < 8; i += 2 {
			VUNPCKLPS(rows[i+1], rows[i], pairs[i])
			VUNPCKHPS(rows[i+1], rows[i], pairs[i+1])
		}
		for i, from := range []int{0, 1, 4, 5} {
			VUNPCKLPD(pairs[from+2], pairs[from], quads[2*i])
			VUNPCKHPD(pairs[from+2], pairs[from], quads[2*i+1])
		}
		for i := range 8 {
			column := s.vector()
			VPERM2F128(U8(0x20+0x11*(i/4)), quads[i%4+4], quads[i%4], column)
			VMOVUPS(column, dst.row(i))
		}
		src.advance(U8(32))
		dst.advance(block)
	})
	finish()
}
