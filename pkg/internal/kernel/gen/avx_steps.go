package main

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The predicates of VCMPPS.
const predicateLess, predicateAtMost = U8(0x11), U8(0x12)

func (x *avx) multiplyAdd(value Mem, vectors, sums []reg.VecVirtual) {
	if x.is512() && len(vectors) == 1 {
		x.VFMADD231PS_BCST(value, vectors[0], sums[0])
		return
	}
	spread := x.isa.vector()
	x.VBROADCASTSS(value, spread)
	for j, v := range vectors {
		x.VFMADD231PS(spread, v, sums[j])
	}
}

func (x *avx) addWeighted(counts, weight reg.VecVirtual, totals []reg.VecVirtual) {
	half := counts.AsX()
	if x.is512() {
		half = counts.AsY()
	}
	for j, total := range totals {
		if j == 1 && x.is512() {
			x.VEXTRACTI64X4(U8(1), counts, half)
		} else if j == 1 {
			x.VEXTRACTI128(U8(1), counts, half)
		}
		product := x.isa.vector()
		x.VCVTDQ2PD(half, product)
		x.VMULPD(weight, product, product)
		x.VADDPD(product, total, total)
	}
}

// foldToEight adds the upper half of a vector of 16 lanes to the lower.
func (x *avx) foldToEight(v, scratch reg.VecVirtual) {
	if x.is512() {
		x.VEXTRACTF64X4(U8(1), v, scratch)
		x.VADDPS(scratch, v.AsY(), v.AsY())
	}
}

func (x *avx) sumLanes(v reg.VecVirtual) reg.Register {
	half := x.YMM()
	x.foldToEight(v, half)
	x.VEXTRACTF128(U8(1), v.AsY(), half.AsX())
	x.VADDPS(half.AsX(), v.AsX(), v.AsX())
	x.VMOVHLPS(v.AsX(), v.AsX(), half.AsX())
	x.VADDPS(half.AsX(), v.AsX(), v.AsX())
	x.VMOVSHDUP(v.AsX(), half.AsX())
	x.VADDSS(half.AsX(), v.AsX(), v.AsX())
	return v.AsX()
}

func (x *avx) sumSix(v []reg.VecVirtual) []reg.Register {
	half := x.YMM()
	for _, each := range v {
		x.foldToEight(each, half)
	}
	for _, pair := range [][2]int{{0, 1}, {2, 3}, {4, 5}, {0, 2}, {4, 4}} {
		x.VHADDPS(v[pair[1]].AsY(), v[pair[0]].AsY(), v[pair[0]].AsY())
	}
	low, high := v[0].AsY(), v[4].AsY()
	x.VPERM2F128(U8(0x31), high, low, half)
	x.VPERM2F128(U8(0x20), high, low, low)
	x.VADDPS(half, low, low)
	return []reg.Register{low}
}

func (x *avx) atMostEight() isa { return newAVX(x.Context, 8) }

// transpose swaps values, then pairs, then halves.
func (x *avx) transpose(rows []reg.VecVirtual, use func(i int, column reg.VecVirtual)) {
	pairs, quads := x.isa.vectors(8), x.isa.vectors(8)
	for i := 0; i < 8; i += 2 {
		x.VUNPCKLPS(rows[i+1], rows[i], pairs[i])
		x.VUNPCKHPS(rows[i+1], rows[i], pairs[i+1])
	}
	for i, from := range []int{0, 1, 4, 5} {
		x.VUNPCKLPD(pairs[from+2], pairs[from], quads[2*i])
		x.VUNPCKHPD(pairs[from+2], pairs[from], quads[2*i+1])
	}
	for i := range 8 {
		column := x.YMM()
		x.VPERM2F128(U8(0x20+0x11*(i/4)), quads[i%4+4], quads[i%4], column)
		use(i, column)
	}
}

func (x *avx) copyWhereAbove(bar, v, from, to reg.VecVirtual) {
	if x.is512() {
		marked := x.K()
		x.VCMPPS(predicateLess, v, bar, marked)
		x.VMOVAPS(from, marked, to)
	} else {
		x.VCMPPS(predicateLess, v, bar, v)
		x.VBLENDVPS(v, from, to, to)
	}
}

