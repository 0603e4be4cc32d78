package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// kernel.BitTile, and the layout of a kernel.BitTerm.
const bitTile, termBytes, termMask, termWeight = 64, 16, 4, 8

// bitCounter returns a function that replaces each lane with the number of its bits.
// AVX2 looks up each half of a byte.
func (s isa) bitCounter(nibbles Mem) func(v reg.VecVirtual) {
	if s.lanes == 16 {
		return func(v reg.VecVirtual) { VPOPCNTD(v, v) }
	}
	lookup, low, bytes, words := s.vector(), s.repeated(0x0f0f0f0f), s.repeated(0x01010101), s.repeated(0x00010001)
	VMOVUPS(nibbles, lookup)
	return func(v reg.VecVirtual) {
		high := s.vector()
		VPSRLD(U8(4), v, high)
		for _, half := range []reg.VecVirtual{v, high} {
			VPAND(low, half, half)
			VPSHUFB(half, lookup, half)
		}
		VPADDB(high, v, v)
		VPMADDUBSW(bytes, v, v)
		VPMADDWD(words, v, v)
	}
}

// bitSums keeps four vectors of sums in registers while it runs through the terms.
func (s isa) bitSums(name string, weighted bool, nibbles Mem) {
	kind, size := "int32", 4
	if weighted {
		kind, size = "float64", 8
	}
	s.function(name, "(sums []"+kind+", matrix []uint32, planes int, terms []struct{Plane, Mask uint32; Weight float64})")
	sums, tile, planes, terms, count := base("sums"), base("matrix"), Load(Param("planes"), GP64()), base("terms"), length("terms")
	const planeShift = 8 // a tile of a plane has 256 bytes
	SHLQ(U8(planeShift), planes)
	countBits, row, rowsAtOnce := s.bitCounter(nibbles), counter(), 4*s.bytes()/size
	loop("tiles", row, length("sums"), bitTile, func() {
		for part := 0; part < bitTile; part += rowsAtOnce {
			totals, at, term := s.vectors(4), Mem{Base: sums, Index: row, Scale: uint8(size), Disp: part * size}, GP64()
			for j, total := range totals {
				VMOVUPS(at.Offset(j*s.bytes()), total)
			}
			MOVQ(terms, term)
			loop(fmt.Sprint("terms", part), counter(), count, 1, func() {
				plane, mask, weight := GP64(), s.vector(), s.vector()
				MOVL(Mem{Base: term}, plane.As32())
				SHLQ(U8(planeShift), plane)
				VPBROADCASTD(Mem{Base: term, Disp: termMask}, mask)
				if weighted {
					VBROADCASTSD(Mem{Base: term, Disp: termWeight}, weight)
				}
				for j := range rowsAtOnce / s.lanes {
					v := s.vector()
					VANDPS(Mem{Base: tile, Index: plane, Scale: 1, Disp: 4*part + j*s.bytes()}, mask, v)
					if countBits(v); weighted {
						s.addWeighted(v, weight, totals[2*j:][:2])
					} else {
						VPADDD(v, totals[j], totals[j])
					}
				}
				ADDQ(U8(termBytes), term)
			})
			for j, total := range totals {
				VMOVUPS(total, at.Offset(j*s.bytes()))
			}
		}
		ADDQ(planes, tile)
	})
	finish()
}

// addWeighted adds a vector of whole numbers, times weight, to two of float64. It rounds
// the product, as Go does, so that every level gives the same sums.
func (s isa) addWeighted(v, weight reg.VecVirtual, totals []reg.VecVirtual) {
	half := v.AsY()
	if s.lanes == 8 {
		half = v.AsX()
	}
	for j, total := range totals {
		if j == 1 && s.lanes == 8 {
			VEXTRACTI128(U8(1), v, half)
		} else if j == 1 {
			VEXTRACTI64X4(U8(1), v, half)
		}
		product := s.vector()
		VCVTDQ2PD(half, product)
		VMULPD(weight, product, product)
		VADDPD(product, total, total)
	}
}
