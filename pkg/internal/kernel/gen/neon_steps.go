package main

import (
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var (
	faddp     = encoded("faddp", "4s", 0x6e20d400) // the sums of neighbors in {1}, then in {2}
	countBits = text("VCNT V{1}.B16, V{0}.B16")    // of each byte
)

// apply fills a form with a new vector and the sources, and returns that vector.
func (n *neon) apply(f form, sources ...Op) reg.VecVirtual {
	result := n.isa.vector()
	registers := []*register{n.register(result)}
	for _, op := range sources {
		registers = append(registers, n.source("FMOVQ", op))
	}
	n.emit(f, registers...)
	return result
}

func (n *neon) multiplyAdd(value Mem, vectors, sums []reg.VecVirtual) {
	factor := n.source("FMOVS", value)
	for j, v := range vectors {
		n.emit(form{"fmla v{0}.4s, v{1}.4s, v{2}.s[0]", 0x4f801000}, n.register(sums[j]), n.register(v), factor)
	}
}

func (n *neon) addWeighted(counts, weight reg.VecVirtual, totals []reg.VecVirtual) {
	for j, widen := range []form{text("VUXTL V{1}.S2, V{0}.D2"), text("VUXTL2 V{1}.S4, V{0}.D2")} {
		half := n.apply(form{"scvtf v{0}.2d, v{1}.2d", 0x4e61d800}, n.apply(widen, counts))
		product := n.apply(encoded("fmul", "2d", 0x6e60dc00), half, weight)
		n.word(encoded("fadd", "2d", 0x4e60d400))(product, totals[j], totals[j])
	}
}

func (n *neon) sumLanes(v reg.VecVirtual) reg.Register {
	halves := n.apply(faddp, v, v)
	return n.apply(faddp, halves, halves)
}

func (n *neon) sumSix(v []reg.VecVirtual) []reg.Register {
	first, second, third := n.apply(faddp, v[0], v[1]), n.apply(faddp, v[2], v[3]), n.apply(faddp, v[4], v[5])
	return []reg.Register{n.apply(faddp, first, second), n.apply(faddp, third, third)}
}

func (n *neon) atMostEight() isa { return n.isa }

// transpose swaps values, then pairs.
func (n *neon) transpose(rows []reg.VecVirtual, use func(i int, column reg.VecVirtual)) {
	zips := []string{"VZIP1", "VZIP2"}
	for i, zip := range zips {
		upper, lower := n.apply(native(zip, "S4"), rows[0], rows[1]), n.apply(native(zip, "S4"), rows[2], rows[3])
		for j, zip := range zips {
			use(2*i+j, n.apply(native(zip, "D2"), upper, lower))
		}
	}
}

func (n *neon) copyWhereAbove(bar, x, from, to reg.VecVirtual) {
	n.word(native("VBIT", "B16"))(n.apply(fcmgt, x, bar), from, to)
}

// findHits narrows the marks of four vectors until each value has four bits of hits.
func (n *neon) findHits(c condition, bar reg.VecVirtual, x Mem, hits reg.GPVirtual) {
	compare := map[condition]form{greater: fcmgt, atLeast: encoded("fcmge", "4s", 0x6e20e400)}[c]
	var marks [4]Op
	for j := range marks {
		marks[j] = n.apply(compare, x.Offset(j*neonBytes), bar)
	}
	narrow := native("VUZP1", "H8")
	bytes := n.apply(native("VUZP1", "B16"), n.apply(narrow, marks[0], marks[1]), n.apply(narrow, marks[2], marks[3]))
	nibbles := n.apply(form{"shrn v{0}.8b, v{1}.8h, #4", 0x0f0c8400}, bytes)
	n.emit(text("FMOVD F{1}, R{0}"), n.register(hits), n.register(nibbles))
}

func (n *neon) jumpIfHits(hits reg.GPVirtual, label string) {
	n.branch("CBNZ R{0},", label, n.register(hits))
}

func (n *neon) countHits(hits reg.GPVirtual) {
	total := n.apply(text("VUADDLV V{1}.B8, V{0}"), n.apply(countBits, n.apply(text("FMOVD R{1}, F{0}"), hits)))
	n.emit(text("FMOVD F{1}, R{0}"), n.register(hits), n.register(total))
	n.isa.gp.shiftRight(U8(2), hits)
}

func (n *neon) firstHit(hits reg.GPVirtual) {
	n.emit(text("RBIT R{0}, R{0}"), n.register(hits))
	n.emit(text("CLZ R{0}, R{0}"), n.register(hits))
	n.isa.gp.shiftRight(U8(2), hits)
}

func (n *neon) compareOne(bar, x reg.Register) {
	n.emitReader(text("FCMPS F{1}, F{0}"), n.register(x), n.register(bar))
}

func (n *neon) countIfAtLeast(count reg.Register) {
	n.emit(text("CINC GE, R{0}, R{0}"), n.register(count))
}

func (n *neon) above(x, bar reg.Register) mask {
	return n.apply(encoded("cmgt", "4s", 0x4ea03400), x, bar)
}

func (n *neon) intersect(with, to mask) { n.isa.and(with, to, to) }

// loadFirst goes lane by lane if the vector is not whole, as NEON has no masked load. A function may use it once.
func (n *neon) loadFirst(from Mem, count reg.Register, _ mask, to reg.VecVirtual) {
	n.isa.gp.compare(count, U8(neonLanes))
	n.jumpIf(equal, "whole")
	for lane := range neonLanes - 1 {
		n.isa.gp.compare(count, U8(lane))
		n.jumpIf(equal, "loaded")
		value := n.source("MOVWU", from.Offset(4*lane))
		n.emit(text("VMOV R{1}, V{0}.S[%d]", lane), n.register(to), value)
	}
	n.jumpIf(always, "loaded")
	n.label("whole")
	n.isa.move(from, to)
	n.label("loaded")
}

// declareTables lists, for each set of marked lanes, their bytes in order.
func (n *neon) declareTables() {
	n.orders = n.isa.table("orders", neonLanes<<neonLanes, func(i int) Constant {
		lane := uint8(packingOrder(i/neonLanes) >> (8 * (i % neonLanes)))
		return U32(0x03020100 + 0x04040404*uint32(lane))
	})
	n.shares = n.isa.table("shares", neonLanes, func(lane int) Constant { return U32(1<<8 | neonBytes<<lane) })
}

// newPacker adds up the shares of the marked lanes. The low byte of the sum is the offset of their
// order in the table, and the next is their number.
func (n *neon) newPacker() packer {
	shares, lookup := n.isa.vector(), n.isa.integer()
	n.isa.move(n.shares, shares)
	n.address(n.orders, lookup)
	return func(marked mask, vectors []reg.VecVirtual, to ...Mem) reg.Register {
		sum := n.apply(text("VADDV V{1}.S4, V{0}"), n.apply(native("VAND", "B16"), marked, shares))
		offset, count, order := n.isa.integer(), n.isa.integer(), n.isa.vector()
		n.emit(text("VMOV V{1}.B[0], R{0}"), n.register(offset), n.register(sum))
		n.emit(text("VMOV V{1}.B[1], R{0}"), n.register(count), n.register(sum))
		n.isa.move(Mem{Base: lookup, Index: offset, Scale: 1}, order)
		for i, v := range vectors {
			n.isa.move(n.apply(text("VTBL V{2}.B16, [V{1}.B16], V{0}.B16"), v, order), to[i])
		}
		return count
	}
}

func (n *neon) newBitCounter() func(v reg.VecVirtual) {
	return func(v reg.VecVirtual) {
		n.word(countBits)(v, v)
		n.word(form{"uaddlp v{0}.8h, v{1}.16b", 0x6e202800})(v, v)
		n.word(form{"uaddlp v{0}.4s, v{1}.8h", 0x6e602800})(v, v)
	}
}
