package main

import (
	"fmt"
	"math/bits"
	"slices"

	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// This file turns avo's operands into those of arm64, where only loads and stores
// reach memory, and an address has an index or an offset but not both.

// register returns the register that stands for one of avo's, whatever part of it that names.
func (n *neon) register(op Op) *register {
	r := op.(reg.Register)
	if n.registers[r.ID()] == nil {
		n.registers[r.ID()] = &register{vector: r.Kind() == reg.KindVector}
	}
	return n.registers[r.ID()]
}

// emit adds an instruction that writes its first register.
func (n *neon) emit(f form, registers ...*register) {
	n.lines = append(n.lines, line{form: f, registers: registers, written: 1})
}

// emitReader adds an instruction that writes no register.
func (n *neon) emitReader(f form, registers ...*register) {
	n.lines = append(n.lines, line{form: f, registers: registers})
}

func text(format string, args ...any) form { return form{text: fmt.Sprintf(format, args...)} }

// once adds a line that computes a temporary value, unless an earlier line has, and returns the value.
func (n *neon) once(l line) *register {
	if r := earlierResult(n.lines, l); r != nil {
		return r
	}
	l.written, l.reusable = 1, true
	n.lines = append(n.lines, l)
	return l.registers[0]
}

// fixed returns a register that is set to an address when the function starts.
func (n *neon) fixed(f form) *register {
	at := slices.IndexFunc(n.prologue, func(l line) bool { return l.form == f })
	if at < 0 {
		at = len(n.prologue)
		n.prologue = append(n.prologue, line{form: f, registers: []*register{{}}, written: 1})
	}
	return n.prologue[at].registers[0]
}

func shiftOf(m Mem) int { return bits.TrailingZeros8(m.Scale) }

// scaledIndex is the text of m's index in register {2}.
func scaledIndex(m Mem) string {
	if m.Scale == 1 {
		return "R{2}"
	}
	return fmt.Sprint("R{2}<<", shiftOf(m))
}

// baseAndOffset reduces an address to those two.
func (n *neon) baseAndOffset(m Mem) (*register, int) {
	switch {
	case m.Base == reg.StaticBase:
		return n.fixed(text("MOVD $%s(SB), R{0}", m.Symbol)), m.Disp
	case m.Base == reg.FramePointer:
		return n.fixed(text("MOVD $%s, R{0}", m.Asm())), 0
	case m.Base == reg.StackPointer:
		return n.fixed(text("ADD $8, RSP, R{0}")), m.Disp // the link register is saved below the locals
	case m.Index != nil:
		registers := []*register{{}, n.register(m.Base), n.register(m.Index)}
		return n.once(line{form: text("ADD %s, R{1}, R{0}", scaledIndex(m)), registers: registers}), m.Disp
	}
	return n.register(m.Base), m.Disp
}

// pointer reduces an address to one register.
func (n *neon) pointer(m Mem) *register {
	base, offset := n.baseAndOffset(m)
	if offset == 0 {
		return base
	}
	return n.once(line{form: text("ADD $%d, R{1}, R{0}", offset), registers: []*register{{}, base}})
}

// moveSizes has the bytes that each of Go's mnemonics moves.
var moveSizes = map[string]int{"MOVW": 4, "MOVWU": 4, "MOVD": 8, "FMOVS": 4, "FMOVQ": neonBytes}

// transfer returns the line that loads or stores r.
func (n *neon) transfer(a access, mnemonic string, m Mem, r *register) line {
	l, size := line{access: a, registers: []*register{r}}, moveSizes[mnemonic]
	var place string
	switch {
	case m.Base == reg.FramePointer:
		place = m.Asm()
	case m.Index != nil && m.Disp == 0 && size < neonBytes && (m.Scale == 1 || int(m.Scale) == size):
		place = "(R{1})(" + scaledIndex(m) + ")"
		l.registers = append(l.registers, n.register(m.Base), n.register(m.Index))
	default:
		base, offset := n.baseAndOffset(m)
		place = fmt.Sprintf("%d(R{1})", offset)
		l.registers, l.whole, l.offset = append(l.registers, base), size == neonBytes, offset
	}
	name := "R{0}"
	if r.vector {
		name = "F{0}"
	}
	if a == loads {
		l.form, l.written = text("%s %s, %s", mnemonic, place, name), 1
	} else {
		l.form = text("%s %s, %s", mnemonic, name, place)
	}
	return l
}

func (n *neon) load(mnemonic string, from Mem, to *register) {
	l := n.transfer(loads, mnemonic, from, to)
	n.lines = append(n.lines, l)
}

// mover returns the word that loads or stores by the mnemonic, and copies between registers by the form.
func (n *neon) mover(mnemonic string, copying form) func(from, to Op) {
	return func(from, to Op) {
		if m, ok := from.(Mem); ok {
			n.load(mnemonic, m, n.register(to))
		} else if m, ok := to.(Mem); ok {
			l := n.transfer(stores, mnemonic, m, n.register(from))
			n.lines = append(n.lines, l)
		} else {
			n.emit(copying, n.register(to), n.register(from))
		}
	}
}

// source returns a register with the operand's value, which the mnemonic loads if it is in memory.
func (n *neon) source(mnemonic string, op Op) *register {
	if m, ok := op.(Mem); ok {
		return n.once(n.transfer(loads, mnemonic, m, &register{vector: mnemonic[0] == 'F'}))
	}
	return n.register(op)
}
