package main

import (
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const neonLanes, neonBytes = 4, 16

// neon is the back end for arm64. It collects a function's lines, and ret hands them to the file.
type neon struct {
	isa            isa
	orders, shares Mem // the tables of a packer

	prologue, lines []line
	registers       map[reg.ID]*register
}

func newNEON(c *build.Context) isa {
	n := &neon{registers: map[reg.ID]*register{}}
	n.isa = isa{
		name: "NEON", lanes: neonLanes, registers: 32, chains: 2, compared: 4 * neonLanes,
		file: c, vector: c.XMM, gp: n.integerWords(), vectorWords: n.vectorWords(), backEnd: n,
	}
	return n.isa
}

// native is the form of an instruction on three vectors that Go's assembler has.
func native(mnemonic, shape string) form {
	return text("%s V{2}.%[2]s, V{1}.%[2]s, V{0}.%[2]s", mnemonic, shape)
}

// encoded is the form of one that it lacks.
func encoded(mnemonic, shape string, code uint32) form {
	return form{mnemonic + " v{0}." + shape + ", v{1}." + shape + ", v{2}." + shape, code}
}

var (
	copyVector = text("VMOV V{1}.B16, V{0}.B16")
	fmla, fmls = native("VFMLA", "S4"), native("VFMLS", "S4")
	fcmgt      = encoded("fcmgt", "4s", 0x6ea0e400)
)

func variadic(word func(from, to Op)) instruction { return func(ops ...Op) { word(ops[0], ops[1]) } }

func (n *neon) vectorWords() vectorWords {
	move := variadic(n.mover("FMOVQ", copyVector))
	return vectorWords{
		move:    move,
		copy:    move,
		moveOne: variadic(n.mover("FMOVS", text("FMOVS F{1}, F{0}"))),
		fromGP:  func(from, to Op) { n.emit(text("FMOVS R{1}, F{0}"), n.register(to), n.register(from)) },
		clear:   func(v Op) { n.emit(form{"movi v{0}.2d, #0", 0x6f00e400}, n.register(v)) },

		broadcast:    n.broadcaster("S4"),
		broadcastInt: n.broadcaster("S4"),
		broadcast64:  n.broadcaster("D2"),

		add:      n.word(encoded("fadd", "4s", 0x4e20d400)),
		sub:      n.word(encoded("fsub", "4s", 0x4ea0d400)),
		mul:      n.word(encoded("fmul", "4s", 0x6e20dc00)),
		div:      n.word(encoded("fdiv", "4s", 0x6e20fc00)),
		min:      n.word(encoded("fmin", "4s", 0x4ea0f400)),
		max:      n.word(encoded("fmax", "4s", 0x4e20f400)),
		sqrt:     n.word(form{"fsqrt v{0}.4s, v{1}.4s", 0x6ea1f800}),
		mulAdd:   n.word(fmla),
		mulAdd64: n.word(native("VFMLA", "D2")),
		mulAddOne: func(ops ...Op) {
			a, b, sum := n.source("FMOVS", ops[0]), n.register(ops[1]), n.register(ops[2])
			n.emit(text("FMADDS F{2}, F{0}, F{1}, F{0}"), sum, a, b)
		},
		mulSub:    n.word(fmls),
		horner:    n.hornerStep(fmla),
		hornerSub: n.hornerStep(fmls),

		and:        n.word(native("VAND", "B16")),
		or:         n.word(native("VORR", "B16")),
		shiftLeft:  n.shifter("VSHL"),
		shiftRight: n.shifter("VUSHR"),
		addInt:     n.word(native("VADD", "S4")),
		subInt:     n.word(native("VSUB", "S4")),
		minUint:    n.word(native("VUMIN", "S4")),
		maxInt:     n.word(encoded("smax", "4s", 0x4ea06400)),
		toFloat:    n.word(form{"scvtf v{0}.4s, v{1}.4s", 0x4e21d800}),
	}
}

// word returns the instruction that fills a form with vectors. The form has the destination first.
func (n *neon) word(f form) instruction {
	return func(ops ...Op) {
		var registers []*register
		for _, op := range slices.Backward(ops) {
			registers = append(registers, n.source("FMOVQ", op))
		}
		n.emit(f, registers...)
	}
}

func (n *neon) shifter(mnemonic string) instruction {
	return func(ops ...Op) { n.word(text("%s $%d, V{1}.S4, V{0}.S4", mnemonic, ops[0]))(ops[1:]...) }
}

func (n *neon) broadcaster(shape string) instruction {
	return func(ops ...Op) {
		from, inMemory := ops[0].(Mem)
		if !inMemory {
			n.word(text("VDUP V{1}.%c[0], V{0}.%s", shape[0], shape))(ops...)
			return
		}
		registers := []*register{n.register(ops[1]), n.pointer(from)}
		load := line{form: text("VLD1R (R{1}), [V{0}.%s]", shape), registers: registers, written: 1, access: loads}
		n.lines = append(n.lines, load)
	}
}

// hornerStep works in a copy of the coefficient, as NEON overwrites the addend. The copy takes over the sum's name.
func (n *neon) hornerStep(f form) instruction {
	return func(ops ...Op) {
		result := n.isa.vector()
		n.isa.move(ops[0], result)
		n.word(f)(ops[1], ops[2], result)
		n.registers[ops[2].(reg.Register).ID()] = n.register(result)
	}
}

func (n *neon) integerWords() integerWords {
	arithmetic := func(mnemonic string) func(by, to Op) {
		return func(by, to Op) {
			if _, ok := by.(Constant); ok {
				n.emit(text("%s $%d, R{0}", mnemonic, by), n.register(to))
			} else {
				n.emit(text("%s R{1}, R{0}", mnemonic), n.register(to), n.source("MOVD", by))
			}
		}
	}
	set := func(value, to Op) { n.emit(text("MOVD $%d, R{0}", value), n.register(to)) }
	return integerWords{
		move:       n.mover("MOVD", text("MOVD R{1}, R{0}")),
		loadInt32:  func(from, to Op) { n.load("MOVW", from.(Mem), n.register(to)) },
		loadUint32: func(from, to Op) { n.load("MOVWU", from.(Mem), n.register(to)) },
		set32:      set,
		address:    n.address,

		add: arithmetic("ADD"), sub: arithmetic("SUBS"), mul: variadic(arithmetic("MUL")),
		shiftLeft: variadic(arithmetic("LSL")), shiftRight: variadic(arithmetic("LSR")),
		mulConstant: func(by, from, to Op) {
			factor := n.once(line{form: text("MOVD $%d, R{0}", by), registers: []*register{{}}})
			n.emit(text("MUL R{2}, R{1}, R{0}"), n.register(to), n.register(from), factor)
		},
		clear:     func(r Op) { set(U8(0), r) },
		increment: func(r Op) { arithmetic("ADD")(U8(1), r) },
		decrement: func(r Op) { arithmetic("SUBS")(U8(1), r) },
		compare: func(a, b Op) {
			if _, ok := b.(Constant); ok {
				n.emitReader(text("CMP $%d, R{0}", b), n.register(a))
			} else {
				n.emitReader(text("CMP R{1}, R{0}"), n.register(a), n.register(b))
			}
		},
	}
}

func (n *neon) address(of, to Op) {
	m := of.(Mem)
	if m.Index != nil && m.Disp == 0 {
		n.emit(text("ADD %s, R{1}, R{0}", scaledIndex(m)), n.register(to), n.register(m.Base), n.register(m.Index))
		return
	}
	base, offset := n.baseAndOffset(m)
	n.emit(text("ADD $%d, R{1}, R{0}", offset), n.register(to), base)
}

// moveFor is the mnemonic that moves an argument or result of a register's kind.
func moveFor(r reg.Register) string {
	switch {
	case r.Kind() == reg.KindVector:
		return "FMOVS"
	case r.Size() == 4:
		return "MOVW"
	}
	return "MOVD"
}

func (n *neon) loadArgument(argument gotypes.Component, to reg.Register) reg.Register {
	n.load(moveFor(to), onStack(argument), n.register(to))
	return to
}

func (n *neon) storeResult(from reg.Register) {
	n.mover(moveFor(from), form{})(from, onStack(n.isa.file.ReturnIndex(0)))
}

var neonConditions = map[condition]string{
	always: "", less: "LT", atMost: "LE", equal: "EQ", atLeast: "GE", greater: "GT",
	nonzero: "NE", below: "LO", floatAbove: "GT",
}

func (n *neon) label(name string) { n.lines = append(n.lines, line{label: name}) }

// branch adds a jump, whose text lacks only the label.
func (n *neon) branch(start, label string, registers ...*register) {
	n.lines = append(n.lines, line{form: text("%s %s", start, label), registers: registers, target: label})
}

func (n *neon) jumpIf(c condition, label string) { n.branch("B"+neonConditions[c], label) }

func (n *neon) jumpIfNil(pointer reg.Register, label string) {
	n.branch("CBZ R{0},", label, n.register(pointer))
}

func (n *neon) moveIf(c condition, from, to reg.Register) {
	n.emit(text("CSEL %s, R{1}, R{0}, R{0}", neonConditions[c]), n.register(to), n.register(from))
}

func (n *neon) prefetch(cache int, m Mem) {
	base, offset := n.baseAndOffset(m)
	if offset < 0 || offset%8 != 0 { // PRFM counts its offset in words
		base, offset = n.pointer(m), 0
	}
	n.emitReader(text("PRFM %d(R{0}), PLDL%dKEEP", offset, cache), base)
}

func (n *neon) leaveVectors() {}

func (n *neon) ret() {
	lines := pairMoves(slices.Concat(n.prologue, n.lines))
	allocate(lines)
	for _, l := range lines {
		if l.label != "" {
			n.isa.file.Label(l.label)
			continue
		}
		opcode, operands := l.spell()
		n.isa.file.Instruction(&ir.Instruction{Opcode: opcode, Operands: []Op{LabelRef(operands)}}) // printed as it is
	}
	n.isa.file.Instruction(&ir.Instruction{Opcode: "RET"})
	n.prologue, n.lines = nil, nil
	clear(n.registers)
}
