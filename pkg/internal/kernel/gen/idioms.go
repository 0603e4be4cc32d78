package main

import (
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	panel     = 16 // kernel.Lanes
	laneBytes = 64 // the size of an array that has a value for each of them
)

func (s isa) bytes() int { return 4 * s.lanes }

func (s isa) function(name, signature string) {
	s.file.Function(name + s.name)
	s.file.Attributes(attr.NOSPLIT)
	s.file.SignatureExpr("func" + signature)
	s.file.Pragma("noescape")
}

func (s isa) finish() {
	s.leaveVectors()
	s.ret()
}

func (s isa) integer() reg.GPVirtual { return s.file.GP64() }

func (s isa) counter() reg.Register {
	i := s.integer()
	s.gp.clear(i)
	return i
}

func (s isa) vectors(n int) []reg.VecVirtual {
	vectors := make([]reg.VecVirtual, n)
	for i := range vectors {
		vectors[i] = s.vector()
	}
	return vectors
}

func (s isa) zero(vectors ...reg.VecVirtual) {
	for _, v := range vectors {
		s.clear(v)
	}
}

func (s isa) param(name string) gotypes.Component { return s.file.Param(name) }

func (s isa) argument(name string) reg.Register { return s.loadArgument(s.param(name), s.integer()) }
func (s isa) base(slice string) reg.Register {
	return s.loadArgument(s.param(slice).Base(), s.integer())
}
func (s isa) length(slice string) reg.Register {
	return s.loadArgument(s.param(slice).Len(), s.integer())
}

func (s isa) int32Argument(name string) reg.Register {
	return s.loadArgument(s.param(name), s.file.GP32())
}

// stride loads a parameter that counts float32 values, as bytes.
func (s isa) stride(param string) reg.Register {
	r := s.argument(param)
	s.gp.shiftLeft(U8(2), r)
	return r
}

// floatArgument loads a float32 parameter into every lane.
func (s isa) floatArgument(param string) reg.VecVirtual {
	v := s.vector()
	s.broadcast(s.loadArgument(s.param(param), s.file.XMM()), v)
	return v
}

// onStack is where an argument or a result lies.
func onStack(c gotypes.Component) Mem {
	resolved, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

// element addresses slice[i] for a slice of 4-byte values.
func element(slice, i reg.Register) Mem { return Mem{Base: slice, Index: i, Scale: 4} }

// loop emits: for ; i+step <= end; i += step { body() }.
func (s isa) loop(name string, i, end reg.Register, step int, body func()) {
	last := s.integer()
	s.gp.address(Mem{Base: end, Disp: -step}, last)
	s.gp.compare(i, last)
	s.jumpIf(greater, name+"_done")
	s.label(name)
	body()
	s.gp.add(U32(step), i)
	s.gp.compare(i, last)
	s.jumpIf(atMost, name)
	s.label(name + "_done")
}

// spread copies the low half of a register to every lane.
func (s isa) spread(r reg.Register) reg.VecVirtual {
	v := s.vector()
	s.fromGP(r.(reg.GP).As32(), v.AsX())
	s.broadcastInt(v.AsX(), v)
	return v
}

func (s isa) repeated(value uint32) reg.VecVirtual {
	r := s.file.GP32()
	s.gp.set32(U32(value), r)
	return s.spread(r)
}

func (s isa) constant(value float64) reg.VecVirtual {
	bits, v := s.file.GP32(), s.vector()
	s.gp.set32(U32(math.Float32bits(float32(value))), bits)
	s.fromGP(bits, v.AsX())
	s.broadcast(v.AsX(), v)
	return v
}

// table declares n values in read-only memory.
func (s isa) table(name string, n int, value func(i int) Constant) Mem {
	start := s.file.StaticGlobal(name)
	s.file.DataAttributes(attr.RODATA | attr.NOPTR)
	for i := range n {
		s.file.AppendDatum(value(i))
	}
	return start
}

// A pool is a table of constants that grows as they are asked for. No other table may follow it.
type pool struct {
	isa     isa
	start   Mem
	offsets map[uint32]int
	wide    bool // whether each is stored as a whole vector, and so takes no register
}

func (s isa) newPool(name string, wide bool) pool {
	return pool{s, s.table(name+s.name, 0, nil), map[uint32]int{}, wide}
}

// operand has value in every lane.
func (p pool) operand(value uint32) Op {
	size, datum := 4, Constant(U32(value))
	if p.wide {
		size, datum = p.isa.bytes(), U64(uint64(value)<<32|uint64(value))
	}
	if _, found := p.offsets[value]; !found {
		p.offsets[value] = size * len(p.offsets)
		for range size / datum.Bytes() {
			p.isa.file.AppendDatum(datum)
		}
	}
	stored := p.start.Offset(p.offsets[value])
	if p.wide {
		return stored
	}
	v := p.isa.vector()
	p.isa.broadcast(stored, v)
	return v
}
