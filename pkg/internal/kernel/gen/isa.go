package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An isa is an instruction set: its measures, and how it spells the vocabulary of the kernels.
//
// As in Go's assembly, the destination comes last, so sub(b, a, to) is to = a − b. The first
// operand may be in memory. A register must be written before it is read, in the order of the text.
type isa struct {
	name           string
	lanes          int  // float32 values a register
	registers      int  // that hold vectors
	chains         int  // panels to sum side by side, to hide the latency of an addition
	compared       int  // values that findHits takes at once
	cheapBroadcast bool // whether a broadcast from memory costs no more than a load

	file   *build.Context // takes the signatures and the tables
	vector func() reg.VecVirtual
	gp     integerWords
	vectorWords
	backEnd
}

type instruction = func(...Op)

// vectorWords work lane by lane, on float32 values unless their names say otherwise.
type vectorWords struct {
	move, copy instruction       // to or from memory; between registers
	moveOne    instruction       // the first lane; a load clears the others
	fromGP     func(from, to Op) // sets the first lane to an integer's low half
	clear      func(v Op)

	broadcast, broadcastInt, broadcast64 instruction // from memory or a first lane

	add, sub, mul, div, min, max, sqrt instruction
	mulAdd, mulAdd64, mulAddOne        instruction // (a, b, sum): sum += a·b
	mulSub                             instruction // (a, b, sum): sum −= a·b
	horner                             instruction // (c, x, sum): sum = c + x·sum, for a sum set since the last label
	hornerSub                          instruction // likewise sum = c − x·sum

	and, or, shiftLeft, shiftRight           instruction
	addInt, subInt, minUint, maxInt, toFloat instruction
}

// integerWords work on the general-purpose registers, in 64 bits.
type integerWords struct {
	move, loadInt32, loadUint32, set32 func(from, to Op)
	address                            func(of, to Op)
	add, sub                           func(by, to Op)
	mul, shiftLeft, shiftRight         instruction // (by, to)
	mulConstant                        func(by, from, to Op)
	clear, increment, decrement        func(r Op)
	compare                            func(a, b Op)
}

// A condition is how a stood to b in the compare just before it, or the result of gp.sub or gp.decrement to 0.
type condition int

const (
	always condition = iota
	less
	atMost
	equal
	atLeast
	greater
	nonzero
	below      // of addresses
	floatAbove // after compareOne
)

// A mask marks some lanes, in a register of the back end's choice.
type mask = reg.Register

// A packer stores the marked lanes of each vector at its address, and returns their number.
// It may write a whole vector there.
type packer func(marked mask, vectors []reg.VecVirtual, to ...Mem) reg.Register

// A backEnd has the rest of the vocabulary: control, and steps for which each instruction set has its own method.
type backEnd interface {
	loadArgument(argument gotypes.Component, to reg.Register) reg.Register
	storeResult(from reg.Register)
	label(name string)
	jumpIf(c condition, label string)
	jumpIfNil(pointer reg.Register, label string)
	moveIf(c condition, from, to reg.Register)
	// prefetch asks for a line in the first or second cache.
	prefetch(cache int, line Mem)
	// leaveVectors precedes ret in a function that has used vectors.
	leaveVectors()
	ret()

	// multiplyAdd emits sums[j] += value · vectors[j].
	multiplyAdd(value Mem, vectors, sums []reg.VecVirtual)
	// addWeighted adds a vector of counts, times weight, to two of float64. It rounds
	// the product, as Go does, so that every level gives the same sums.
	addWeighted(counts, weight reg.VecVirtual, totals []reg.VecVirtual)
	// sumLanes adds up a vector, which it overwrites, and returns the register whose first lane has the sum.
	sumLanes(v reg.VecVirtual) reg.Register
	// sumSix adds up each of six vectors, which it overwrites, into the first of eight lanes.
	sumSix(v []reg.VecVirtual) []reg.Register
	// atMostEight is the instruction set with registers of no more than eight lanes.
	atMostEight() isa
	// transpose hands each column of a square of up to eight rows to use.
	transpose(rows []reg.VecVirtual, use func(i int, column reg.VecVirtual))
	// copyWhereAbove sets to = from in the lanes where x exceeds bar. It overwrites x.
	copyWhereAbove(bar, x, from, to reg.VecVirtual)

	// findHits marks in hits those values at x that are greater than bar, or atLeast bar.
	findHits(c condition, bar reg.VecVirtual, x Mem, hits reg.GPVirtual)
	jumpIfHits(hits reg.GPVirtual, label string)
	// countHits and firstHit replace hits with their number, and with the index of the first.
	countHits(hits reg.GPVirtual)
	firstHit(hits reg.GPVirtual)
	// compareOne compares the first lane of x to that of bar, and countIfAtLeast may follow it.
	compareOne(bar, x reg.Register)
	countIfAtLeast(count reg.Register)

	// above marks the lanes in which the integer x exceeds bar, and intersect unmarks those of to that with lacks.
	above(x, bar reg.Register) mask
	intersect(with, to mask)
	// loadFirst loads count lanes, which are also the marked ones, and reads no further.
	loadFirst(from Mem, count reg.Register, marked mask, to reg.VecVirtual)
	// declareTables must precede the functions that use newPacker or newBitCounter.
	declareTables()
	newPacker() packer
	// newBitCounter returns a function that replaces each lane with the number of its bits.
	newBitCounter() func(v reg.VecVirtual)
}
