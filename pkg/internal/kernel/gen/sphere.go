package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	groups["sphere"] = func(s isa) {
		p := &sphere{isa: s, constants: s.newPool("sphereConstants", true)}
		p.kernel("sphereForces", p.addForces)
		p.kernel("sphereOdds", p.addOdds)
	}
}

const (
	partnerGroup = 4 // taken in lockstep, which hides the long chains of latencies
	partnerBytes = 8
)

// A quad is an operand for each partner of a group.
type quad [partnerGroup]Op

func quadOf(operand func(i int) Op) (q quad) {
	for i := range q {
		q[i] = operand(i)
	}
	return q
}

func all(operand Op) quad { return quadOf(func(int) Op { return operand }) }

func lockstep(emit instruction, operands ...quad) {
	for i := range partnerGroup {
		var ops []Op
		for _, operand := range operands {
			ops = append(ops, operand[i])
		}
		emit(ops...)
	}
}

// sphere is the state of a kernel for one register's worth of the panel.
type sphere struct {
	isa
	constants pool
	labels    int

	sums, panel      Mem
	axes             reg.Register // the number of coordinates
	rows             [partnerGroup]reg.Register
	partner, scratch Mem // those of the group
	halfBeta, hidden reg.VecVirtual
}

// kernel makes two passes over the partners. One would be a chain of latencies too long to overlap.
func (p *sphere) kernel(name string, add func()) {
	p.function(name, `(sums, panel, rows []float32, partners []struct{ Offset uint32; Weight float32 },
		link struct{ HalfBeta, Hidden float32 }, scratch *[2048]float32)`)
	p.axes = p.length("panel")
	p.gp.shiftRight(U8(4), p.axes)
	p.gp.decrement(p.axes)
	p.halfBeta, p.hidden = p.vector(), p.vector()
	p.broadcast(p.loadArgument(p.param("link").Field("HalfBeta"), p.file.XMM()), p.halfBeta)
	p.broadcast(p.loadArgument(p.param("link").Field("Hidden"), p.file.XMM()), p.hidden)
	for part := 0; part < laneBytes; part += p.bytes() {
		p.panel, p.sums = Mem{Base: p.base("panel"), Disp: part}, Mem{Base: p.base("sums"), Disp: part}
		p.eachGroup(p.storeAngles)
		p.eachGroup(add)
	}
	p.finish()
}

func (p *sphere) newLabel() string {
	p.labels++
	return fmt.Sprint("loop", p.labels)
}

func (p *sphere) eachGroup(body func()) {
	p.partner, p.scratch = Mem{Base: p.base("partners")}, Mem{Base: p.argument("scratch")}
	left, again := p.length("partners"), p.newLabel()
	p.label(again)
	first := p.base("rows")
	for i := range p.rows {
		row := p.integer()
		p.gp.loadUint32(p.partner.Offset(i*partnerBytes), row)
		p.gp.address(element(first, row), row)
		p.rows[i] = row
	}
	body()
	p.gp.add(U32(partnerGroup*partnerBytes), p.partner.Base)
	p.gp.add(U32(2*partnerGroup*p.bytes()), p.scratch.Base)
	p.gp.sub(U8(partnerGroup), left)
	p.jumpIf(greater, again)
}

// eachAxis emits body for each coordinate, with its run of a panel and its value in each partner's row.
// It returns the run that follows the last.
func (p *sphere) eachAxis(panel Mem, body func(run Mem, values quad)) Mem {
	axis, run, again := p.counter(), Mem{Base: p.integer(), Disp: panel.Disp}, p.newLabel()
	p.gp.move(panel.Base, run.Base)
	p.label(again)
	body(run, p.perPartner(func(i int) Op { return element(p.rows[i], axis) }))
	p.gp.add(U8(laneBytes), run.Base)
	p.gp.increment(axis)
	p.gp.compare(axis, p.axes)
	p.jumpIf(less, again)
	return run
}

// storeAngles leaves log₂ θ² and d ln θ²/dq in the scratch space.
func (p *sphere) storeAngles() {
	const second, third = 0.072, 0.023
	q := p.loaded(p.float(1e-10))
	p.eachAxis(p.panel, func(run Mem, d quad) {
		own := p.vector()
		p.move(run, own)
		lockstep(p.sub, all(own), d, d)
		lockstep(p.mulAdd, d, d, q)
	})
	angle, slope := p.polynomial(q, third, second, 1), p.polynomial(q, 3*third, 2*second, 1)
	lockstep(p.mul, q, angle, angle)
	lockstep(p.div, angle, slope, slope)
	p.store(slope, p.slopes())

	exponent := p.fresh()
	lockstep(p.shiftRight, all(U8(23)), angle, exponent)
	lockstep(p.toFloat, exponent, exponent)
	lockstep(p.and, p.bits(1<<23-1), angle, angle)
	lockstep(p.or, p.float(1), angle, angle)
	logAngle := p.polynomial(angle, -0.0800043286, 0.635472588, -2.09931853, 4.04953721, -2.50558667-127)
	lockstep(p.add, exponent, logAngle, logAngle)
	p.store(logAngle, p.logAngles())
}

