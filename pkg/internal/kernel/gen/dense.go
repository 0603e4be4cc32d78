package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	groups["dense"] = func(s isa) {
		s.tile()
		s.rotate()
		if s.lanes <= 8 {
			s.transpose8()
		}
	}
}

// strided addresses rows that lie a run-time stride apart, with one base register for every four.
type strided struct {
	bases        []reg.Register
	once, thrice reg.Register
}

func (s isa) newStrided(first, apart reg.Register, rows int) strided {
	all := strided{[]reg.Register{first}, apart, s.integer()}
	s.gp.address(Mem{Base: apart, Index: apart, Scale: 2}, all.thrice)
	for i := 1; i < rows/4; i++ {
		all.bases = append(all.bases, s.integer())
		s.gp.address(Mem{Base: all.bases[i-1], Index: apart, Scale: 4}, all.bases[i])
	}
	return all
}

func (s strided) row(i int) Mem {
	from := Mem{Base: s.bases[i/4]}
	return [4]Mem{from, from.Idx(s.once, 1), from.Idx(s.once, 2), from.Idx(s.thrice, 1)}[i%4]
}

func (s isa) advance(rows strided, by Op) {
	for _, from := range rows.bases {
		s.gp.add(by, from)
	}
}

// tile keeps as many rows of c as fit in half of the registers: all 16 on AVX-512, and else 4 at a time.
func (s isa) tile() {
	s.function("tile", `(c []float32, cRow int, a []float32, aRow, aCol int,
		b []float32, bRow, depth int, coming []float32)`)
	across := panel / s.lanes
	rows := s.registers / 2 / across
	band := func(slice, rowStride string, first int) strided {
		from, apart := s.base(slice), s.stride(rowStride)
		if first > 0 {
			skip := s.integer()
			s.gp.mulConstant(U32(first), apart, skip)
			s.gp.add(skip, from)
		}
		return s.newStrided(from, apart, rows)
	}
	for first := 0; first < panel; first += rows {
		sums := s.vectors(rows * across)
		s.zero(sums...)
		a, aCol, b, bRow := band("a", "aRow", first), s.stride("aCol"), s.base("b"), s.stride("bRow")
		left, label := s.argument("depth"), fmt.Sprint("depth", first)
		coming := s.base("coming")
		s.label(label)
		if first == 0 {
			s.prefetch(2, Mem{Base: coming})
			s.gp.add(U8(4*panel), coming)
		}
		right := s.vectors(across)
		for j, v := range right {
			s.move(Mem{Base: b, Disp: j * s.bytes()}, v)
		}
		for i := range rows {
			s.multiplyAdd(a.row(i), right, sums[i*across:])
		}
		s.advance(a, aCol)
		s.gp.add(bRow, b)
		s.gp.decrement(left)
		s.jumpIf(nonzero, label)

		c := band("c", "cRow", first)
		for i, sum := range sums {
			at := c.row(i / across).Offset(i % across * s.bytes())
			s.add(at, sum, sum)
			s.move(sum, at)
		}
	}
	s.finish()
}

// rotate keeps in registers the row that two rotations share.
func (s isa) rotate() {
	const rowBytes, givensBytes = 4 * 2 * panel, 8 // kernel.RotatedWidth values; a kernel.Givens
	s.function("rotate", "(rows []float32, rotations []struct{ Cos, Sin float32 })")
	count, rotation, row := s.length("rotations"), Mem{Base: s.base("rotations")}, Mem{Base: s.integer()}
	s.gp.mulConstant(U32(rowBytes), count, row.Base)
	s.gp.add(s.base("rows"), row.Base)
	shared := s.vectors(rowBytes / s.bytes())
	for j, y := range shared {
		s.move(row.Offset(j*s.bytes()), y)
	}
	s.loop("rotations", s.counter(), count, 1, func() {
		cos, sin := s.vector(), s.vector()
		s.broadcast(rotation, cos)
		s.broadcast(rotation.Offset(4), sin)
		s.gp.sub(U32(rowBytes), row.Base)
		for j, y := range shared {
			x, finished := s.vector(), s.vector()
			s.move(row.Offset(j*s.bytes()), x)
			s.mul(y, cos, finished)
			s.mulAdd(x, sin, finished)
			s.move(finished, row.Offset(rowBytes+j*s.bytes()))
			s.mul(x, cos, x)
			s.mulSub(y, sin, x)
			s.copy(x, y)
		}
		s.gp.add(U8(givensBytes), rotation.Base)
	})
	for j, y := range shared {
		s.move(y, row.Offset(j*s.bytes()))
	}
	s.finish()
}

// transpose8 cuts each block of 8 × 8 into squares as wide as a register.
func (s isa) transpose8() {
	s.function("transpose8", "(dst []float32, dstRow int, src []float32, srcRow, cols int)")
	dst, src := s.newStrided(s.base("dst"), s.stride("dstRow"), 8), s.newStrided(s.base("src"), s.stride("srcRow"), 8)
	block := s.integer()
	s.gp.mulConstant(U32(8), dst.once, block)
	s.loop("blocks", s.counter(), s.argument("cols"), 8, func() {
		for top := 0; top < 8; top += s.lanes {
			for left := 0; left < 8; left += s.lanes {
				rows := s.vectors(s.lanes)
				for i, row := range rows {
					s.move(src.row(top+i).Offset(4*left), row)
				}
				s.transpose(rows, func(i int, column reg.VecVirtual) { s.move(column, dst.row(left+i).Offset(4*top)) })
			}
		}
		s.advance(src, U8(32))
		s.advance(dst, block)
	})
	s.finish()
}
