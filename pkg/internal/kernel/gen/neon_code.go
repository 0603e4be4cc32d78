package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A register of arm64 has no number until allocate gives it one.
type register struct {
	vector      bool
	number      int
	first, last int // the lines between which it is live
}

// A form is an instruction without its registers, for whose numbers the text has {0}, {1} and {2}.
type form struct {
	text string
	// code is the encoding of an instruction that Go's assembler lacks. The text is then in Arm's own syntax.
	code uint32
}

// fields are the bits of an encoding at which {0}, {1} and {2} start.
var fields = [...]int{0, 5, 16}

// An access is what a line does to memory.
type access int

const (
	loads access = iota + 1
	stores
)

// A line is an instruction or a label.
type line struct {
	form
	registers     []*register
	written       int // how many of the first registers it changes
	label, target string
	reusable      bool // whether no other line writes its result

	access access
	whole  bool // whether it moves the vector registers[0] at offset from registers[1]
	offset int
}

func (l line) branches() bool { return l.label != "" || l.target != "" }

func (l line) writes(r *register) bool { return slices.Contains(l.registers[:l.written], r) }

// overlaps tells whether l may touch the memory that a whole vector's move does.
func (l line) overlaps(move line) bool {
	if l.whole && l.registers[1] == move.registers[1] {
		return max(l.offset-move.offset, move.offset-l.offset) < neonBytes
	}
	return l.access != 0
}

// spell returns the line as Go's assembler takes it.
func (l line) spell() (opcode, operands string) {
	text, code := l.text, l.code
	for i, r := range l.registers {
		text = strings.ReplaceAll(text, fmt.Sprintf("{%d}", i), strconv.Itoa(r.number))
		code |= uint32(r.number) << fields[i]
	}
	if l.code != 0 {
		return "WORD", fmt.Sprintf("$0x%08x // %s", code, text)
	}
	opcode, operands, _ = strings.Cut(text, " ")
	return opcode, operands
}

// earlierResult returns a register that already holds what l would compute after the lines, or nil.
func earlierResult(lines []line, l line) *register {
	sources := l.registers[1:]
	for _, earlier := range slices.Backward(lines) {
		if earlier.reusable && earlier.form == l.form && slices.Equal(earlier.registers[1:], sources) {
			return earlier.registers[0]
		}
		if earlier.branches() || slices.ContainsFunc(sources, earlier.writes) {
			break
		}
		if earlier.access == stores && l.access == loads {
			break
		}
	}
	return nil
}

// pairMoves joins two loads, or two stores, of neighboring vectors into one instruction.
func pairMoves(lines []line) []line {
	for i := 0; i < len(lines); i++ {
		j := upperNeighbor(lines, i)
		if j < 0 {
			continue
		}
		low, high := lines[i], lines[j]
		pair := line{registers: []*register{low.registers[0], high.registers[0], low.registers[1]}, access: low.access}
		if low.access == loads {
			pair.text, pair.written = fmt.Sprintf("FLDPQ %d(R{2}), (F{0}, F{1})", low.offset), 2
			lines[i] = pair
			lines = slices.Delete(lines, j, j+1)
		} else {
			pair.text = fmt.Sprintf("FSTPQ (F{0}, F{1}), %d(R{2})", low.offset)
			lines[j] = pair
			lines = slices.Delete(lines, i, i+1)
			i--
		}
	}
	return lines
}

// upperNeighbor finds the move of the vector after that of lines[i], or returns −1. A later load
// must be free to rise to the earlier one, and an earlier store to sink to the later.
func upperNeighbor(lines []line, i int) int {
	const (
		reach     = 8    // in lines, as a move that goes further holds a register for longer
		maxOffset = 1008 // that a pair can encode
	)
	low := lines[i]
	if !low.whole || low.offset%neonBytes != 0 || low.offset > maxOffset {
		return -1
	}
	base := low.registers[1]
	following := lines[i+1 : min(i+1+reach, len(lines))]
	at := slices.IndexFunc(following, func(l line) bool {
		return l.whole && l.access == low.access && l.registers[1] == base && l.offset == low.offset+neonBytes
	})
	if at < 0 || following[at].writes(low.registers[0]) {
		return -1
	}
	high := following[at]
	for _, l := range following[:at] {
		blocks := l.writes(low.registers[0]) || l.overlaps(low)
		if low.access == loads {
			blocks = slices.Contains(l.registers, high.registers[0]) || l.access == stores && l.overlaps(high)
		}
		if blocks || l.branches() || l.writes(base) {
			return -1
		}
	}
	return i + 1 + at
}

// liveRanges sets the range of each register, and returns them in the order of their first lines.
// One that enters a loop is live to the end of that loop.
func liveRanges(lines []line) (registers []*register) {
	labels := map[string]int{}
	for i, l := range lines {
		for _, r := range l.registers {
			if !slices.Contains(registers, r) {
				r.first, registers = i, append(registers, r)
			}
			r.last = i
		}
		if l.label != "" {
			labels[l.label] = i
		}
		if top, backward := labels[l.target]; backward {
			for _, r := range registers {
				if r.first < top && r.last > top {
					r.last = i
				}
			}
		}
	}
	return registers
}

// reserved tells whether an integer register is taken: R16 and R17 by the linker, R18 by darwin
// and windows, and those from R27 by Go.
func reserved(number int) bool { return 16 <= number && number <= 18 || number >= 27 }

// allocate numbers the registers by linear scan. Nothing is spilled: a kernel must fit.
func allocate(lines []line) {
	holders := map[bool]*[32]*register{false: {}, true: {}}
	for _, r := range liveRanges(lines) {
		bank := holders[r.vector]
		r.number = -1
		for number, holder := range slices.Backward(bank[:]) {
			if (r.vector || !reserved(number)) && (holder == nil || holder.last < r.first) {
				r.number = number
			}
		}
		if r.number < 0 {
			panic("out of registers at " + lines[r.first].text)
		}
		bank[r.number] = r
	}
}
