package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// avx is the back end for AVX2, with 8 lanes, and AVX-512, with 16.
type avx struct {
	*build.Context
	isa             isa
	orders, nibbles Mem // AVX2's tables
}

func newAVX(c *build.Context, lanes int) isa {
	x := &avx{Context: c}
	x.isa = isa{
		name: "AVX2", lanes: lanes, registers: 16, chains: 4, compared: lanes, cheapBroadcast: true,
		file: c, vector: c.YMM, gp: x.integerWords(), vectorWords: x.vectorWords(), backEnd: x,
	}
	if x.is512() {
		x.isa.name, x.isa.registers, x.isa.vector = "AVX512", 32, c.ZMM
	}
	return x.isa
}

func (x *avx) is512() bool { return x.isa.lanes == 16 }

func (x *avx) vectorWords() vectorWords {
	return vectorWords{
		move: x.VMOVUPS, copy: x.VMOVAPS, moveOne: x.VMOVSS, fromGP: x.VMOVD,
		clear:     func(v Op) { x.VXORPS(v, v, v) },
		broadcast: x.VBROADCASTSS, broadcastInt: x.VPBROADCASTD, broadcast64: x.VBROADCASTSD,

		add: x.VADDPS, sub: x.VSUBPS, mul: x.VMULPS, div: x.VDIVPS, min: x.VMINPS, max: x.VMAXPS, sqrt: x.VSQRTPS,
		mulAdd: x.VFMADD231PS, mulAdd64: x.VFMADD231PD, mulAddOne: x.VFMADD231SS, mulSub: x.VFNMADD231PS,
		horner: x.VFMADD213PS, hornerSub: x.VFNMADD213PS,

		and: x.VANDPS, or: x.VORPS, shiftLeft: x.VPSLLD, shiftRight: x.VPSRLD,
		addInt: x.VPADDD, subInt: x.VPSUBD, minUint: x.VPMINUD, maxInt: x.VPMAXSD, toFloat: x.VCVTDQ2PS,
	}
}

func (x *avx) integerWords() integerWords {
	return integerWords{
		move: x.MOVQ, loadInt32: x.MOVLQSX, set32: x.MOVL, address: x.LEAQ,
		loadUint32: func(from, to Op) { x.MOVL(from, to.(reg.GP).As32()) },

		add: x.ADDQ, sub: x.SUBQ, mul: x.IMULQ, shiftLeft: x.SHLQ, shiftRight: x.SHRQ,
		mulConstant: x.IMUL3Q, increment: x.INCQ, compare: x.CMPQ,
		clear: func(r Op) { x.XORQ(r, r) },
		decrement: func(r Op) {
			if IsR32(r) {
				x.DECL(r)
			} else {
				x.DECQ(r)
			}
		},
	}
}

func (x *avx) loadArgument(argument gotypes.Component, to reg.Register) reg.Register {
	return x.Load(argument, to)
}

func (x *avx) storeResult(from reg.Register) { x.Store(from, x.ReturnIndex(0)) }
func (x *avx) label(name string)             { x.Label(name) }
func (x *avx) leaveVectors()                 { x.VZEROUPPER() }
func (x *avx) ret()                          { x.RET() }

func (x *avx) jumpIf(c condition, label string) {
	jumps := map[condition]func(Op){
		always: x.JMP, less: x.JL, atMost: x.JLE, equal: x.JE, atLeast: x.JGE, greater: x.JG,
		nonzero: x.JNZ, below: x.JB, floatAbove: x.JA,
	}
	jumps[c](LabelRef(label))
}

func (x *avx) jumpIfNil(pointer reg.Register, label string) {
	x.TESTQ(pointer, pointer)
	x.JZ(LabelRef(label))
}

func (x *avx) moveIf(c condition, from, to reg.Register) {
	moves := map[condition]func(from, to Op){less: x.CMOVQLT, atLeast: x.CMOVQGE, greater: x.CMOVQGT}
	moves[c](from, to)
}

func (x *avx) prefetch(cache int, line Mem) {
	if cache == 1 {
		x.PREFETCHT0(line)
	} else {
		x.PREFETCHT1(line)
	}
}