// odds returns e, as Odds computes it.
func (p *sphere) odds() quad {
	const rounder = 3 << 22
	t, biasRun := p.perPartner(func(i int) Op { return element(p.rows[i], p.axes) }), p.integer()
	p.gp.mulConstant(U8(laneBytes), p.axes, biasRun)
	lockstep(p.add, all(p.panel.Idx(biasRun, 1)), t, t)
	lockstep(p.mulSub, p.logAngles(), all(p.halfBeta), t)
	lockstep(p.max, p.float(-60), t, t)
	lockstep(p.min, p.float(30), t, t)
	rounded, whole := p.fresh(), p.fresh()
	lockstep(p.add, p.float(rounder), t, rounded)
	lockstep(p.sub, p.float(rounder), rounded, whole)
	lockstep(p.sub, whole, t, t)
	e := p.polynomial(t, 0.0550902353, 0.242604416, 0.693276073, 0.999928919)
	lockstep(p.shiftLeft, all(U8(23)), rounded, rounded)
	lockstep(p.addInt, rounded, e, e)
	return e
}

// weightedOdds returns Weight·e and 1 + Hidden·e.
func (p *sphere) weightedOdds(e quad) (above, below quad) {
	above, below = p.perPartner(func(i int) Op { return p.partner.Offset(i*partnerBytes + 4) }), p.loaded(p.float(1))
	lockstep(p.mul, e, above, above)
	lockstep(p.mulAdd, e, all(p.hidden), below)
	return above, below
}

func (p *sphere) addForces() {
	e := p.odds()
	r, below := p.weightedOdds(e)
	lockstep(p.mulAdd, e, below, below)
	lockstep(p.div, below, r, r)
	pull := p.fresh()
	lockstep(p.mul, p.slopes(), r, pull)
	run := p.eachAxis(p.sums, func(run Mem, y quad) { p.addProducts(run, y, pull) })
	p.addProducts(run, p.float(1), r)
	p.addProducts(run.Offset(laneBytes), p.logAngles(), r)
}

// addProducts adds Σ a·b to a run. The run comes last, so that groups need not wait for each other.
func (p *sphere) addProducts(run Mem, a, b quad) {
	sum := p.vector()
	p.mul(a[0], b[0], sum)
	for i := 1; i < partnerGroup; i++ {
		p.mulAdd(a[i], b[i], sum)
	}
	p.add(run, sum, sum)
	p.move(sum, run)
}

func (p *sphere) addOdds() {
	sum, below := p.weightedOdds(p.odds())
	runs := quadOf(func(i int) Op { return p.sums.Offset(i * laneBytes) })
	lockstep(p.div, below, sum, sum)
	lockstep(p.add, runs, sum, sum)
	p.store(sum, runs)
	p.gp.add(U32(partnerGroup*laneBytes), p.sums.Base)
}

func (p *sphere) logAngles() quad {
	return quadOf(func(i int) Op { return p.scratch.Offset(i * p.bytes()) })
}

func (p *sphere) slopes() quad {
	return quadOf(func(i int) Op { return p.scratch.Offset((partnerGroup + i) * p.bytes()) })
}

func (p *sphere) fresh() quad { return quadOf(func(int) Op { return p.vector() }) }

func (p *sphere) store(from, to quad) { lockstep(p.move, from, to) }

func (p *sphere) loaded(from quad) quad {
	to := p.fresh()
	lockstep(p.move, from, to)
	return to
}

// perPartner loads one value of each partner into every lane.
func (p *sphere) perPartner(value func(i int) Op) quad {
	to := p.fresh()
	lockstep(p.broadcast, quadOf(value), to)
	return to
}

func (p *sphere) polynomial(x quad, coefficients ...float32) quad {
	sum := p.loaded(p.float(coefficients[0]))
	for _, c := range coefficients[1:] {
		lockstep(p.horner, p.float(c), x, sum)
	}
	return sum
}

// bits is a constant in memory, which takes no register.
func (p *sphere) bits(value uint32) quad { return all(p.constants.operand(value)) }

func (p *sphere) float(value float32) quad { return p.bits(math.Float32bits(value)) }