func (x *avx) newMask() mask {
	if x.is512() {
		return x.K()
	}
	return x.YMM()
}

// maskBits sets a bit for each marked lane.
func (x *avx) maskBits(marked mask, to reg.GPVirtual) {
	if x.is512() {
		x.KMOVW(marked, to.As32())
	} else {
		x.VMOVMSKPS(marked, to.As32())
	}
}

func (x *avx) findHits(c condition, bar reg.VecVirtual, values Mem, hits reg.GPVirtual) {
	marked := x.newMask()
	x.VCMPPS(map[condition]U8{greater: predicateLess, atLeast: predicateAtMost}[c], values, bar, marked)
	x.maskBits(marked, hits)
}

func (x *avx) jumpIfHits(hits reg.GPVirtual, label string) {
	x.TESTL(hits.As32(), hits.As32())
	x.jumpIf(nonzero, label)
}

func (x *avx) countHits(hits reg.GPVirtual)   { x.POPCNTL(hits.As32(), hits.As32()) }
func (x *avx) firstHit(hits reg.GPVirtual)    { x.BSFL(hits.As32(), hits.As32()) }
func (x *avx) compareOne(bar, v reg.Register) { x.VUCOMISS(bar, v) }

// countIfAtLeast adds 1, less the carry that marks a lower value.
func (x *avx) countIfAtLeast(count reg.Register) { x.SBBQ(I8(-1), count) }

func (x *avx) above(v, bar reg.Register) mask {
	marked := x.newMask()
	x.VPCMPGTD(bar, v, marked)
	return marked
}

func (x *avx) intersect(with, to mask) {
	if x.is512() {
		x.KANDW(with, to, to)
	} else {
		x.VPAND(with, to, to)
	}
}

func (x *avx) loadFirst(from Mem, _ reg.Register, marked mask, to reg.VecVirtual) {
	if x.is512() {
		x.VMOVDQU32_Z(from, marked, to)
	} else {
		x.VPMASKMOVD(from, marked, to)
	}
}

func (x *avx) declareTables() {
	if !x.is512() {
		x.orders = x.isa.table("orders", 256, func(marks int) Constant { return U64(packingOrder(marks)) })
		x.nibbles = x.isa.table("nibbles", 32, func(i int) Constant { return U8(bits.OnesCount(uint(i % 16))) })
	}
}

// newPacker has AVX2 look the order of the lanes up in a table.
func (x *avx) newPacker() packer {
	lookup := x.GP64()
	if !x.is512() {
		x.LEAQ(x.orders, lookup)
	}
	return func(marked mask, vectors []reg.VecVirtual, to ...Mem) reg.Register {
		marks, order := x.GP64(), x.isa.vector()
		x.maskBits(marked, marks)
		if !x.is512() {
			x.VPMOVZXBD(Mem{Base: lookup, Index: marks, Scale: 8}, order)
		}
		for i, v := range vectors {
			packed := x.isa.vector()
			if x.is512() {
				x.VMOVUPS(v, packed) // merging into a copy spares some processors a false dependency
				x.VPCOMPRESSD(v, marked, packed)
			} else {
				x.VPERMD(v, order, packed)
			}
			x.VMOVUPS(packed, to[i])
		}
		x.POPCNTQ(marks, marks)
		return marks
	}
}

// newBitCounter has AVX2 look up each half of a byte.
func (x *avx) newBitCounter() func(v reg.VecVirtual) {
	if x.is512() {
		return func(v reg.VecVirtual) { x.VPOPCNTD(v, v) }
	}
	lookup, low := x.YMM(), x.isa.repeated(0x0f0f0f0f)
	bytes, words := x.isa.repeated(0x01010101), x.isa.repeated(0x00010001)
	x.VMOVUPS(x.nibbles, lookup)
	return func(v reg.VecVirtual) {
		high := x.YMM()
		x.VPSRLD(U8(4), v, high)
		for _, half := range []reg.VecVirtual{v, high} {
			x.VPAND(low, half, half)
			x.VPSHUFB(half, lookup, half)
		}
		x.VPADDB(high, v, v)
		x.VPMADDUBSW(bytes, v, v)
		x.VPMADDWD(words, v, v)
	}
}
