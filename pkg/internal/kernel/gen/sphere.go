package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	groups["sphere"] = func(s isa) {
		p := &sphere{isa: s, table: GLOBL("sphereConstants"+s.name, attr.RODATA|attr.NOPTR), offsets: map[uint32]int{}}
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

func lockstep(instruction func(...Op), operands ...quad) {
	for i := range partnerGroup {
		var ops []Op
		for _, operand := range operands {
			ops = append(ops, operand[i])
		}
		instruction(ops...)
	}
}

// sphere is the state of a kernel for one register's worth of the panel.
type sphere struct {
	isa
	table   Mem            // of constants, each as wide as a register
	offsets map[uint32]int // of each there
	labels  int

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
	p.axes = length("panel")
	SHRQ(U8(4), p.axes)
	DECQ(p.axes)
	p.halfBeta, p.hidden = p.vector(), p.vector()
	VBROADCASTSS(Load(Param("link").Field("HalfBeta"), XMM()), p.halfBeta)
	VBROADCASTSS(Load(Param("link").Field("Hidden"), XMM()), p.hidden)
	for part := 0; part < laneBytes; part += p.bytes() {
		p.panel, p.sums = Mem{Base: base("panel"), Disp: part}, Mem{Base: base("sums"), Disp: part}
		p.eachGroup(p.storeAngles)
		p.eachGroup(add)
	}
	finish()
}

func (p *sphere) label() string {
	p.labels++
	return fmt.Sprint("loop", p.labels)
}

func (p *sphere) eachGroup(body func()) {
	p.partner, p.scratch = Mem{Base: base("partners")}, Mem{Base: Load(Param("scratch"), GP64())}
	left, again := length("partners"), p.label()
	Label(again)
	first := base("rows")
	for i := range p.rows {
		row := GP64()
		MOVL(p.partner.Offset(i*partnerBytes), row.As32())
		LEAQ(element(first, row), row)
		p.rows[i] = row
	}
	body()
	ADDQ(U32(partnerGroup*partnerBytes), p.partner.Base)
	ADDQ(U32(2*partnerGroup*p.bytes()), p.scratch.Base)
	SUBQ(U8(partnerGroup), left)
	JG(LabelRef(again))
}

// eachAxis emits body for each coordinate, with its run of a panel and its value in each partner's row.
// It returns the run that follows the last.
func (p *sphere) eachAxis(panel Mem, body func(run Mem, values quad)) Mem {
	axis, run, again := counter(), Mem{Base: GP64(), Disp: panel.Disp}, p.label()
	MOVQ(panel.Base, run.Base)
	Label(again)
	body(run, p.spread(func(i int) Op { return element(p.rows[i], axis) }))
	ADDQ(U8(laneBytes), run.Base)
	INCQ(axis)
	CMPQ(axis, p.axes)
	JL(LabelRef(again))
	return run
}

// storeAngles leaves log₂ θ² and d ln θ²/dq in the scratch space.
func (p *sphere) storeAngles() {
	const second, third = 0.072, 0.023
	q := p.loaded(p.float(1e-10))
	p.eachAxis(p.panel, func(run Mem, d quad) {
		own := p.vector()
		VMOVUPS(run, own)
		lockstep(VSUBPS, all(own), d, d)
		lockstep(VFMADD231PS, d, d, q)
	})
	angle, slope := p.polynomial(q, third, second, 1), p.polynomial(q, 3*third, 2*second, 1)
	lockstep(VMULPS, q, angle, angle)
	lockstep(VDIVPS, angle, slope, slope)
	p.store(slope, p.slopes())

	exponent := p.fresh()
	lockstep(VPSRLD, all(U8(23)), angle, exponent)
	lockstep(VCVTDQ2PS, exponent, exponent)
	lockstep(VANDPS, p.bits(1<<23-1), angle, angle)
	lockstep(VORPS, p.float(1), angle, angle)
	logAngle := p.polynomial(angle, -0.0800043286, 0.635472588, -2.09931853, 4.04953721, -2.50558667-127)
	lockstep(VADDPS, exponent, logAngle, logAngle)
	p.store(logAngle, p.logAngles())
}

// odds returns e, as Odds computes it.
func (p *sphere) odds() quad {
	const rounder = 3 << 22
	t, biasRun := p.spread(func(i int) Op { return element(p.rows[i], p.axes) }), GP64()
	IMUL3Q(U8(laneBytes), p.axes, biasRun)
	lockstep(VADDPS, all(p.panel.Idx(biasRun, 1)), t, t)
	lockstep(VFNMADD231PS, p.logAngles(), all(p.halfBeta), t)
	lockstep(VMAXPS, p.float(-60), t, t)
	lockstep(VMINPS, p.float(30), t, t)
	rounded, whole := p.fresh(), p.fresh()
	lockstep(VADDPS, p.float(rounder), t, rounded)
	lockstep(VSUBPS, p.float(rounder), rounded, whole)
	lockstep(VSUBPS, whole, t, t)
	e := p.polynomial(t, 0.0550902353, 0.242604416, 0.693276073, 0.999928919)
	lockstep(VPSLLD, all(U8(23)), rounded, rounded)
	lockstep(VPADDD, rounded, e, e)
	return e
}

// weightedOdds returns Weight·e and 1 + Hidden·e.
func (p *sphere) weightedOdds(e quad) (above, below quad) {
	above, below = p.spread(func(i int) Op { return p.partner.Offset(i*partnerBytes + 4) }), p.loaded(p.float(1))
	lockstep(VMULPS, e, above, above)
	lockstep(VFMADD231PS, e, all(p.hidden), below)
	return above, below
}

func (p *sphere) addForces() {
	e := p.odds()
	r, below := p.weightedOdds(e)
	lockstep(VFMADD231PS, e, below, below)
	lockstep(VDIVPS, below, r, r)
	pull := p.fresh()
	lockstep(VMULPS, p.slopes(), r, pull)
	run := p.eachAxis(p.sums, func(run Mem, y quad) { p.addProducts(run, y, pull) })
	p.addProducts(run, p.float(1), r)
	p.addProducts(run.Offset(laneBytes), p.logAngles(), r)
}

// addProducts adds Σ a·b to a run. The run comes last, so that groups need not wait for each other.
func (p *sphere) addProducts(run Mem, a, b quad) {
	sum := p.vector()
	VMULPS(a[0], b[0], sum)
	for i := 1; i < partnerGroup; i++ {
		VFMADD231PS(a[i], b[i], sum)
	}
	VADDPS(run, sum, sum)
	VMOVUPS(sum, run)
}

func (p *sphere) addOdds() {
	sum, below := p.weightedOdds(p.odds())
	runs := quadOf(func(i int) Op { return p.sums.Offset(i * laneBytes) })
	lockstep(VDIVPS, below, sum, sum)
	lockstep(VADDPS, runs, sum, sum)
	p.store(sum, runs)
	ADDQ(U32(partnerGroup*laneBytes), p.sums.Base)
}

func (p *sphere) logAngles() quad {
	return quadOf(func(i int) Op { return p.scratch.Offset(i * p.bytes()) })
}

func (p *sphere) slopes() quad {
	return quadOf(func(i int) Op { return p.scratch.Offset((partnerGroup + i) * p.bytes()) })
}

func (p *sphere) fresh() quad { return quadOf(func(int) Op { return p.vector() }) }

func (p *sphere) store(from, to quad) { lockstep(VMOVUPS, from, to) }

func (p *sphere) loaded(from quad) quad {
	to := p.fresh()
	lockstep(VMOVUPS, from, to)
	return to
}

// spread loads one value of each partner into every lane.
func (p *sphere) spread(value func(i int) Op) quad {
	to := p.fresh()
	lockstep(VBROADCASTSS, quadOf(value), to)
	return to
}

func (p *sphere) polynomial(x quad, coefficients ...float32) quad {
	sum := p.loaded(p.float(coefficients[0]))
	for _, c := range coefficients[1:] {
		lockstep(VFMADD213PS, p.float(c), x, sum)
	}
	return sum
}

// bits is a constant in memory, which takes no register.
func (p *sphere) bits(value uint32) quad {
	if _, found := p.offsets[value]; !found {
		p.offsets[value] = p.bytes() * len(p.offsets)
		for at := 0; at < p.bytes(); at += 8 {
			DATA(p.offsets[value]+at, U64(uint64(value)<<32|uint64(value)))
		}
	}
	return all(p.table.Offset(p.offsets[value]))
}

func (p *sphere) float(value float32) quad { return p.bits(math.Float32bits(value)) }
